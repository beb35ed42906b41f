//! Grouping placements by the diagonals that they share.
//!
//! If all 512 lanes of a block take some diagonal, no placement that also takes it need be tested
//! against them. So lanes are sorted into a tree whose every branch names one such diagonal.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::block::{Blocks, LANES};
use super::lanes::Lanes;
use crate::cancel::{Cancel, Stoppable};
use crate::simd::vectorized;

/// Lanes looked at to choose a diagonal, in vectors of eight. Its tallies fit in a byte.
const SAMPLE: usize = 255;
/// Diagonals that may fail to fill a block before a node gives up on more branches.
const PATIENCE: usize = 3;

/// A sliced list. Its lanes are laid out in *slots*: runs of equal length, each of one cell.
#[derive(Debug)]
pub(super) struct Tree {
    pub root: Node,
    pub blocks: Blocks,
    pub cell_by_slot: Vec<u16>,
}

#[derive(Debug, Default)]
pub(super) struct Node {
    /// The subtrees whose lanes all take one more diagonal.
    pub branches: Vec<(usize, Node)>,
    /// The blocks whose lanes have no more in common.
    pub blocks: Range<usize>,
}

impl Tree {
    /// `lanes` must be in order of cell.
    pub fn grow<S: Simd, const SLOT: usize>(
        simd: S,
        mut lanes: Lanes,
        diagonals: usize,
        cancel: &Cancel,
    ) -> Stoppable<Self> {
        let slots: usize =
            lanes.cells.chunk_by(u16::eq).map(|cell| cell.len().div_ceil(SLOT)).sum();
        let blocks = slots.div_ceil(LANES / SLOT);
        let (all, popularity) =
            (0..lanes.taken.len(), vectorized!(simd, takers(simd, &lanes.taken)));
        let mut grower = Grower::<S, SLOT> {
            simd,
            lanes: &mut lanes,
            spare: Lanes::default(),
            blocks: Blocks::with_capacity(blocks, diagonals),
            cell_by_slot: Vec::with_capacity(blocks * LANES / SLOT),
            popularity,
            cancel,
        };
        let root = grower.node(all, 0)?;
        Ok(Self { root, blocks: grower.blocks, cell_by_slot: grower.cell_by_slot })
    }
}

struct Grower<'a, S, const SLOT: usize> {
    simd: S,
    lanes: &'a mut Lanes,
    spare: Lanes,
    blocks: Blocks,
    cell_by_slot: Vec<u16>,
    /// How often each diagonal is taken. The other lattice of the colour has much the same habits.
    popularity: [usize; 64],
    cancel: &'a Cancel,
}

impl<S: Simd, const SLOT: usize> Grower<'_, S, SLOT> {
    fn node(&mut self, mut span: Range<usize>, shared: u64) -> Stoppable<Node> {
        let (mut branches, mut failed) = (Vec::new(), 0u64);
        while (failed.count_ones() as usize) < PATIENCE
            && let Some(diagonal) = self.best_diagonal(span.clone(), shared | failed)
        {
            self.cancel.check()?;
            let moved = vectorized!(self.simd, self.move_takers_first(span.clone(), diagonal));
            let branch = span.start..span.start + moved;
            if branch.is_empty() {
                failed |= 1 << diagonal;
            } else {
                span.start = branch.end;
                branches.push((diagonal, self.node(branch, shared | 1 << diagonal)?));
            }
        }
        let first = self.blocks.len();
        self.slice(span);
        Ok(Node { branches, blocks: first..self.blocks.len() })
    }

    /// The diagonal that should spare the most tests, if any has a block's worth of takers.
    fn best_diagonal(&self, span: Range<usize>, excluded: u64) -> Option<usize> {
        if span.len() < LANES {
            return None;
        }
        let takers = vectorized!(self.simd, takers(self.simd, &self.lanes.taken[span]));
        let spared = |diagonal: usize| takers[diagonal] / LANES * self.popularity[diagonal];
        (0..64)
            .filter(|&diagonal| excluded >> diagonal & 1 == 0 && spared(diagonal) > 0)
            .max_by_key(|&diagonal| spared(diagonal))
    }

    /// Moves takers of the diagonal to the front, in whole slots and whole blocks so that no lane
    /// is left vacant, and returns how many. Both parts stay in order of cell.
    #[inline(always)]
    fn move_takers_first(&mut self, span: Range<usize>, diagonal: usize) -> usize {
        let (taken, cells) = (&mut self.lanes.taken[span.clone()], &mut self.lanes.cells[span]);
        let is_taker = |taken: u64| (taken >> diagonal & 1) as usize;
        // Slots of one lane can come from any cell, so all lanes count as one run.
        let (mut runs, mut start) = (Vec::new(), 0);
        while start < cells.len() {
            let len = cells[start..].partition_point(|&cell| SLOT == 1 || cell == cells[start]);
            let takers: usize = taken[start..start + len].iter().copied().map(is_taker).sum();
            runs.push((start..start + len, takers / SLOT * SLOT));
            start += len;
        }
        let moving = runs.iter().map(|(_, takers)| takers).sum::<usize>() / LANES * LANES;
        if moving == 0 {
            return 0;
        }

        self.spare.taken.resize(self.spare.taken.len().max(moving + 1), 0);
        self.spare.cells.resize(self.spare.taken.len(), 0);
        let spare_taken = &mut self.spare.taken[..=moving];
        let (spare_cells, cells) = (&mut self.spare.cells[..=moving], &mut cells[..taken.len()]);
        let (mut unmoved, mut stayed) = (moving, taken.len());
        // From the back, so that those who stay can close up in place.
        for (run, takers) in runs.into_iter().rev() {
            let enough = unmoved.saturating_sub(takers);
            for lane in run.rev() {
                let (lane_taken, cell) = (taken[lane], cells[lane]);
                let moves = is_taker(lane_taken) & usize::from(unmoved > enough);
                (spare_taken[unmoved], spare_cells[unmoved]) = (lane_taken, cell);
                (taken[stayed - 1], cells[stayed - 1]) = (lane_taken, cell);
                unmoved -= moves;
                stayed -= 1 - moves;
            }
        }
        taken[..moving].copy_from_slice(&spare_taken[1..]);
        cells[..moving].copy_from_slice(&spare_cells[1..]);
        moving
    }

    fn slice(&mut self, span: Range<usize>) {
        let (mut taken, cells) = (&self.lanes.taken[span.clone()], &self.lanes.cells[span]);
        let mut runs = cells.chunk_by(|a, b| SLOT > 1 && a == b).flat_map(|cell| cell.chunks(SLOT));
        while !taken.is_empty() {
            let mut block = [Blocks::VACANT; LANES];
            for slot in block.chunks_exact_mut(SLOT) {
                let run = runs.next().unwrap_or_default();
                self.cell_by_slot.push(run.first().copied().unwrap_or(0));
                slot.iter_mut().zip(&taken[..run.len()]).for_each(|(lane, &taken)| *lane = taken);
                taken = &taken[run.len()..];
            }
            vectorized!(self.simd, self.blocks.push(self.simd, &block));
        }
    }
}

/// About how many of the lanes take each diagonal, from an even sample of them.
#[inline(always)]
fn takers<S: Simd>(simd: S, taken: &[u64]) -> [usize; 64] {
    let (vectors, _) = taken.as_chunks::<8>();
    let sample = vectors.iter().step_by(vectors.len().div_ceil(SAMPLE).max(1));
    let sampled = sample.len().max(1);
    // Byte b of tally t counts the takers of diagonal 8b + t.
    let mut tallies = [u64x8::splat(simd, 0); 8];
    for lanes in sample {
        let lanes = u64x8::load_array_ref(simd, lanes);
        for (shift, tally) in (0u32..).zip(&mut tallies) {
            *tally += lanes >> shift & 0x0101_0101_0101_0101;
        }
    }
    let mut takers = [0; 64];
    for (shift, tally) in tallies.iter().enumerate() {
        for odd in 0..2 {
            let sums = (*tally >> (8 * odd as u32) & 0x00ff_00ff_00ff_00ff).reduce_sum();
            for field in 0..4 {
                let seen = usize::from((sums >> (16 * field)) as u16);
                takers[16 * field + 8 * odd + shift] = seen * vectors.len() / sampled;
            }
        }
    }
    takers
}
