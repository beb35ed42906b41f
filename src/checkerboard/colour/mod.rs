//! The machinery that both drivers share: it counts one colour.
//!
//! A colour is two lattices. The placements of some cells of one are *sliced* into a [`Tree`].
//! Those of the other are *streamed* past it, a [`List`] at a time, and the pairs that share no
//! diagonal fill a [`Matrix`]: one count for each sliced cell and each streamed cell.

// Each group uses only those above it.
mod lattice;
mod spares;
mod timing;

mod grid;
mod permutations;
pub(super) mod plain;

mod list;
mod popularity;

mod tally;

mod lanes;
mod partition;

mod growth;

mod tree;

mod descent;

mod executor;

mod forest;

#[cfg(test)]
mod tests;

pub(super) use executor::{Executor, Pass};
pub(super) use forest::{Forest, Limits};
pub(super) use grid::{Chunk, Grid};
pub(super) use lanes::Lanes;
pub(super) use lattice::{Cell, Lattice};
pub(super) use list::List;
pub(super) use permutations::MOST_QUEENS as MOST_QUEENS_BY_PERMUTATIONS;
pub(super) use spares::{Lent, Spares};
pub(super) use tally::Tally;
pub(super) use timing::{ENOUGH, Timing, seconds_each};
pub(super) use tree::Tree;

pub(super) use super::kernel::{LINE, Matrix, SATURATED, STRIP};
