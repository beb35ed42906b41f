//! Making many colour counts at once. The drivers of all plans share this.
//!
//! The squares of one colour form two [lattices](lattice). A colour count is the number of pairs of
//! placements, one from a cell of each lattice, that share no diagonal. [`plain`] makes one such
//! count with two nested loops. But a large board needs about 10^14 of them, and each cell takes
//! part in thousands. So they are made in bulk:
//!
//! 1. List the placements of many cells of one lattice, and store them in a [`Tree`]. We call this
//!    lattice the *sliced* one, after the tree's bit-sliced blocks.
//! 2. Make a [`List`] of placements of the other lattice, and *stream* it past the tree.
//! 3. The pairs that fit fill a [`Matrix`], with a colour count for each sliced cell and each
//!    streamed cell.
//!
//! The [`Executor`] offers these three steps.

// Each group of modules uses only the groups above it.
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

mod tree_series;

#[cfg(test)]
mod tests;

pub(super) use executor::{Executor, Pass};
pub(super) use grid::{Chunk, Grid};
pub(super) use lanes::Lanes;
pub(super) use lattice::{Cell, Lattice};
pub(super) use list::List;
pub(super) use permutations::MOST_QUEENS as MOST_QUEENS_BY_PERMUTATIONS;
pub(super) use spares::{Lent, Spares};
pub(super) use tally::Tally;
pub(super) use timing::{ENOUGH, Timing, seconds_each};
pub(super) use tree::Tree;
pub(super) use tree_series::{Limits, TreeSeries};

pub(super) use super::kernel::{CACHE_LINE, Matrix, SATURATED, STRIP};
