//! Counting compatible pairs where they are rare.
//!
//! Tallying every slot would cost more than picking out the few hits. Nor need the hits be counted
//! by key: each simply adds the [worth](super::worth) of its key, known from the other colour.

use fearless_simd::prelude::*;

use super::block::{LANES, Tables, with_pairs};
use super::matrix::Matrix;
use super::placements::{Stream, cell_of};
use super::sift::Visitor;
use super::tree::Tree;
use crate::simd::{population, store, vectorized};

/// Each lane is a slot of its own.
pub(super) const SLOT: usize = 1;
/// Placements tested before their hits are picked out.
const BATCH: usize = 64;
/// The words of a batch's results, each of 64 lanes.
const WORDS: usize = BATCH * 8;

/// Adds up the worth of every compatible pair.
pub(super) struct Sparse<'a> {
    pub tree: &'a Tree,
    /// A row for each streamed cell and a column for each sliced one.
    pub worth: &'a Matrix<u32>,
    pub hits: &'a mut Hits,
    pub sum: u128,
}

impl Visitor for Sparse<'_> {
    const NEEDS_STARTS: bool = false;

    fn visit<S: Simd>(&mut self, simd: S, block: usize, tables: &Tables, stream: Stream) {
        let cell_by_lane = &self.tree.cell_by_slot.as_chunks().0[block];
        for batch in stream.words.chunks(BATCH) {
            with_pairs!(stream.pairs, PAIRS => vectorized!(
                simd,
                self.hits.find::<S, PAIRS>(simd, tables, batch, self.worth.stride as u32)
            ));
            let live = vectorized!(simd, self.hits.list_live(simd, batch.len()));
            self.sum += u128::from(vectorized!(
                simd,
                self.hits.worth(live, cell_by_lane, self.worth.counts())
            ));
        }
    }
}

/// The results of testing a batch against a block.
#[repr(C, align(64))]
pub(super) struct Hits {
    /// Eight words for each placement: the lanes compatible with it.
    words: [u64; WORDS],
    /// Where each placement's row of the worth matrix starts.
    rows: [u32; BATCH],
    /// A bit for each word that is not zero.
    flags: [u8; BATCH + 8],
    /// The numbers of those words.
    live: [u16; WORDS + 32],
    /// For each, its lowest hit's place in the worth matrix.
    keys: [u32; WORDS],
    /// The numbers of the words with several hits.
    crowded: [u16; WORDS],
}

impl Default for Hits {
    fn default() -> Self {
        Self {
            words: [0; WORDS],
            rows: [0; BATCH],
            flags: [0; BATCH + 8],
            live: [0; WORDS + 32],
            keys: [0; WORDS],
            crowded: [0; WORDS],
        }
    }
}

impl Hits {
    #[inline(always)]
    fn find<S: Simd, const PAIRS: usize>(
        &mut self,
        simd: S,
        tables: &Tables,
        batch: &[u64],
        stride: u32,
    ) {
        let results = self.words.chunks_exact_mut(8).zip(&mut self.flags);
        for (&placement, (words, flags)) in batch.iter().zip(results) {
            let compatible = tables.compatible::<S, PAIRS>(simd, placement);
            compatible.store_slice(words);
            *flags = compatible.simd_ne(0).to_bitmask() as u8;
        }
        for (row, &placement) in self.rows.iter_mut().zip(batch) {
            *row = cell_of(placement, PAIRS) as u32 * stride;
        }
    }

    #[inline(always)]
    fn list_live<S: Simd>(&mut self, simd: S, tested: usize) -> usize {
        self.flags[tested..tested + 8].fill(0);
        let (mut numbers, mut live) = (S::u16s::from_fn(simd, |lane| lane as u16), 0);
        for at in (0..tested).step_by(S::u16s::LEN / 8) {
            let flags = u32::from_le_bytes(std::array::from_fn(|byte| self.flags[at + byte]));
            let is_live = S::mask16s::from_bitmask(simd, flags.into());
            store(numbers.compress(is_live), &mut self.live, live);
            live += population(is_live);
            numbers += S::u16s::LEN as u16;
        }
        live
    }

    /// A batch has at most 2^16 hits, each worth less than 2^32, so the sum cannot overflow.
    #[inline(always)]
    fn worth(&mut self, live: usize, cell_by_lane: &[u16; LANES], worth: &[u32]) -> u64 {
        let lowest_hit = |number: usize, word: u64| {
            let lane = (number * 64 + word.trailing_zeros() as usize) % LANES;
            self.rows[number / 8] + u32::from(cell_by_lane[lane])
        };
        // Most words have one hit. The others are set aside, so that this loop has no branch.
        let mut crowded = 0;
        for (&number, key) in self.live[..live].iter().zip(&mut self.keys) {
            let word = self.words[usize::from(number) % WORDS];
            *key = lowest_hit(usize::from(number) % WORDS, word);
            self.crowded[crowded % WORDS] = number;
            crowded += usize::from(word & word.wrapping_sub(1) != 0);
        }
        // Reading the matrix in a loop of its own lets many cache misses overlap.
        let mut sum = self.keys[..live].iter().map(|&key| u64::from(worth[key as usize])).sum();
        for number in self.crowded[..crowded].iter().map(|&number| usize::from(number) % WORDS) {
            let mut word = self.words[number] & self.words[number].wrapping_sub(1);
            while word != 0 {
                sum += u64::from(worth[lowest_hit(number, word) as usize]);
                word &= word - 1;
            }
        }
        sum
    }
}
