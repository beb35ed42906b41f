//! Choosing which row or column to fill next. In this crate, a *line* of the board is a row or a
//! column.
//!
//! Every line needs exactly one queen, so a search may go on with any of them. Taking the
//! *tightest*, which has the fewest open squares, finds dead ends soonest.

use super::Position;
use crate::{Square, bits};

/// Which line a search fills next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    TopDown,
    /// The one with the fewest open squares; of those, the first row, or else the first column.
    /// Plan 3 numbers its units by this, so it never changes.
    Tightest,
}

/// A row or column that needs a queen.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Line {
    number: usize,
    is_column: bool,
    /// The places along it where she may stand.
    pub open: u32,
}

impl Line {
    pub fn square(self, place: usize) -> Square {
        match self.is_column {
            true => Square::new(place, self.number),
            false => Square::new(self.number, place),
        }
    }
}

impl Position {
    /// There is none once the board is full.
    pub fn next_line(&self, order: Order) -> Option<Line> {
        let row = |number| Line { number, is_column: false, open: self.open(number) };
        let mut tightest = row(self.next_row()?);
        if order == Order::TopDown {
            return Some(tightest);
        }
        // Every column's number of open squares, a binary digit in each word.
        let mut digits = [0u32; 6];
        for line in bits::members(self.rows).map(row) {
            if line.open.count_ones() < tightest.open.count_ones() {
                tightest = line;
            }
            digits
                .iter_mut()
                .fold(line.open, |carry, digit| carry & std::mem::replace(digit, *digit ^ carry));
        }
        let mut fewest = 0;
        let mut columns = self.columns;
        for digit in digits.into_iter().rev() {
            let zeros = columns & !digit;
            fewest = 2 * fewest + u32::from(zeros == 0);
            columns = if zeros == 0 { columns } else { zeros };
        }
        if fewest < tightest.open.count_ones() {
            let number = columns.trailing_zeros() as usize;
            let open = bits::members(self.rows)
                .fold(0, |open, row| open | (self.open(row) >> number & 1) << row);
            tightest = Line { number, is_column: true, open };
        }
        Some(tightest)
    }

    /// The positions with a queen on each open square of a line.
    pub fn children(self, line: Line) -> impl Iterator<Item = Self> {
        bits::members(line.open).filter_map(move |place| self.with(line.square(place)))
    }
}
