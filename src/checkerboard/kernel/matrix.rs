//! The results of streaming one list past one tree: a colour count for every pair of a sliced cell
//! and a streamed cell.
//!
//! The counts are 16 bits wide, because a smaller matrix stays in a faster cache. A count that
//! would overflow sticks at [`SATURATED`], and is made again in plain loops by whoever reads it.

use super::pages::Pages;

/// A count sticks at this value, which then means "count this one again".
pub const SATURATED: u16 = u16::MAX;

/// A *strip* is this many neighbouring counts, which fill a vector of 256 bits.
pub const STRIP: usize = 16;

/// The bytes in a cache line. The tallies take this many streamed cells at a time, and keep a byte
/// for each.
pub const CACHE_LINE: usize = 64;

/// A row of counts for each sliced cell, padded with zeros so that whole strips can be read.
#[derive(Debug)]
pub struct Matrix {
    counts: Pages<u16>,
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub stride: usize,
}

impl Default for Matrix {
    fn default() -> Self {
        Self { counts: Pages::new(STRIP), rows: 0, columns: 0, stride: 0 }
    }
}

impl Matrix {
    pub fn stride_for(columns: usize) -> usize {
        match columns.div_ceil(STRIP) {
            // These rows divide a cache line or fill two, so none straddles more lines than it must.
            strips @ (..=2 | 4) => strips * STRIP,
            // An odd number of strips keeps long rows from competing for the same cache sets.
            strips => (strips | 1) * STRIP,
        }
    }

    pub fn reset(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns, self.stride) = (rows, columns, Self::stride_for(columns));
        // Vector code reads whole strips of rows and columns, so there is one of each to spare.
        let len = (rows + STRIP) * self.stride + STRIP;
        match self.counts.get_mut(..len) {
            Some(counts) => counts.fill(0),
            // Later matrices may be larger, and pages cost nothing until they are written.
            None => self.counts = Pages::new(2 * len),
        }
    }

    /// The counts from the start of a row on.
    #[inline(always)]
    pub fn rows_from(&self, row: usize) -> &[u16] {
        &self.counts[row * self.stride..]
    }

    #[inline(always)]
    pub fn counts_mut(&mut self) -> &mut [u16] {
        &mut self.counts
    }

    #[inline(always)]
    pub(super) fn add(&mut self, row: u16, column: usize, amount: u16) {
        let count = &mut self.counts[usize::from(row) * self.stride + column];
        *count = count.saturating_add(amount);
    }
}
