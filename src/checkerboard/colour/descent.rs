//! Taking a stream down a tree.
//!
//! Every lane below a fork takes the fork's diagonal. So on the way into a fork, the stream is
//! sifted: it loses the placements that take that diagonal too. Only what is left when it reaches a
//! block has to be tested against that block.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::growth::Fork;
use super::tree::Tree;
use crate::cancel::{Cancel, Stoppable};
use crate::checkerboard::kernel::{
    Open, Sieve, Sifted, Squares, Stream, Tables, Tallier, Upcoming, Word, lookups,
};
use crate::run::parts;
use crate::simd::prefetch;

/// The greatest depth of a tree. Each fork adds a diagonal that all its lanes take, and a placement
/// of 16 queens takes 32.
pub(super) const MOST_FORKS: usize = 32;

/// A stream that would take more bytes than this once it is prepared for testing goes through in
/// parts. That bounds a worker's memory.
const MOST_LOOKUP_BYTES: usize = 1 << 19;

/// What stays the same while one stream goes down one tree.
pub(super) struct Descent<'a, S, T> {
    pub simd: S,
    pub tree: &'a Tree,
    pub squares: &'a Squares,
    /// How many planes at the end of each block this stream never needs, so that they need not be
    /// fetched.
    pub unused_planes: usize,
    pub sieves: &'a [Sieve; 64],
    pub tables: &'a mut Tables,
    /// Room for the stream that reaches some blocks, once it is prepared for testing.
    pub offsets: &'a mut Vec<u64>,
    pub tallier: T,
    /// The blocks to visit.
    pub wanted: Range<usize>,
    pub cancel: &'a Cancel,
}

impl<S: Simd, T: Tallier> Descent<'_, S, T> {
    /// Takes a stream through some `blocks` and the `forks` that divide them. Its queens stand only
    /// on `open` squares. `room` has space for one sifted stream at each depth below.
    pub fn descend<W: Word>(
        &mut self,
        mut forks: &[Fork],
        mut blocks: Range<usize>,
        stream: Stream<W>,
        open: &Open,
        room: &mut [Sifted<W>],
    ) -> Stoppable<()> {
        if stream.len() == 0 {
            return Ok(());
        }
        blocks.end = blocks.end.min(self.wanted.end);
        while let Some((fork, rest)) = forks.split_first()
            && !blocks.is_empty()
        {
            let (inner, later) = rest.split_at(fork.forks as usize);
            let takers = blocks.start..blocks.start + fork.blocks as usize;
            (forks, blocks.start) = (later, takers.end);
            if self.wanted.start < takers.end {
                let (here, deeper) = room.split_first_mut().expect("the tree is no deeper");
                let sieve = &self.sieves[usize::from(fork.diagonal)];
                let sifted = sieve.sift(self.simd, stream, here);
                self.descend(inner, takers, sifted, &sieve.narrow(open), deeper)?;
            }
        }
        blocks.start = blocks.start.max(self.wanted.start);
        if stream.len() * size_of::<W::Lookups>() <= MOST_LOOKUP_BYTES {
            return self.visit(blocks, stream, open);
        }
        parts(0..stream.len(), MOST_LOOKUP_BYTES / size_of::<W::Lookups>()).try_for_each(|piece| {
            let within = |&start: &u32| {
                ((start as usize).clamp(piece.start, piece.end) - piece.start) as u32
            };
            let starts = &stream.starts.iter().map(within).collect::<Vec<_>>();
            self.visit(
                blocks.clone(),
                Stream { words: &stream.words[piece.start..], starts, ..stream },
                open,
            )
        })
    }

    /// Tests the stream against blocks that no further fork divides, and tallies the hits.
    fn visit<W: Word>(
        &mut self,
        blocks: Range<usize>,
        stream: Stream<W>,
        open: &Open,
    ) -> Stoppable<()> {
        if blocks.is_empty() {
            return Ok(());
        }
        let Self { simd, tree, .. } = *self;
        let stream = lookups(simd, stream, self.offsets);
        for first in blocks.clone().step_by(T::abreast(simd)) {
            self.cancel.check()?;
            let these = first..blocks.end.min(first + T::abreast(simd));
            let later = these.end..tree.len.min(these.end + T::abreast(simd));
            let ((these, their_cells), (later, later_cells)) =
                (tree.blocks(these), tree.blocks(later));
            let planes = later.as_flattened();
            let next = &mut Upcoming(&planes[..planes.len().saturating_sub(self.unused_planes)]);
            self.tables.fill(simd, these, self.squares, open, next);
            later_cells.iter().step_by(32).for_each(|cache_line| prefetch(simd, cache_line));
            self.tallier.add(simd, self.tables, their_cells, stream, next);
            next.0.iter().for_each(|plane| prefetch(simd, plane));
        }
        Ok(())
    }
}
