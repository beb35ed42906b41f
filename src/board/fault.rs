//! Why some queens are no solution.

use super::Square;

/// Why a placement is no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// Two queens attack each other.
    #[error("the queens at {0} and {1} share a {line}", line = shared_line(*.0, *.1))]
    Attack(Square, Square),
    /// A queen stands outside the board.
    #[error("the queen at {0} is outside the board")]
    OffBoard(Square),
    /// Some row has no queen.
    #[error("too few queens: {queens} on the {size}×{size} board")]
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

impl Fault {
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
