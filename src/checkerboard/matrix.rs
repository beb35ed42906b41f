//! The counts of one colour, for every pair of a sliced cell and a streamed cell.

/// A count that sticks at its greatest value, which then means "count this one again".
pub(super) trait Tally:
    Copy + Default + Ord + Send + From<u8> + Into<u64> + 'static
{
    const SATURATED: Self;

    fn plus(self, other: Self) -> Self;

    /// The counts as 16-bit numbers, if that is what they are.
    fn narrow(counts: &[Self]) -> Option<&[u16]>;
}

impl Tally for u16 {
    const SATURATED: Self = Self::MAX;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.saturating_add(other)
    }

    fn narrow(counts: &[Self]) -> Option<&[u16]> {
        Some(counts)
    }
}

impl Tally for u32 {
    const SATURATED: Self = Self::MAX;

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.saturating_add(other)
    }

    fn narrow(_: &[Self]) -> Option<&[u16]> {
        None
    }
}

/// Rows of counts, padded with zeros so that vector code can always read whole squares.
#[derive(Debug, Default)]
pub(super) struct Matrix<C> {
    buffer: Vec<C>,
    /// Where in the buffer a cache line starts.
    start: usize,
    pub stride: usize,
}

impl<C: Tally> Matrix<C> {
    /// Vector code works on this many rows or columns at a time.
    pub const GRAIN: usize = 16;

    pub fn reset(&mut self, rows: usize, columns: usize) {
        // An odd number of grains keeps the rows from competing for the same cache sets.
        self.stride = (columns.div_ceil(Self::GRAIN) | 1) * Self::GRAIN;
        self.buffer.clear();
        self.buffer.resize((rows + Self::GRAIN) * self.stride + 64, C::default());
        self.start = self.buffer.as_ptr().addr().wrapping_neg() % 64 / size_of::<C>();
    }

    #[inline(always)]
    pub fn counts(&self) -> &[C] {
        &self.buffer[self.start..]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [C] {
        &mut self.buffer[self.start + row * self.stride..]
    }
}
