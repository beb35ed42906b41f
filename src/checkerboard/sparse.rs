//! Counting compatible pairs where they are rare.
//!
//! Tallying every slot would cost more than picking out the few hits. Nor need the hits be counted
//! by key: each simply adds the [worth](super::worth) of its key, known from the other colour.
//!
//! Each step is a short loop of its own, so that the CPU can overlap many of its turns: test a
//! batch, list the words that have hits, turn the hits into keys, and look the keys up.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::block::{LANES, Plane, Tables, with_pairs};
use super::matrix::Matrix;
use super::placements::{Stream, cell_of};
use super::sift::Visitor;
use super::tree::Tree;
use crate::simd::{prefetch, vectorized};

/// Each lane is a slot of its own.
pub(super) const SLOT: usize = 1;
/// Placements tested before their hits are picked out.
const BATCH: usize = 128;
/// The words of a batch's results, each of 64 lanes.
const WORDS: usize = BATCH * 8;
/// Words are listed this many at a time, since a loop's end is costlier than some idle turns.
const HANDFUL: usize = 4;

/// Adds up the worth of every compatible pair.
pub(super) struct Sparse<'a> {
    tree: &'a Tree,
    /// A row for each streamed cell and a column for each sliced one.
    worth: &'a Matrix<u32>,
    hits: &'a mut Hits,
    sum: u128,
}

impl<'a> Sparse<'a> {
    pub fn new(tree: &'a Tree, worth: &'a Matrix<u32>, hits: &'a mut Hits) -> Self {
        hits.key_count = 0;
        Self { tree, worth, hits, sum: 0 }
    }

    pub fn into_sum(self) -> u128 {
        self.sum + u128::from(self.hits.look_up(self.worth.counts()))
    }
}

impl Visitor for Sparse<'_> {
    const NEEDS_STARTS: bool = false;

    fn visit<S: Simd>(&mut self, simd: S, block: usize, tables: &Tables, stream: Stream) {
        let cell_by_lane = &self.tree.cell_by_slot.as_chunks::<LANES>().0[block];
        vectorized!(simd, cell_by_lane.iter().step_by(32).for_each(|line| prefetch(simd, line)));
        let (hits, worth, stride) = (&mut *self.hits, self.worth.counts(), self.worth.stride);
        for batch in stream.words.chunks(BATCH) {
            with_pairs!(stream.pairs, PAIRS => vectorized!(
                simd,
                hits.test::<S, PAIRS>(simd, tables, batch, stride as u32)
            ));
            let live = vectorized!(simd, hits.list_live(batch.len()));
            self.sum += u128::from(vectorized!(simd, hits.pick(simd, live, cell_by_lane, worth)));
        }
    }
}

/// The results of testing a batch against a block.
pub(super) struct Hits {
    /// For each placement, the lanes compatible with it.
    planes: [Plane; BATCH],
    /// For each 64 placements and each word of a plane, which of them have hits there.
    summaries: [Plane; BATCH / 64],
    /// Where each placement's row of the worth matrix starts.
    rows: [u32; BATCH],
    /// The numbers of the words that have hits.
    live: [u16; WORDS + HANDFUL],
    /// The places in the worth matrix of hits not yet added up.
    keys: [u32; WORDS],
    key_count: usize,
}

impl Default for Hits {
    fn default() -> Self {
        Self {
            planes: [Plane::default(); BATCH],
            summaries: Default::default(),
            rows: [0; BATCH],
            live: [0; WORDS + HANDFUL],
            keys: [0; WORDS],
            key_count: 0,
        }
    }
}

impl Hits {
    #[inline(always)]
    fn test<S: Simd, const PAIRS: usize>(
        &mut self,
        simd: S,
        tables: &Tables,
        batch: &[u64],
        stride: u32,
    ) {
        let results = self.planes.chunks_mut(64).zip(&mut self.summaries);
        for (placements, (planes, summary)) in batch.chunks(64).zip(results) {
            let [none, all] = [u64x8::splat(simd, 0), u64x8::splat(simd, u64::MAX)];
            let mut missed = all;
            for (placement, plane) in placements.iter().zip(planes).rev() {
                let compatible = tables.compatible::<S, PAIRS>(simd, placement);
                plane.0 = *compatible;
                missed = missed + missed - compatible.simd_eq(0).select(all, none);
            }
            summary.0 = *!missed;
        }
        for (row, &placement) in self.rows.iter_mut().zip(batch) {
            *row = cell_of(placement, PAIRS) as u32 * stride;
        }
    }

    /// Lists the words that have hits, and returns how many do.
    #[inline(always)]
    fn list_live(&mut self, tested: usize) -> usize {
        let mut live = 0;
        for (first, summary) in (0..tested).step_by(64).zip(&self.summaries) {
            for (word, mut placements) in summary.0.into_iter().enumerate() {
                let mut at = live;
                live += placements.count_ones() as usize;
                loop {
                    for number in &mut self.live[at % WORDS..][..HANDFUL] {
                        *number =
                            (8 * (first + placements.trailing_zeros() as usize) + word) as u16;
                        placements &= placements.wrapping_sub(1);
                    }
                    at += HANDFUL;
                    if placements == 0 {
                        break;
                    }
                }
            }
        }
        live
    }

    /// Notes the key of every hit, and returns the worth of the keys that made room for them: at
    /// most 2^17, each worth less than 2^32.
    ///
    /// The worth matrix is larger than the near caches, so keys wait while their lines are fetched.
    #[inline(always)]
    fn pick<S: Simd>(
        &mut self,
        simd: S,
        mut live: usize,
        cell_by_lane: &[u16; LANES],
        worth: &[u32],
    ) -> u64 {
        let mut sum = self.look_up(worth);
        // Each round takes the lowest hit of every live word, with no branch on how many it has.
        while live > 0 {
            if self.key_count + live > WORDS {
                sum += self.look_up(worth);
            }
            let words: &mut [u64; WORDS] = bytemuck::must_cast_mut(&mut self.planes);
            let (keys, mut still_live) = (&mut self.keys[self.key_count..][..live], 0);
            for (at, key) in (0..WORDS).zip(keys) {
                let number = usize::from(self.live[at]) % WORDS;
                let word = words[number];
                let lane = (number * 64 + word.trailing_zeros() as usize) % LANES;
                *key = self.rows[number / 8] + u32::from(cell_by_lane[lane]);
                prefetch(simd, worth.as_ptr().wrapping_add(*key as usize));
                let rest = word & word.wrapping_sub(1);
                (words[number], self.live[still_live % WORDS]) = (rest, number as u16);
                still_live += usize::from(rest != 0);
            }
            (self.key_count, live) = (self.key_count + live, still_live);
        }
        sum
    }

    /// Takes the waiting keys, and returns their worth.
    #[inline(always)]
    fn look_up(&mut self, worth: &[u32]) -> u64 {
        let keys = &self.keys[..std::mem::take(&mut self.key_count)];
        keys.iter().map(|&key| u64::from(worth[key as usize])).sum()
    }
}
