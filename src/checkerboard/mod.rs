//! The checkerboard engine: count each colour separately, and multiply.
//!
//! A backtracker visits every solution, and the 30×30 board has about 3 × 10^20. But a queen on a
//! black square never shares a diagonal with one on a white square. So once we choose the rows R
//! and the columns C that the black queens take, the two colours no longer affect each other:
//!
//! ```text
//! Q(n) = Σ over R, C of  Black(R, C) × White(other rows, other columns)
//! ```
//!
//! One such choice is a *key*, and the number of ways to place one colour's queens in it is a
//! *colour count*. `reference.rs` is this formula in plain loops. Everything else makes it fast:
//!
//! | folder | job |
//! |---|---|
//! | `kernel` | tests one placement against 512 others at once, and adds up the pairs that fit |
//! | `colour` | makes many colour counts together, and skips most of the tests |
//! | `tuning` | predicts time and memory, to choose among ways that all give the same result |
//! | `keys`, `terms` | choose which colour counts to make, and multiply them: for plans 1, 3 and 4, and for plan 2 |
//!
//! Read `docs/how-it-counts.md` first. `docs/glossary.md` defines the words, and `docs/engines.md`
//! credits those who published the formula.

// Each folder uses only those above it.
mod kernel;

mod colour;

mod tuning;

mod keys;
mod terms;

#[cfg(test)]
mod article;
#[cfg(test)]
mod naive;
#[cfg(test)]
mod reference;

pub(crate) use keys::KeyDriver;
pub use terms::PhaseTime;
pub(crate) use terms::TermDriver;
