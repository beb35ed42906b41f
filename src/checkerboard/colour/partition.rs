//! Moving the lanes that take one diagonal to the front, in place.
//!
//! This is the partition step of a quicksort, and growing a tree spends most of its time here. It
//! works in place because a tree may take most of the memory budget. It uses vectors and no
//! branches, because whether a lane takes the diagonal cannot be predicted.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8};
use fearless_simd_macros::simd;

use crate::cancel::{Cancel, Stoppable};
use crate::checkerboard::kernel::LANES;
use crate::run::Crew;
use crate::simd::{load, prefetch, store};

/// When many workers share one partition, each takes this many blocks at a time: 2.5 MB, which is
/// well under a millisecond of work.
const SEGMENT: usize = 512;
/// From this many workers, a single partition is shared. With fewer, the different branches of a
/// tree give them enough to do.
const MANY_WORKERS: usize = 8;
/// The lanes that are read at a time.
const GROUP: usize = 64;
/// A large range of lanes is not in any cache, so they are fetched this many lanes ahead.
const AHEAD: usize = 512;

/// The lanes of some whole blocks, and the cells of their slots.
pub(super) struct LaneRange<'a> {
    pub taken: &'a mut [u64],
    pub cells: &'a mut [u16],
    /// For each finished block, its place in the order of the forks less its place in memory. It is
    /// zero for the others.
    pub shifts: &'a mut [i32],
}

impl LaneRange<'_> {
    pub fn blocks(&self) -> usize {
        self.taken.len() / LANES
    }

    /// Whether its lanes move only in slots of eight.
    pub fn has_slots(&self) -> bool {
        self.cells.len() < self.taken.len()
    }

    fn slots_in(&self, blocks: usize) -> usize {
        blocks * if self.has_slots() { LANES / 8 } else { LANES }
    }

    pub fn split_at(&mut self, blocks: usize) -> [LaneRange<'_>; 2] {
        let (cells, other_cells) = self.cells.split_at_mut(self.slots_in(blocks));
        let (taken, other_taken) = self.taken.split_at_mut(blocks * LANES);
        let (shifts, other_shifts) = self.shifts.split_at_mut(blocks);
        [
            LaneRange { taken, cells, shifts },
            LaneRange { taken: other_taken, cells: other_cells, shifts: other_shifts },
        ]
    }

    /// Moves a `gap` of unfinished blocks behind the `next` few, which are finished.
    ///
    /// Sliding those along would move most of a tree at each level, on one worker. So the gap just
    /// changes places with the last of them, and their shifts keep track of their order.
    pub fn close_gap(&mut self, gap: Range<usize>, next: usize, crew: &Crew) -> Stoppable<()> {
        let (moved, end) = (gap.len().min(next), gap.end + next);
        if moved == 0 {
            return Ok(());
        }
        self.shifts[gap.end..end].iter_mut().for_each(|shift| *shift -= gap.len() as i32);
        self.shifts[end - moved..end]
            .iter_mut()
            .for_each(|shift| *shift += (end - moved - gap.start) as i32);
        let [mut front, mut back] = self.split_at(end - moved);
        let ([_, mut front], [mut back, _]) = (front.split_at(gap.start), back.split_at(moved));
        let [mut front, _] = front.split_at(moved);
        crew.each(
            front.chunks(SEGMENT).zip(back.chunks(SEGMENT)).collect(),
            |(mut one, mut other)| {
                one.swap_with(&mut other);
                Ok(())
            },
        )?;
        Ok(())
    }

    fn swap_with(&mut self, other: &mut LaneRange) {
        self.taken.swap_with_slice(other.taken);
        self.cells.swap_with_slice(other.cells);
        self.shifts.swap_with_slice(other.shifts);
    }

    /// Moves the lanes that take the diagonal to the front. Returns how many whole blocks they
    /// fill.
    pub fn partition<S: Simd>(
        &mut self,
        simd: S,
        diagonal: usize,
        crew: &Crew,
        workers: usize,
    ) -> Stoppable<usize> {
        if self.has_slots() {
            crew.cancel.check()?;
            Ok(self.move_slots(diagonal) / LANES)
        } else if workers >= MANY_WORKERS && self.blocks() >= 4 * SEGMENT {
            self.partition_together(simd, diagonal, crew)
        } else {
            Ok(self.move_lanes(simd, diagonal, crew.cancel)? / LANES)
        }
    }

    /// Each worker sorts a segment, and then whole blocks change places.
    fn partition_together<S: Simd>(
        &mut self,
        simd: S,
        diagonal: usize,
        crew: &Crew,
    ) -> Stoppable<usize> {
        let taken = crew.each(self.chunks(SEGMENT).collect(), |mut segment| {
            segment.partition(simd, diagonal, crew, 1)
        })?;
        let takers = taken.iter().sum();
        let is_taker = |block: usize| block % SEGMENT < taken[block / SEGMENT];
        let misplaced =
            self.chunks(1).enumerate().filter(|&(block, _)| is_taker(block) != (block < takers));
        let mut leaving: Vec<_> = misplaced.map(|(_, block)| block).collect();
        let mut coming = leaving.split_off(leaving.len() / 2);
        crew.each(
            leaving.chunks_mut(SEGMENT).zip(coming.chunks_mut(SEGMENT)).collect(),
            |(leaving, coming)| {
                leaving.iter_mut().zip(coming).for_each(|(one, other)| one.swap_with(other));
                Ok(())
            },
        )?;
        Ok(takers)
    }

    fn chunks(&mut self, blocks: usize) -> impl Iterator<Item = LaneRange<'_>> {
        let chunks =
            self.taken.chunks_mut(blocks * LANES).zip(self.cells.chunks_mut(blocks * LANES));
        chunks.zip(self.shifts.chunks_mut(blocks)).map(|((taken, cells), shifts)| LaneRange {
            taken,
            cells,
            shifts,
        })
    }

    /// Reads a group of lanes from either end, and writes its takers to the front and the others to
    /// the back. The outermost two groups wait until last, which leaves room to write.
    #[simd]
    fn move_lanes<S: Simd>(
        &mut self,
        simd: S,
        diagonal: usize,
        cancel: &Cancel,
    ) -> Stoppable<usize> {
        let (taken, len) = (&mut *self.taken, self.cells.len());
        let (taken, cells) = (&mut taken[..len], &mut *self.cells);
        let group_at = |taken: &[u64], cells: &[u16], at: usize| -> ([u64; GROUP], [u16; GROUP]) {
            (
                *taken[at..].first_chunk().expect("it is whole"),
                *cells[at..].first_chunk().expect("it is whole"),
            )
        };
        let outermost = [group_at(taken, cells, 0), group_at(taken, cells, len - GROUP)];
        let (mut unread, mut unwritten) = (GROUP..len - GROUP, 0..len);
        while !unread.is_empty() {
            let is_front = unread.start - unwritten.start < GROUP;
            let at = if is_front { unread.start } else { unread.end - GROUP };
            unread = unread.start + GROUP * usize::from(is_front)
                ..unread.end - GROUP * usize::from(!is_front);
            let group = group_at(taken, cells, at);
            for ahead in 0..GROUP / 8 {
                let at = if is_front { at + AHEAD } else { at.wrapping_sub(AHEAD) };
                prefetch(simd, taken.as_ptr().wrapping_add(at).wrapping_add(8 * ahead));
            }
            write_apart(simd, &group, diagonal, taken, cells, &mut unwritten);
            if unread.len() % (1024 * GROUP) == 0 {
                cancel.check()?;
            }
        }
        for group in &outermost {
            write_apart(simd, group, diagonal, taken, cells, &mut unwritten);
        }
        Ok(unwritten.start)
    }

    /// For lanes in slots of eight: only whole slots move, and each cell's stay together.
    fn move_slots(&mut self, diagonal: usize) -> usize {
        let slots = self.taken.as_chunks_mut::<8>().0;
        let mut others = Vec::with_capacity(slots.len());
        let mut moved = 0;
        let mut start = 0;
        while let Some(&cell) = self.cells.get(start) {
            let end = start + self.cells[start..].iter().take_while(|&&next| next == cell).count();
            let lanes = slots[start..end].as_flattened_mut();
            let mut takers = 0;
            // Always swapping costs less than a branch that cannot be foreseen.
            for lane in 0..lanes.len() {
                let takes = lanes[lane] >> diagonal & 1;
                lanes.swap(lane, takers);
                takers += takes as usize;
            }
            let full = takers / 8;
            others.extend(slots[start + full..end].iter().map(|&slot| (slot, cell)));
            slots.copy_within(start..start + full, moved);
            self.cells[moved..moved + full].fill(cell);
            moved += full;
            start = end;
        }
        for (at, other) in (moved..).zip(others) {
            (slots[at], self.cells[at]) = other;
        }
        8 * moved
    }
}

/// Writes the takers of a group to the front of the `unwritten` range, and the others to its back.
/// Each vector is put in order, takers first, and stored at both ends. The lanes that do not belong
/// at an end are overwritten by the next store.
#[inline(always)]
fn write_apart<S: Simd>(
    simd: S,
    (lanes, their_cells): &([u64; GROUP], [u16; GROUP]),
    diagonal: usize,
    taken: &mut [u64],
    cells: &mut [u16],
    unwritten: &mut Range<usize>,
) {
    let width = S::u64s::LEN;
    let (front, back) = (unwritten.start, unwritten.end - GROUP);
    let mut takers = 0;
    for first in (0..GROUP).step_by(width) {
        let lanes: S::u64s = load(simd, lanes, first);
        let takes = (lanes & 1 << diagonal).simd_ne(0).to_bitmask() as usize % 256;
        let order = &const { &Order::all(S::u64s::LEN) }[takes];
        let lanes = lanes.swizzle_dyn(load::<S, S::u8s>(simd, &order.lanes, 0));
        let own = u16x8::load_array_ref(simd, &their_cells.as_chunks().0[first / 8]);
        let own =
            own.swizzle_dyn(u8x16::load_array_ref(simd, &order.cells) + (first % 8 * 2) as u8);
        for at in [front + takers, back + GROUP - width - first + takers] {
            store(lanes, taken, at);
            cells[at..at + width].copy_from_slice(&own.as_slice()[..width]);
        }
        takers += takes.count_ones() as usize;
    }
    *unwritten = front + takers..back + takers;
}

/// A shuffle that puts the takers of a vector first: the byte order for its lanes, and for their
/// cell numbers.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Order {
    lanes: [u8; 64],
    cells: [u8; 16],
}

impl Order {
    /// The shuffle for each possible set of takers in a vector of `width` lanes.
    const fn all(width: usize) -> [Self; 256] {
        let (mut all, mut takes) = ([Self { lanes: [0; _], cells: [0; _] }; 256], 0);
        while takes < 1 << width {
            let mut byte = 0;
            while byte < 8 * width {
                let lane = byte / 8;
                let before = (takes as u32 & ((1 << lane) - 1)).count_ones() as usize;
                let place =
                    if takes >> lane & 1 == 1 { before } else { width - 1 - (lane - before) };
                all[takes].lanes[8 * place + byte % 8] = byte as u8;
                all[takes].cells[2 * place + byte % 2] = (2 * lane + byte % 2) as u8;
                byte += 1;
            }
            takes += 1;
        }
        all
    }
}
