//! Grouping placements by the diagonals that they share.
//!
//! If all 512 lanes of a block take some diagonal, no placement that also takes it need be tested
//! against them. So lanes are sorted into a tree whose every fork names one such diagonal. Twice
//! the lanes make a tree one fork deeper, which spares about a quarter of the tests.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};

use super::lanes::Lanes;
use super::pages::Pages;
use super::{Executor, Tally};
use crate::cancel::Stoppable;
use crate::checkerboard::kernel::{self, Block, LANES, VACANT};
use crate::simd::vectorized;

/// Lanes looked at to choose a diagonal, in vectors of eight. Their sums fit in a byte.
const SAMPLE: usize = 255;
/// Diagonals that may fail to fill a block before a node gives up on forking.
const PATIENCE: usize = 3;
/// Lanes handled between two looks at whether to stop. Fewer are not worth sharing out.
const STRETCH: usize = 1 << 16;

/// Sliced placements.
pub struct Tree {
    pub(super) tally: Tally,
    pub(super) root: Node,
    blocks: Pages<u64>,
    cells: Pages<u16>,
}

pub(super) enum Node {
    /// Every lane below the first node takes the diagonal.
    Fork(usize, Box<[Node; 2]>),
    /// Blocks whose lanes have no more in common.
    Leaf(Range<usize>),
}

impl Tree {
    /// Sorts and slices the lanes where they lie, so that a tree can fill the memory.
    pub fn grow(executor: &Executor, lanes: Lanes) -> Stoppable<Self> {
        let Lanes { tally, mut taken, mut cells, len } = lanes;
        let padded = len.next_multiple_of(LANES);
        taken[len..padded].fill(VACANT);
        let all = Span {
            taken: &mut taken[..padded],
            cells: &mut cells[..padded / tally.slot()],
            first_block: 0,
        };
        let root = dispatch!(executor.vectors.level, simd => {
            let popularity = takers(simd, all.taken);
            Grower { simd, executor, slot: tally.slot(), popularity }.node(all, 0)
        })?;
        Ok(Self { tally, root, blocks: taken, cells })
    }

    pub(super) fn blocks(&self) -> &[Block] {
        bytemuck::cast_slice(&self.blocks)
    }

    /// The cells of the slots from a block on.
    pub(super) fn cells_from(&self, block: usize) -> &[u16] {
        &self.cells[block * LANES / self.tally.slot()..]
    }
}

/// The lanes of some whole blocks.
struct Span<'a> {
    taken: &'a mut [u64],
    cells: &'a mut [u16],
    first_block: usize,
}

struct Grower<'a, S> {
    simd: S,
    executor: &'a Executor<'a>,
    slot: usize,
    /// How often each diagonal is taken. The other lattice of the colour has much the same habits.
    popularity: [usize; 64],
}

impl<S: Simd> Grower<'_, S> {
    /// Every lane of the span takes the `shared` diagonals.
    fn node(&self, mut span: Span, shared: u64) -> Stoppable<Node> {
        let mut failed = 0u64;
        while (failed.count_ones() as usize) < PATIENCE
            && let Some(diagonal) = self.best_diagonal(span.taken, shared | failed)
        {
            let moved = match self.slot {
                1 => self.move_lanes_first(&mut span, diagonal),
                _ => self.move_slots_first(&mut span, diagonal),
            };
            match moved? / LANES {
                0 => failed |= 1 << diagonal,
                blocks => return self.fork(span, blocks, diagonal, shared),
            }
        }
        let blocks = span.taken.as_chunks_mut::<LANES>().0;
        for lanes in blocks.iter_mut() {
            self.executor.cancel.check()?;
            vectorized!(self.simd, kernel::slice(self.simd, lanes));
        }
        Ok(Node::Leaf(span.first_block..span.first_block + blocks.len()))
    }

    /// The span's first `blocks` take the diagonal.
    fn fork(&self, span: Span, blocks: usize, diagonal: usize, shared: u64) -> Stoppable<Node> {
        let is_large = span.taken.len() > STRETCH;
        let (taken, other_taken) = span.taken.split_at_mut(blocks * LANES);
        let (cells, other_cells) = span.cells.split_at_mut(blocks * LANES / self.slot);
        let takers = Span { taken, cells, first_block: span.first_block };
        let others =
            Span { taken: other_taken, cells: other_cells, first_block: span.first_block + blocks };
        let takers = || self.node(takers, shared | 1 << diagonal);
        let others = || self.node(others, shared);
        let (takers, others) = match is_large && self.executor.shares {
            true => rayon::join(takers, others),
            false => (takers(), others()),
        };
        Ok(Node::Fork(diagonal, Box::new([takers?, others?])))
    }

    /// The diagonal that should spare the most tests, if any has a block's worth of takers.
    fn best_diagonal(&self, taken: &[u64], excluded: u64) -> Option<usize> {
        if taken.is_empty() {
            return None;
        }
        let takers = vectorized!(self.simd, takers(self.simd, taken));
        let spared = |diagonal: usize| takers[diagonal] / LANES * self.popularity[diagonal];
        (0..64)
            .filter(|&diagonal| excluded >> diagonal & 1 == 0 && spared(diagonal) > 0)
            .max_by_key(|&diagonal| spared(diagonal))
    }

    /// Moves the takers of a diagonal to the front, and returns how many they are.
    fn move_lanes_first(&self, span: &mut Span, diagonal: usize) -> Stoppable<usize> {
        let taken = &mut *span.taken;
        let cells = &mut span.cells[..taken.len()];
        let mut moved = 0;
        for first in (0..taken.len()).step_by(STRETCH) {
            self.executor.cancel.check()?;
            // Always swapping costs less than a branch that cannot be foreseen.
            vectorized!(
                self.simd,
                for lane in first..taken.len().min(first + STRETCH) {
                    let takes = taken[lane] >> diagonal & 1;
                    taken.swap(lane, moved);
                    cells.swap(lane, moved);
                    moved += takes as usize;
                }
            );
        }
        Ok(moved)
    }

    /// The same for lanes in slots: only whole slots move, and each cell's stay together.
    fn move_slots_first(&self, span: &mut Span, diagonal: usize) -> Stoppable<usize> {
        self.executor.cancel.check()?;
        let slots = span.taken.as_chunks_mut::<8>().0;
        let mut others = Vec::with_capacity(slots.len());
        let mut moved = 0;
        let mut start = 0;
        while let Some(&cell) = span.cells.get(start) {
            let end = start + span.cells[start..].iter().take_while(|&&next| next == cell).count();
            let lanes = slots[start..end].as_flattened_mut();
            let mut takers = 0;
            for lane in 0..lanes.len() {
                let takes = lanes[lane] >> diagonal & 1;
                lanes.swap(lane, takers);
                takers += takes as usize;
            }
            let full = takers / 8;
            others.extend(slots[start + full..end].iter().map(|&slot| (slot, cell)));
            slots.copy_within(start..start + full, moved);
            span.cells[moved..moved + full].fill(cell);
            moved += full;
            start = end;
        }
        for (at, other) in (moved..).zip(others) {
            (slots[at], span.cells[at]) = other;
        }
        Ok(8 * moved)
    }
}

/// About how many of the lanes take each diagonal, from an even sample of them.
#[inline(always)]
fn takers<S: Simd>(simd: S, taken: &[u64]) -> [usize; 64] {
    let (vectors, _) = taken.as_chunks::<8>();
    let sample = vectors.iter().step_by(vectors.len().div_ceil(SAMPLE).max(1));
    let sampled = sample.len().max(1);
    // Byte b of sum s counts the takers of diagonal 8b + s.
    let mut sums = [u64x8::splat(simd, 0); 8];
    for lanes in sample {
        let lanes = u64x8::load_array_ref(simd, lanes);
        for (shift, sum) in (0u32..).zip(&mut sums) {
            *sum += lanes >> shift & 0x0101_0101_0101_0101;
        }
    }
    let mut takers = [0; 64];
    for (shift, sum) in sums.iter().enumerate() {
        for odd in 0..2 {
            let fields = (*sum >> (8 * odd as u32) & 0x00ff_00ff_00ff_00ff).reduce_sum();
            for field in 0..4 {
                let seen = usize::from((fields >> (16 * field)) as u16);
                takers[16 * field + 8 * odd + shift] = seen * vectors.len() / sampled;
            }
        }
    }
    takers
}
