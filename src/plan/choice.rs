//! The engines and their plans, and which boards each plan can count.

use std::fmt;
use std::str::FromStr;

use super::checkerboard_2::TermPlan;
use super::checkerboard_4;
use crate::{Board, Error, Symmetry};

/// The method of counting. It changes the time, never the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// Whichever should be faster for the board.
    #[default]
    Auto,
    /// Searches the subtrees below the first rows, visiting each solution.
    Backtrack,
    /// Counts each colour of square apart and multiplies: far faster on large boards.
    Checkerboard,
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        crate::error::by_name(name, "engine")
    }
}

/// Every released plan. Users and files name one by its engine and its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Plan {
    /// `backtrack` 1: a subtree for each placement of the first `depth` rows.
    Subtrees { depth: usize },
    /// `backtrack` 3: the same on a tightened partial board, but branching on the row or column
    /// with the fewest open squares.
    TightSubtrees { depth: usize },
    /// `checkerboard` 1: every key is counted separately, without sharing shapes.
    Keys,
    /// `checkerboard` 2: each shape once, term by term.
    Terms,
    /// `checkerboard` 3: keys, on a tightened board.
    TightKeys,
    /// `checkerboard` 4: keys of an empty board, for all columns of the top queen at once.
    Edges,
}

impl Plan {
    pub fn numbered(
        engine: Engine,
        number: u32,
        depth: impl FnOnce() -> usize,
    ) -> Result<Self, Error> {
        match (engine, number) {
            (Engine::Backtrack, 1) => Ok(Self::Subtrees { depth: depth() }),
            (Engine::Backtrack, 3) => Ok(Self::TightSubtrees { depth: depth() }),
            (Engine::Checkerboard, 1) => Ok(Self::Keys),
            (Engine::Checkerboard, 2) => Ok(Self::Terms),
            (Engine::Checkerboard, 3) => Ok(Self::TightKeys),
            (Engine::Checkerboard, 4) => Ok(Self::Edges),
            _ => Err(Error::invalid(format!(
                "there is no such plan as {number} for the {engine} engine. Both engines have plan 1, \
                 and plan 3 for partial boards; plans 2 and 4 are the checkerboard engine's"
            ))),
        }
    }

    pub fn engine(self) -> Engine {
        if self.split_depth().is_some() { Engine::Backtrack } else { Engine::Checkerboard }
    }

    pub fn number(self) -> u32 {
        match self {
            Self::Subtrees { .. } | Self::Keys => 1,
            Self::Terms => 2,
            Self::TightSubtrees { .. } | Self::TightKeys => 3,
            Self::Edges => 4,
        }
    }

    pub fn split_depth(self) -> Option<usize> {
        match self {
            Self::Subtrees { depth } | Self::TightSubtrees { depth } => Some(depth),
            Self::Keys | Self::Terms | Self::TightKeys | Self::Edges => None,
        }
    }

    /// Refuses what this plan cannot count.
    pub fn check(self, board: &Board, symmetry: Symmetry, by_column: bool) -> Result<(), Error> {
        Err(Error::invalid(match self {
            _ if !board.is_empty() && symmetry != Symmetry::None => {
                "a partial board has no symmetry to use; leave that option out"
            }
            Self::TightSubtrees { .. } | Self::TightKeys if board.is_empty() => {
                "there is no such plan as 3 for an empty board; it takes plan 1, 2 or, by column, 4"
            }
            Self::Terms if !board.is_empty() => {
                "plan 2 needs an empty board; a partial one takes plan 3 or 1"
            }
            Self::Edges if symmetry == Symmetry::None => {
                "plan 4 needs an empty board, and its symmetry; plans 1 and 3 can do without"
            }
            Self::Terms if by_column => "plan 2 cannot count by column; use plan 4 or 1",
            Self::Edges if !by_column => "plan 4 only counts by column; a total takes plan 1 or 2",
            Self::Edges if !checkerboard_4::SIZES.contains(&board.size()) => {
                "plan 4 takes boards from n = 4 to 32"
            }
            Self::Terms if symmetry != Symmetry::Full => {
                "plan 2 always uses the full symmetry; plan 1 can do without"
            }
            Self::Keys if symmetry == Symmetry::Mirror && !by_column => {
                "the checkerboard engine has no mirror symmetry; use full or none"
            }
            Self::Terms if !TermPlan::SIZES.contains(&board.size()) => {
                "plan 2 takes boards from n = 4 to 32"
            }
            _ => return Ok(()),
        }))
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.engine())?;
        if self.number() > 1 {
            write!(f, " plan {}", self.number())?;
        }
        self.split_depth().map_or(Ok(()), |depth| write!(f, " at depth {depth}"))
    }
}
