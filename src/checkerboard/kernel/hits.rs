//! Picking hits out one by one, and adding each to its count in the matrix.
//!
//! A *hit* is a set bit in the result of a test: a stored placement that shares no diagonal with
//! the streamed one. The obvious loop over the set bits of each result would mispredict its end
//! every time, which costs more than the test did. So the work is a chain of loops that have no
//! such branch:
//!
//! 1. Keep the results that have any hits.
//! 2. Keep those of their 64-bit words that have any hits.
//! 3. Take the lowest hit of every word, and repeat until no word has one left.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;

use super::block::{LANES, Plane};
use super::bytes::{FULL, Target};
use super::matrix::CACHE_LINE;
use super::pages::Pages;
use crate::simd::{is_zero, load, packed, population, prefetch, store};

/// The test results that are handled at a time. A mask of 64 bits says which of them have hits.
pub(super) const BATCH: usize = 64;
/// If fewer words than this have hits, they wait for the next batch, since a short round is mostly
/// overhead.
const ROUND: usize = 64;
const WORDS: usize = 8 * BATCH + ROUND + 8;

/// Test results that have hits, each with the streamed cell that it came from.
pub(super) struct Planes {
    planes: Pages<Plane>,
    cells: Vec<u8>,
    len: usize,
}

/// Appends to [`Planes`]. It keeps their number in a field of its own, which the compiler can hold
/// in a register.
pub(super) struct PlaneWriter<'a> {
    planes: &'a mut [Plane],
    cells: &'a mut [u8],
    len: usize,
    total: &'a mut usize,
}

impl Planes {
    pub fn with_room(room: usize) -> Self {
        Self { planes: Pages::new(room), cells: vec![0; room], len: 0 }
    }

    /// Starts afresh, with room for so many.
    #[inline(always)]
    pub fn open(&mut self, room: usize) -> PlaneWriter<'_> {
        if self.cells.len() < room {
            *self = Self::with_room(room.next_power_of_two());
        }
        PlaneWriter {
            planes: &mut self.planes[..room],
            cells: &mut self.cells[..room],
            len: 0,
            total: &mut self.len,
        }
    }
}

impl PlaneWriter<'_> {
    /// Keeps a plane if it has hits. Nothing branches on that.
    #[inline(always)]
    pub fn keep<S: Simd>(&mut self, plane: u64x8<S>, cell: u8) {
        self.planes[self.len].0 = *plane;
        self.cells[self.len] = cell;
        self.len += usize::from(!is_zero(plane));
    }
}

impl Drop for PlaneWriter<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.total = self.len;
    }
}

/// Where some test results came from, and so where their hits belong.
#[derive(Clone, Copy)]
pub(super) struct Source {
    /// The column of the matrix that their first streamed cell has.
    pub first_column: usize,
    /// What each hit adds to its count.
    pub amount: u8,
    /// Whether these are the last results for the current block.
    pub is_last: bool,
}

/// The hits that have been found but not yet added, at each step of the chain.
pub(super) struct Hits {
    words: [u64; WORDS],
    /// For each word, its column times 2^32, plus its first lane.
    origins: [u64; WORDS],
    live_words: usize,
    /// For each hit of the current round, its column times 2^32, plus its lane.
    found: [u64; WORDS],
    /// The hits of the last round, as offsets in the byte matrix. They wait here while that memory
    /// is fetched.
    places: [u32; WORDS + ROUND],
    waiting: usize,
    amount: u8,
}

impl Default for Hits {
    fn default() -> Self {
        Self {
            words: [0; WORDS],
            origins: [0; WORDS],
            live_words: 0,
            found: [0; WORDS],
            places: [0; WORDS + ROUND],
            waiting: 0,
            amount: 0,
        }
    }
}

impl Hits {
    /// Picks all the planes that were kept.
    #[simd]
    pub fn pick<S: Simd>(&mut self, simd: S, planes: &mut Planes, source: Source, mut to: Target) {
        let len = std::mem::take(&mut planes.len);
        for (batch, cells) in planes.planes[..len].chunks(BATCH).zip(planes.cells.chunks(BATCH)) {
            self.pick_among(simd, batch, cells, u64::MAX >> (BATCH - batch.len()), source, &mut to);
        }
        self.end(simd, source, &mut to);
    }

    /// Takes the `chosen` planes of a batch.
    #[inline(always)]
    pub fn pick_among<S: Simd>(
        &mut self,
        simd: S,
        planes: &[Plane],
        cells: &[u8],
        mut chosen: u64,
        source: Source,
        to: &mut Target,
    ) {
        const FIRST_LANES: [u64; 8] = [0, 64, 128, 192, 256, 320, 384, 448];
        let mut live = self.live_words;
        while chosen != 0 {
            let index = chosen.trailing_zeros() as usize;
            chosen &= chosen - 1;
            let column = (source.first_column + usize::from(cells[index])) as u64;
            for at in (0..8).step_by(S::u64s::LEN) {
                let origins = load::<S, S::u64s>(simd, &FIRST_LANES, at) | column << 32;
                live += self.pack(simd, load(simd, &planes[index].0, at), origins, live);
            }
        }
        self.live_words = live;
        while self.live_words >= ROUND {
            self.take_lowest(simd, source.amount, to);
        }
    }

    /// Takes all remaining hits if the block is finished. None may wait, since the same lanes
    /// belong to other cells in the next block.
    #[inline(always)]
    pub fn end<S: Simd>(&mut self, simd: S, source: Source, to: &mut Target) {
        while source.is_last && self.live_words > 0 {
            self.take_lowest(simd, source.amount, to);
        }
    }

    /// One round: the lowest hit of every live word.
    #[simd]
    #[inline(never)]
    fn take_lowest<S: Simd>(&mut self, simd: S, amount: u8, to: &mut Target) {
        let found = self.live_words;
        let mut live = 0;
        store(S::u64s::splat(simd, 0), &mut self.words, found);
        for at in (0..found).step_by(S::u64s::LEN) {
            let words: S::u64s = load(simd, &self.words, at);
            let origins: S::u64s = load(simd, &self.origins, at);
            store(origins + ((words - 1) & !words).count_ones(), &mut self.found, at);
            live += self.pack(simd, words & (words - 1), origins, live);
        }
        self.live_words = live;
        if self.waiting >= ROUND || amount != self.amount {
            self.add_waiting(simd, to);
        }
        for (place, &hit) in self.places[self.waiting..].iter_mut().zip(&self.found[..found]) {
            *place = to.rows[hit as usize % LANES] + (hit >> 32) as u32;
            prefetch(simd, to.counts.as_ptr().wrapping_add(*place as usize));
        }
        (self.waiting, self.amount) = (self.waiting + found, amount);
    }

    /// Writes the words that have hits, and their origins, from `at`. Returns how many they are.
    #[inline(always)]
    fn pack<S: Simd>(&mut self, simd: S, words: S::u64s, origins: S::u64s, at: usize) -> usize {
        let has_hits = words.simd_ne(0);
        let [words, origins] = packed(simd, [words, origins], has_hits);
        store(words, &mut self.words, at);
        store(origins, &mut self.origins, at);
        population(has_hits)
    }

    /// Adds the hits whose counts have been fetched.
    #[inline(always)]
    pub fn add_waiting<S: Simd>(&mut self, simd: S, Target { counts, spill, .. }: &mut Target) {
        let amount = self.amount;
        for &place in &self.places[..std::mem::take(&mut self.waiting)] {
            let count = &mut counts[place as usize];
            *count += amount;
            if *count >= FULL {
                rarely();
                let cache_line = place as usize / CACHE_LINE;
                spill.take(
                    simd,
                    &mut counts.as_chunks_mut().0[cache_line],
                    CACHE_LINE * cache_line,
                );
            }
        }
    }
}

/// Marks a branch as seldom taken.
#[cold]
pub(super) fn rarely() {}
