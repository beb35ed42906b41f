//! Version 3 of either engine's plan, for partial boards.
//!
//! The board is [tightened](tighten), and turned so that its tightest lines are the top rows. All
//! eight orientations thus become one board, which is cut into units as by plan 1; but the
//! backtracker always goes on with the [tightest](crate::search::Order::Tightest) row or column.

mod effort;
mod tighten;

#[cfg(test)]
mod tests;

pub(crate) use effort::Effort;
pub(crate) use tighten::tighten;

use crate::{Board, Square, bits};

/// A board in the form that is counted: nothing but blocks.
pub(crate) struct Tight {
    pub board: Board,
    pub orientation: Orientation,
}

/// One of the eight ways to lay a board down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Orientation(u8);

impl Tight {
    pub fn new(board: &Board) -> Self {
        let allowed = tighten(board.allowed());
        let turned =
            Orientation::all().map(|orientation| (orientation.turn(&allowed), orientation));
        let (allowed, orientation) = turned
            .min_by_key(|(allowed, _)| (looseness(allowed), allowed.clone()))
            .expect("there are eight");
        Self { board: Board::allowing(&allowed), orientation }
    }
}

/// The open squares, each weighing more the nearer its row is to the top.
fn looseness(allowed: &[u32]) -> usize {
    let unforced = allowed.iter().rev().map(|&row| bits::len(row)).filter(|&open| open > 1);
    unforced.zip(1..).map(|(open, height)| open * height).sum()
}

impl Orientation {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    /// Where a square of the turned board lay before.
    pub fn origin(self, Square { row, column }: Square, size: usize) -> Square {
        let flipped = |line, bit: u8| if self.0 & bit == 0 { line } else { size - 1 - line };
        let [row, column] = [flipped(row, 1), flipped(column, 2)];
        if self.0 & 4 == 0 { Square::new(row, column) } else { Square::new(column, row) }
    }

    pub fn turn(self, allowed: &[u32]) -> Vec<u32> {
        let size = allowed.len();
        let in_row = |row| {
            (0..size).fold(0, |open, column| {
                let origin = self.origin(Square::new(row, column), size);
                open | (allowed[origin.row] >> origin.column & 1) << column
            })
        };
        (0..size).map(in_row).collect()
    }
}
