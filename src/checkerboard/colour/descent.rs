//! Taking a stream down a tree.
//!
//! At each fork, the stream loses its own takers of the diagonal before it meets the lanes that
//! take it. What reaches a block is all that need be tested against it.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::tree::{Node, Tree};
use crate::cancel::{Cancel, Stoppable};
use crate::checkerboard::kernel::{
    LANES, Open, Sieve, Sifted, Squares, Stream, Tables, Tallier, Upcoming,
};
use crate::simd::{prefetch, vectorized};

/// Each fork adds a diagonal that its lanes share, and a placement has at most this many.
pub(super) const MOST_FORKS: usize = 32;

pub(super) struct Descent<'a, S, T> {
    pub simd: S,
    pub tree: &'a Tree,
    pub squares: &'a Squares,
    pub sieves: &'a [Sieve; 64],
    pub tables: &'a mut Tables,
    pub tallier: T,
    /// The blocks to visit.
    pub wanted: Range<usize>,
    pub cancel: &'a Cancel,
}

impl<S: Simd, T: Tallier> Descent<'_, S, T> {
    /// The stream keeps to `open` squares. `room` has a place for it at each depth below.
    pub fn descend(
        &mut self,
        mut node: &Node,
        stream: Stream<T::Word>,
        open: &Open,
        room: &mut [Sifted<T::Word>],
    ) -> Stoppable<()> {
        if stream.len() == 0 {
            return Ok(());
        }
        let simd = self.simd;
        let leaf = loop {
            match node {
                Node::Leaf(blocks) => break blocks.clone(),
                Node::Fork { diagonal, middle, sides } => {
                    let [takers, others] = &**sides;
                    if self.wanted.start < *middle {
                        let (here, deeper) = room.split_first_mut().expect("the tree is no deeper");
                        let sieve = &self.sieves[*diagonal];
                        let sifted = vectorized!(simd, sieve.sift(simd, stream, here));
                        self.descend(takers, sifted, &sieve.narrow(open), deeper)?;
                    }
                    if self.wanted.end <= *middle {
                        return Ok(());
                    }
                    node = others;
                }
            }
        };
        let blocks = self.tree.blocks();
        for block in leaf.start.max(self.wanted.start)..leaf.end.min(self.wanted.end) {
            self.cancel.check()?;
            vectorized!(simd, self.tables.fill(simd, &blocks[block], self.squares, open));
            let next = Upcoming(blocks.get(block + 1).map_or(&[], |next| next));
            let later = self.tree.cells_from(block + 1).iter().take(LANES / T::SLOT);
            vectorized!(simd, later.step_by(32).for_each(|line| prefetch(simd, line)));
            self.tallier.add(simd, self.tables, self.tree.cells_from(block), stream, next);
        }
        Ok(())
    }
}
