//! What is to be counted, and by which plan.

use std::fmt;

use crate::backtrack::Backtracker;
use crate::checkerboard::KeyDriver;
use crate::plan::auto;
use crate::run::Driver;
use crate::{Board, Error, Symmetry, published};

/// The method of counting. It changes the time, never the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Backtrack => "backtrack",
            Self::Checkerboard => "checkerboard",
        })
    }
}

/// Everything that a plan depends on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Job {
    pub board: Board,
    pub symmetry: Symmetry,
    pub scheme: Scheme,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scheme {
    Backtrack { depth: usize },
    Checkerboard,
}

/// The options that shape a job, as far as they were given.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JobOptions {
    pub engine: Engine,
    pub symmetry: Option<Symmetry>,
    pub depth: Option<usize>,
}

impl Job {
    pub const DEPTHS: std::ops::RangeInclusive<usize> = 1..=8;

    /// Settles what was left open.
    ///
    /// Shards that start apart must settle on the same job, on any machine and in any release. So
    /// the choices made here are part of the checkpoint format, and may only change with it.
    pub fn new(board: &Board, options: JobOptions) -> Result<Self, Error> {
        let refuse = |reason: &str| Err(Error::InvalidOption(reason.into()));
        let symmetry = match options.symmetry {
            None if board.is_empty() => Symmetry::Full,
            None | Some(Symmetry::None) => Symmetry::None,
            Some(symmetry) if board.is_empty() => symmetry,
            Some(_) => {
                return refuse("a partial board has no symmetry to use; leave that option out");
            }
        };
        let backtrack =
            Scheme::Backtrack { depth: options.depth.unwrap_or(auto::split_depth(board.size())) };
        let scheme = match (options.engine, options.depth, symmetry) {
            (_, Some(depth), _) if !Self::DEPTHS.contains(&depth) => {
                return refuse("the split depth must be from 1 to 8");
            }
            (Engine::Checkerboard, Some(_), _) => {
                return refuse("the checkerboard engine has no split depth; leave one of them out");
            }
            (Engine::Checkerboard, _, Symmetry::Mirror) => {
                return refuse("the checkerboard engine has no mirror symmetry; use full or none");
            }
            (Engine::Checkerboard, ..) => Scheme::Checkerboard,
            (Engine::Auto, None, Symmetry::Full | Symmetry::None)
                if auto::prefers_checkerboard(board) =>
            {
                Scheme::Checkerboard
            }
            _ => backtrack,
        };
        Ok(Self { board: board.clone(), symmetry, scheme })
    }

    /// Whether this job is as the options ask, in all that they do ask.
    pub fn grants(&self, options: JobOptions) -> bool {
        (options.engine == Engine::Auto || options.engine == self.engine())
            && options.symmetry.is_none_or(|symmetry| symmetry == self.symmetry)
            && options.depth.is_none_or(|depth| self.scheme == Scheme::Backtrack { depth })
    }

    pub fn engine(&self) -> Engine {
        match self.scheme {
            Scheme::Backtrack { .. } => Engine::Backtrack,
            Scheme::Checkerboard => Engine::Checkerboard,
        }
    }

    pub fn driver(&self) -> Box<dyn Driver> {
        match self.scheme {
            Scheme::Backtrack { depth } => {
                Box::new(Backtracker::new(&self.board, self.symmetry, depth))
            }
            Scheme::Checkerboard => Box::new(KeyDriver::new(&self.board, self.symmetry)),
        }
    }

    /// Passes a total on, unless it differs from the published one.
    pub fn checked(&self, total: u128) -> Result<u128, Error> {
        let size = self.board.size();
        published::check(size, total, published::total(size).filter(|_| self.board.is_empty()))
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.board.is_empty() {
            true => write!(f, "n = {}, symmetry {}, ", self.board.size(), self.symmetry)?,
            false => write!(f, "{}, ", self.board.summary())?,
        }
        match self.scheme {
            Scheme::Backtrack { depth } => write!(f, "backtrack at depth {depth}"),
            Scheme::Checkerboard => write!(f, "checkerboard"),
        }
    }
}
