//! One square of a board.

use std::fmt;

/// A square, counted from 0 at the top left. It is shown as `row:column`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// The row, from 0 at the top.
    pub row: usize,
    /// The column, from 0 at the left.
    pub column: usize,
}

impl Square {
    /// The square at `row` and `column`.
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// The squares of `row` that a queen standing here attacks, if that is not her own row.
    #[inline(always)]
    pub(crate) fn attacks_in(self, row: usize) -> u32 {
        let (queen, distance) = (1u32 << self.column, self.row.abs_diff(row));
        queen | queen << distance | queen >> distance
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.row as u128 + 1, self.column as u128 + 1)
    }
}
