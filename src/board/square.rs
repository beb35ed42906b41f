//! One square of a board.

use std::fmt;
use std::str::FromStr;

use crate::Error;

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

/// Reads a square as it is shown. One like `b4` has no row until the board's size is known.
impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let line = |number: &str| number.trim().parse::<usize>().ok()?.checked_sub(1);
        let square = text
            .split_once(':')
            .and_then(|(row, column)| Some(Self::new(line(row)?, line(column)?)));
        square.ok_or_else(|| Error::InvalidOption(format!(
            "{text:?} is not a square; write its row and column from 1 at the top left, like 5:2"
        )))
    }
}
