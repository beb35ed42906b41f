//! A matrix of bytes, which collects the deep tally's hits before they go to the real matrix.
//!
//! The deep tally adds to rows in no order, so its speed depends on how much of the matrix fits in
//! the cache. Bytes take half the room of the real counts. When a byte reaches [`FULL`], its cache
//! line is *spilled*: added to the real matrix and cleared. So no byte ever overflows.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u16x16;
use fearless_simd_macros::simd;

use super::block::LANES;
use super::matrix::{CACHE_LINE, Matrix};
use super::pages::Pages;
use crate::simd::{prefetch, widened};

/// A byte that reaches this is spilled. That leaves room to add up to 127 more before the next
/// check.
pub(super) const FULL: u8 = 128;

/// The bytes are all zero, except while a list is being streamed.
pub struct ByteMatrix {
    counts: Pages<u8>,
    /// The bytes from one row to the next: a whole number of cache lines.
    stride: usize,
    /// For each lane of the current block, where its row starts.
    rows: [u32; LANES],
    spilled: Vec<Spilled>,
}

/// A full cache line of bytes, which waits while its place in the real matrix is fetched from
/// memory.
struct Spilled {
    place: Range<usize>,
    bytes: [u8; CACHE_LINE],
}

impl Default for ByteMatrix {
    fn default() -> Self {
        Self { counts: Pages::new(0), stride: 0, rows: [0; LANES], spilled: Vec::new() }
    }
}

impl ByteMatrix {
    /// Takes the same number of rows and columns as the real matrix.
    pub(super) fn fit(&mut self, matrix: &Matrix) {
        self.stride = matrix.columns.next_multiple_of(CACHE_LINE);
        if self.counts.len() < matrix.rows * self.stride {
            self.counts = Pages::new(2 * matrix.rows * self.stride);
        }
    }

    /// Notes the cell of each lane of a block.
    #[inline(always)]
    pub(super) fn aim(&mut self, cells: &[u16; LANES]) {
        let stride = self.stride as u32;
        self.rows.iter_mut().zip(cells).for_each(|(row, &cell)| *row = u32::from(cell) * stride);
    }

    #[inline(always)]
    pub(super) fn open<'a>(&'a mut self, matrix: &'a mut Matrix) -> Target<'a> {
        let spill = Spill { matrix, stride: self.stride, waiting: &mut self.spilled };
        Target { counts: &mut self.counts, rows: &self.rows, spill }
    }

    /// Moves every count to the matrix.
    #[simd]
    pub(super) fn empty<S: Simd>(&mut self, simd: S, matrix: &mut Matrix) {
        self.open(matrix).spill.add_waiting(simd);
        let (rows, stride) = (matrix.rows, matrix.stride);
        let counts = matrix.counts_mut().chunks_exact_mut(stride).take(rows);
        for (counts, bytes) in counts.zip(self.counts.chunks_exact_mut(self.stride)) {
            take_bytes(simd, bytes, counts);
        }
    }
}

/// Adds bytes to as many counts as there are, and clears them.
#[inline(always)]
fn take_bytes<S: Simd>(simd: S, bytes: &mut [u8], counts: &mut [u16]) {
    for (counts, bytes) in counts.as_chunks_mut().0.iter_mut().zip(bytes.as_chunks_mut().0) {
        *counts = *u16x16::load_array_ref(simd, counts).saturating_add(widened(simd, bytes));
        *bytes = [0; _];
    }
}

/// The bytes, lent to a kernel that adds to them.
pub(super) struct Target<'a> {
    pub counts: &'a mut [u8],
    pub rows: &'a [u32; LANES],
    pub spill: Spill<'a>,
}

/// Moves full cache lines from the bytes to the real matrix.
pub(super) struct Spill<'a> {
    matrix: &'a mut Matrix,
    stride: usize,
    waiting: &'a mut Vec<Spilled>,
}

impl Spill<'_> {
    /// Whether the bytes outgrow the L2 cache.
    #[inline(always)]
    pub fn is_large(&self) -> bool {
        self.matrix.rows * self.stride > 500_000
    }

    /// Empties a cache line, which starts at `place` among the bytes.
    #[simd]
    pub fn take<S: Simd>(&mut self, simd: S, cache_line: &mut [u8; CACHE_LINE], place: usize) {
        if self.waiting.len() == 32 {
            self.add_waiting(simd);
        }
        let (row, column) = (place as u32 / self.stride as u32, place as u32 % self.stride as u32);
        let start = row as usize * self.matrix.stride;
        let place =
            start + column as usize..start + self.matrix.stride.min(column as usize + CACHE_LINE);
        for at in [place.start, place.start + CACHE_LINE / 2, place.end - 1] {
            prefetch(simd, self.matrix.rows_from(0).as_ptr().wrapping_add(at));
        }
        self.waiting.push(Spilled { place, bytes: std::mem::replace(cache_line, [0; CACHE_LINE]) });
    }

    #[inline(always)]
    fn add_waiting<S: Simd>(&mut self, simd: S) {
        for Spilled { place, bytes } in self.waiting.iter_mut() {
            take_bytes(simd, bytes, &mut self.matrix.counts_mut()[place.clone()]);
        }
        self.waiting.clear();
    }
}
