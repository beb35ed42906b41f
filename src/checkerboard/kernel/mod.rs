//! The vector code: testing a stream against a block, and tallying the pairs that fit.

mod block;
mod deep;
mod dense;
mod matrix;
mod pages;
mod sift;
mod sparse;
mod stream;

pub(super) use block::{Block, LANES, Tables, Upcoming, VACANT, slice};
pub(super) use deep::{Deep, MOST_DEEP_QUEENS};
pub(super) use dense::Dense;
use fearless_simd::prelude::*;
pub(super) use matrix::{Matrix, SATURATED, STRIP};
pub(super) use pages::Pages;
pub(super) use sift::{Sieve, Sifted};
pub(super) use sparse::{Hits, Sparse};
pub(super) use stream::{Open, SLACK, Squares, Stream, Word};

/// A way to add the pairs that fit to a [`Matrix`].
pub(super) trait Tallier {
    /// What holds a streamed placement.
    type Word: Word;

    /// How many neighbouring lanes must be of one cell.
    const SLOT: usize;

    /// Adds the pairs between `stream` and the block in `tables`, whose slots are of `cells`.
    fn add<S: Simd>(
        &mut self,
        simd: S,
        tables: &Tables,
        cells: &[u16],
        stream: Stream<Self::Word>,
        next: Upcoming,
    );
}
