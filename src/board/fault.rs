//! Why some queens are no solution.

use std::fmt;

use super::Square;

/// Why a placement is no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// Two queens attack each other.
    Attack(Square, Square),
    /// A queen stands outside the board.
    OffBoard(Square),
    /// Some row has no queen.
    #[non_exhaustive]
    TooFew {
        /// How many there are.
        queens: usize,
        /// How many there should be.
        size: usize,
    },
}

fn shared_line(one: Square, other: Square) -> &'static str {
    if one.row == other.row {
        "row"
    } else if one.column == other.column {
        "column"
    } else {
        "diagonal"
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_words(|square| square.to_string()))
    }
}

impl std::error::Error for Fault {}

impl Fault {
    /// The sentence that it displays as, but with the caller's `name` for each square.
    pub fn in_words(&self, name: impl Fn(Square) -> String) -> String {
        match *self {
            Self::Attack(one, other) => {
                format!(
                    "the queens at {} and {} share a {}",
                    name(one),
                    name(other),
                    shared_line(one, other)
                )
            }
            Self::OffBoard(queen) => format!("the queen at {} is outside the board", name(queen)),
            Self::TooFew { queens, size } => {
                format!("too few queens: {queens} on the {size}×{size} board")
            }
        }
    }

    /// The first fault among `queens`, in time linear in their number and the board's size.
    pub(crate) fn find(size: usize, queens: impl Iterator<Item = Square> + Clone) -> Option<Self> {
        // Rows, columns and both kinds of diagonal, numbered one after another.
        let lines = |Square { row, column }| {
            [row, size + column, 2 * size + row + column, 5 * size + row - column]
        };
        let (mut is_taken, mut count) = (vec![false; 6 * size], 0);
        for queen in queens.clone() {
            if queen.row >= size || queen.column >= size {
                return Some(Self::OffBoard(queen));
            }
            if lines(queen).iter().any(|&line| std::mem::replace(&mut is_taken[line], true)) {
                let attacks =
                    |&other: &Square| lines(other).iter().any(|line| lines(queen).contains(line));
                return queens.clone().find(attacks).map(|earlier| Self::Attack(earlier, queen));
            }
            count += 1;
        }
        (count < size).then_some(Self::TooFew { queens: count, size })
    }
}
