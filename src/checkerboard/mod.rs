//! The checkerboard engine: count each colour apart, and multiply.
//!
//! Queens on squares of different colours never share a diagonal. So if the black queens take the
//! rows R and the columns C,
//!
//! ```text
//! Q(n) = Σ over R, C of  Black(R, C) × White(other rows, other columns)
//! ```
//!
//! and solutions are multiplied instead of visited. `docs/engines.md` works an example, defines the
//! engine's words, and credits those who published the formula.

// Each folder uses only those above it.
mod kernel;

mod colour;

mod tuning;

mod keys;
mod terms;

#[cfg(test)]
mod naive;

pub(crate) use keys::KeyDriver;
pub use terms::PhaseTime;
pub(crate) use terms::TermDriver;
