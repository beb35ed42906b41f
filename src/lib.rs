//! Counts, lists and checks solutions of the N-Queens problem, on every core.
//!
//! ```
//! assert_eq!(queens::count(8)?, 92);
//!
//! let board = queens::Board::new(6)?;
//! let first = queens::solutions(&board).next().unwrap();
//! assert_eq!(first.to_string(), "2 4 6 1 3 5");
//! # Ok::<(), queens::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | count | [`count`], or a [`Counter`] for options, progress and cancelling |
//! | count by the top queen's column, or by square | [`Counter::by_column`], [`Counter::count_by_square`] |
//! | count only symmetric solutions | [`Counter::count_symmetric`] |
//! | start from a partly filled board | [`Board`] |
//! | see the solutions | [`solutions`] one at a time, or [`Counter::list`], [`Counter::for_each`] and [`Counter::collect`] in parallel |
//! | draw random solutions | [`Counter::sample`] |
//! | write or read them as text | the module [`notation`] |
//! | see what a count would take | [`Counter::estimate`] |
//! | save, resume, shard and merge a long count | the module `checkpoint` |
//! | get one solution | [`solve`] for a huge empty board, [`Counter::complete`] for a partial one |
//! | keep to this process's share of a machine or cluster | the module [`machine`] |
//! | check a part of someone's count | [`Audit`] |
//! | check a placement | [`Solution::new`], or [`str::parse`] |
//! | check that a list has every solution | [`Counter::checklist`] |
//!
//! The library prints nothing and keeps no global state. To leave out the command line's
//! dependencies, set `default-features = false`; the feature `checkpoint` brings that module back.

// Each module uses only those of its own group, and the groups above.
mod bits;
mod board;
mod bytes;
mod cancel;
mod error;
pub mod machine;
pub mod published;
mod simd;
mod stopwatch;

mod search;

mod plan;
mod run;

mod backtrack;
mod checkerboard;
mod list;
pub mod notation;

mod count;

#[cfg(feature = "checkpoint")]
mod replace;

#[cfg(feature = "checkpoint")]
pub mod checkpoint;

#[cfg(test)]
mod testing;

pub use board::{Board, Fault, Solution, Square, Symmetry, Turn, solve};
pub use bytes::Bytes;
pub use cancel::Cancel;
pub use checkerboard::PhaseTime;
pub use count::{
    Allocation, Approximation, Audit, BySquare, Checklist, ClassTime, Count, Counter, Estimate,
    Job, Listed, Listing, Review, Share, Total, WeightedTerm, count,
};
pub use error::Error;
pub use list::{SolutionBatch, Solutions, solutions};
pub use notation::ParseError;
pub use plan::Engine;
#[cfg(feature = "checkpoint")]
pub use replace::Replacement;
pub use run::Progress;
pub use simd::Kernel;
pub use stopwatch::Stopwatch;

/// This build, like `0.2.0 (384d0d8)`: the version, and the commit if it was built from a git
/// checkout. The commit ends in `-changed` if the source differed from it.
pub const VERSION: &str = env!("QUEENS_VERSION");
/// The compiler that built it.
pub const COMPILER: &str = env!("QUEENS_COMPILER");
/// The target, profile and flags that it was built with.
pub const BUILD: &str = env!("QUEENS_BUILD");

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
