//! One reader for every text format, as people and programs really write them. Its rules:
//!
//! 1. **Structure, not vocabulary.** Text is split into numbers, squares and symbols ([`tokens`]),
//!    grouped by lines and brackets ([`runs`]). A placement is a list of numbers ([`lists`]), of
//!    pairs or squares ([`squares`]), a FEN ([`fen`]) or a square grid ([`drawing`]).
//! 2. **"Valid" needs everything accounted for.** What is passed over must be unable to hold a
//!    placement ([`judge`]).
//! 3. **"Faulty" needs no doubt.** A solution does not arise by chance, but a faulty placement
//!    does. So one that could as well be a header, a total or half of something is refused.
//! 4. **A start board has more at stake.** Blocks that look like decoration are refused
//!    ([`symbols`]), and so are squares with words beside them.
//! 5. **Bytes become text in one call** ([`reader`]): UTF-8, or UTF-16 by its mark.

mod drawing;
mod error;
mod fen;
mod judge;
mod lists;
mod parse;
mod reader;
mod runs;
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
