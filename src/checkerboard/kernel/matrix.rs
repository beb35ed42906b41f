//! The counts of one colour, for every pair of a sliced cell and a streamed cell.

/// A count sticks at this value, which then means "count this one again".
pub const SATURATED: u16 = u16::MAX;

/// Vector code works on this many rows or columns at a time.
pub const STRIP: usize = 16;

/// The counts in a cache line.
const LINE: usize = 32;

/// A row of counts for each sliced cell, padded with zeros so that whole strips can be read.
#[derive(Debug, Default)]
pub struct Matrix {
    buffer: Vec<u16>,
    /// Where in the buffer a cache line starts.
    start: usize,
    pub stride: usize,
}

impl Matrix {
    pub fn stride_for(columns: usize) -> usize {
        match columns.div_ceil(STRIP) {
            strips @ ..=4 => strips * STRIP,
            // An odd number of strips keeps long rows from competing for the same cache sets.
            strips => (strips | 1) * STRIP,
        }
    }

    pub fn reset(&mut self, rows: usize, columns: usize) {
        self.stride = Self::stride_for(columns);
        let len = (rows + STRIP) * self.stride + 2 * LINE;
        self.buffer.clear();
        self.buffer.reserve_exact(len);
        self.buffer.resize(len, 0);
        self.start = self.buffer.as_ptr().addr().wrapping_neg() / size_of::<u16>() % LINE;
    }

    /// The counts from the start of a row on.
    #[inline(always)]
    pub fn rows_from(&self, row: usize) -> &[u16] {
        &self.buffer[self.start + row * self.stride..]
    }

    #[inline(always)]
    pub fn counts_mut(&mut self) -> &mut [u16] {
        &mut self.buffer[self.start..]
    }

    #[inline(always)]
    pub(super) fn add(&mut self, row: u16, column: usize, amount: u16) {
        let count = &mut self.buffer[self.start + usize::from(row) * self.stride + column];
        *count = count.saturating_add(amount);
    }
}
