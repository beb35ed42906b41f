//! Reading placements from text, in the many forms that people and programs write.
//!
//! There is no standard format, and a wrong guess would give a wrong verdict or a wrong count. So
//! the reader goes through four steps, and refuses text that it cannot be sure of:
//!
//! 1. [`reader`] turns bytes into lines. Text is UTF-8, or UTF-16 with a byte-order mark.
//! 2. [`tokens`] and [`fragments`] cut each line into *fragments*: numbers or symbols that belong
//!    together, such as `2 4 1 3` or `.Q..`. Words are not interpreted, since they could be in any
//!    language.
//! 3. [`tables`] gathers fragments of the same kind and width.
//! 4. Each table is read as lists of columns ([`lists`]), as pairs or squares ([`squares`]), as a
//!    drawn board ([`drawing`]) or as a chess FEN record ([`fen`]).
//!
//! [`findings`] collects the results, and enforces two rules. Text may be skipped only if it could
//! not hold a placement. And a faulty placement is reported only if it could not just as well be a
//! header, a total or a part of something else. A valid solution needs no such care, since it does
//! not arise by chance.
//!
//! A board to start a count from has more at stake, so [`symbols`] also refuses blocked squares
//! that might be decoration.

mod drawing;
mod error;
mod fen;
mod findings;
mod fragments;
mod lists;
mod parse;
mod reader;
mod squares;
mod symbols;
mod tables;
#[cfg(test)]
mod tests;
mod tokens;

pub use error::{Cause, ParseError, Rival};
use error::{Parsed, Place};
pub use parse::{read_board, read_placements};
pub use reader::Placements;

use super::{Format, Writer};
use crate::{Fault, Solution, Square};

/// The smallest board, after 1×1, that has a solution. Fewer numbers than this are seldom columns.
const LEAST: usize = 4;

/// A notation to name where a text has two readings. Algebraic squares and FEN need no naming.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `2 4 1 3`
    Columns,
    /// The same after an index, or under a header that counts the columns.
    Numbered,
    /// `(1,2) (2,4) (3,1) (4,3)`
    Pairs,
    /// Drawn a row at a time, with every block meant as one.
    Board,
}

/// The lines that were passed over as mere text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skipped {
    /// The first of them, from 1.
    pub first_line: usize,
    /// How many there are.
    pub lines: usize,
}

/// Queens as they were read, whether or not they are a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    place: Place,
    size: usize,
    queens: Vec<Square>,
    blocked: Vec<Square>,
    naming: Naming,
}

/// How a text names its squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Naming {
    FromOne,
    FromZero,
    Algebraic,
}

impl Placement {
    fn new(place: Place, size: usize, queens: Vec<Square>) -> Self {
        Self { place, size, queens, blocked: Vec::new(), naming: Naming::FromOne }
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> usize {
        self.place.line
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The queens, row by row.
    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    /// Why it is no solution, if it is none.
    pub fn fault(&self) -> Option<Fault> {
        Fault::find(self.size, self.queens.iter().copied())
    }

    /// The solution that it is, or why it is none.
    pub fn solution(&self) -> Result<Solution, Fault> {
        Solution::of_queens(self.size, &self.queens)
    }

    /// Another solution of this size on one line, with its squares named as this text names them.
    pub fn in_same_words(&self, solution: &Solution) -> String {
        let format =
            if self.naming == Naming::Algebraic { Format::Algebraic } else { Format::Columns };
        let Ok(writer) = Writer::new(format, self.size) else { return solution.to_string() };
        let writer = if self.naming == Naming::FromZero { writer.zero_based() } else { writer };
        String::from_utf8_lossy(&writer.entry(solution)).trim_end().into()
    }

    /// The [`fault`](Self::fault) as a sentence that names the squares as the text did.
    pub fn fault_in_words(&self) -> Option<String> {
        let fault = self.fault()?;
        Some(match self.naming {
            Naming::FromOne => fault.to_string(),
            _ if matches!(fault, Fault::TooFew { .. }) => fault.to_string(),
            Naming::FromZero => {
                fault.in_words(|Square { row, column }| format!("{row}:{column}"))
                    + ", counting from 0"
            }
            Naming::Algebraic => fault.in_words(|Square { row, column }| {
                format!("{}{}", char::from(b'a' + column as u8), self.size - row)
            }),
        })
    }

    fn is_valid(&self) -> bool {
        self.fault().is_none()
    }
}
