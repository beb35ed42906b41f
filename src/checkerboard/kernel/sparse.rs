//! The sparse tally, for a colour so full that pairs rarely fit: each such *hit* is picked out.
//!
//! Each step is a short loop of its own, so that the CPU can overlap many of its turns: test a
//! batch, list the words that have hits, find each hit's place in the matrix, and add one there.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::Tallier;
use super::block::{LANES, Plane, Tables, Upcoming};
use super::matrix::Matrix;
use super::stream::{Stream, with_pairs};
use crate::simd::{prefetch, vectorized};

/// Placements tested before their hits are picked out.
const BATCH: usize = 128;
/// The words of a batch's results, each of 64 lanes.
const WORDS: usize = BATCH * 8;
/// Words are listed this many at a time, since a loop's end is costlier than some idle turns.
const HANDFUL: usize = 4;

/// The matrix is complete once this is dropped.
pub struct Sparse<'a> {
    pub matrix: &'a mut Matrix,
    pub hits: &'a mut Hits,
}

impl Tallier for Sparse<'_> {
    type Word = u64;

    const SLOT: usize = 1;

    fn add<S: Simd>(
        &mut self,
        simd: S,
        tables: &Tables,
        cells: &[u16],
        stream: Stream<u64>,
        mut next: Upcoming,
    ) {
        let cells: &[u16; LANES] = cells.first_chunk().expect("every lane has a cell");
        // A block often meets just one batch, so the next cannot wait to be fetched bit by bit.
        vectorized!(simd, next.fetch::<S, 32>(simd));
        let Self { matrix, hits } = self;
        for batch in stream.words[..stream.len()].chunks(BATCH) {
            with_pairs!(stream.pairs, PAIRS in [1, 2, 3, 4, 5, 6, 7, 8] => vectorized!(
                simd,
                hits.test::<S, PAIRS>(simd, tables, batch)
            ));
            let live = vectorized!(simd, {
                next.fetch::<S, 16>(simd);
                hits.list_live(batch.len())
            });
            vectorized!(simd, hits.pick(simd, live, cells, matrix));
        }
        vectorized!(simd, next.fetch::<S, 16>(simd));
    }
}

impl Drop for Sparse<'_> {
    fn drop(&mut self) {
        self.hits.add_waiting(self.matrix.counts_mut());
    }
}

/// The results of testing a batch against a block.
pub struct Hits {
    /// For each placement, the lanes that fit it.
    planes: [Plane; BATCH],
    /// For each 64 placements and each word of a plane, which of them have hits there.
    summaries: [Plane; BATCH / 64],
    /// Each placement's cell, which is its column of the matrix.
    columns: [u32; BATCH],
    /// The numbers of the words that have hits.
    live: [u16; WORDS + HANDFUL],
    /// The hits that each of them has left.
    words: [u64; WORDS],
    /// The places in the matrix of the hits that wait to be added.
    places: [u32; WORDS],
    waiting: usize,
}

impl Default for Hits {
    fn default() -> Self {
        Self {
            planes: [Plane::default(); BATCH],
            summaries: Default::default(),
            columns: [0; BATCH],
            live: [0; WORDS + HANDFUL],
            words: [0; WORDS],
            places: [0; WORDS],
            waiting: 0,
        }
    }
}

impl Hits {
    #[inline(always)]
    fn test<S: Simd, const PAIRS: usize>(&mut self, simd: S, tables: &Tables, batch: &[u64]) {
        let results = self.planes.chunks_mut(64).zip(&mut self.summaries);
        for (placements, (planes, summary)) in batch.chunks(64).zip(results) {
            let [none, all] = [u64x8::splat(simd, 0), u64x8::splat(simd, u64::MAX)];
            let mut missed = all;
            for (placement, plane) in placements.iter().zip(planes).rev() {
                let fits = tables.fits::<S, PAIRS>(simd, placement);
                plane.0 = *fits;
                missed = missed + missed - fits.simd_eq(0).select(all, none);
            }
            summary.0 = *!missed;
        }
        for (column, placement) in self.columns.iter_mut().zip(batch) {
            *column = placement.unbounded_shr(8 * PAIRS as u32) as u32;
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

    /// Notes the place of every hit. The matrix is larger than the near caches, so hits wait
    /// while their lines are fetched.
    ///
    /// Each round takes the lowest hit of every live word, with no branch on how many it has, and
    /// no store to an address that it has yet to load: see `sift::ABREAST`.
    #[inline(always)]
    fn pick<S: Simd>(&mut self, simd: S, mut live: usize, cells: &[u16; LANES], to: &mut Matrix) {
        let stride = to.stride as u32;
        let counts = to.counts_mut();
        self.add_waiting(counts);
        let planes: &[u64; WORDS] = bytemuck::must_cast_ref(&self.planes);
        for (word, &number) in self.words.iter_mut().zip(&self.live).take(live) {
            *word = planes[usize::from(number) % WORDS];
        }
        while live > 0 {
            if self.waiting + live > WORDS {
                self.add_waiting(counts);
            }
            let mut still_live = 0;
            for first in (0..live).step_by(64) {
                let mut have_more = 0u64;
                for at in first..live.min(first + 64).min(WORDS) {
                    let number = usize::from(self.live[at]) % WORDS;
                    let word = self.words[at];
                    let lane = (number * 64 + word.trailing_zeros() as usize) % LANES;
                    let place = u32::from(cells[lane]) * stride + self.columns[number / 8];
                    prefetch(simd, counts.as_ptr().wrapping_add(place as usize));
                    self.places[(self.waiting + at) % WORDS] = place;
                    have_more |= u64::from(word & word.wrapping_sub(1) != 0) << (at % 64);
                }
                while have_more != 0 {
                    let at = (first + have_more.trailing_zeros() as usize) % WORDS;
                    self.words[still_live % WORDS] =
                        self.words[at] & self.words[at].wrapping_sub(1);
                    self.live[still_live % WORDS] = self.live[at];
                    still_live += 1;
                    have_more &= have_more - 1;
                }
            }
            self.waiting += live;
            live = still_live;
        }
    }

    #[inline(always)]
    fn add_waiting(&mut self, counts: &mut [u16]) {
        let (handfuls, rest) =
            self.places[..std::mem::take(&mut self.waiting)].as_chunks::<HANDFUL>();
        let mut add =
            |place: u32| counts[place as usize] = counts[place as usize].saturating_add(1);
        for &handful in handfuls {
            handful.into_iter().for_each(&mut add);
        }
        rest.iter().copied().for_each(add);
    }
}
