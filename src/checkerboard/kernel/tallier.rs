//! What the two tallies have in common.
//!
//! A *tally* is a way to add up hits, which are the pairs of placements that share no diagonal. The
//! code that walks down a tree is written once, and hands each block to a tally through this trait.

use fearless_simd::prelude::*;

use super::block::Upcoming;
use super::stream::{Lookups, Stream};
use super::tables::Tables;

/// A way to add the pairs that fit to a matrix.
pub trait Tallier: Sized {
    /// The size of a slot: this many neighbouring lanes must hold placements of the same cell.
    const SLOT: usize;

    /// How many blocks it can take at once: one or two.
    fn abreast<S: Simd>(_: S) -> usize {
        1
    }

    /// Tests `stream` against the blocks that `tables` was filled for, and adds the hits to the
    /// matrix. `cells` says which cell each slot of those blocks belongs to.
    fn add<S: Simd, P: Lookups>(
        &mut self,
        simd: S,
        tables: &Tables,
        cells: &[u16],
        stream: Stream<P>,
        next: &mut Upcoming,
    );

    /// Completes the matrix, after the last block.
    fn finish<S: Simd>(self, _: S) {}
}
