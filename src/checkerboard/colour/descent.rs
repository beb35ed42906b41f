//! Taking a stream down a tree.
//!
//! At each fork, the stream loses its own takers of the diagonal before it meets the lanes that
//! take it. What reaches a block is all that need be tested against it.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::growth::Fork;
use super::tree::Tree;
use crate::cancel::{Cancel, Stoppable};
use crate::checkerboard::kernel::{
    Open, Sieve, Sifted, Squares, Stream, Tables, Tallier, Upcoming, Word, probes,
};
use crate::run::parts;
use crate::simd::prefetch;

/// Each fork adds a diagonal that its lanes share, and a placement has at most this many.
pub(super) const MOST_FORKS: usize = 32;

/// A leaf takes a longer stream in pieces, which bounds a worker's memory.
const MOST_PROBE_BYTES: usize = 1 << 19;

pub(super) struct Descent<'a, S, T> {
    pub simd: S,
    pub tree: &'a Tree,
    pub squares: &'a Squares,
    /// Of each block, for these squares.
    pub unused_planes: usize,
    pub sieves: &'a [Sieve; 64],
    pub tables: &'a mut Tables,
    /// Room for a leaf's stream, made ready to test.
    pub offsets: &'a mut Vec<u64>,
    pub tallier: T,
    /// The blocks to visit.
    pub wanted: Range<usize>,
    pub cancel: &'a Cancel,
}

impl<S: Simd, T: Tallier> Descent<'_, S, T> {
    /// The stream keeps to `open` squares. `room` has a place for it at each depth below.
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
        if stream.len() * size_of::<W::Probe>() <= MOST_PROBE_BYTES {
            return self.visit(blocks, stream, open);
        }
        parts(0..stream.len(), MOST_PROBE_BYTES / size_of::<W::Probe>()).try_for_each(|piece| {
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
        let stream = probes(simd, stream, self.offsets);
        for first in blocks.clone().step_by(T::abreast(simd)) {
            self.cancel.check()?;
            let these = first..blocks.end.min(first + T::abreast(simd));
            let later = these.end..tree.len.min(these.end + T::abreast(simd));
            let ((these, their_cells), (later, later_cells)) =
                (tree.blocks(these), tree.blocks(later));
            let planes = later.as_flattened();
            let next = &mut Upcoming(&planes[..planes.len().saturating_sub(self.unused_planes)]);
            self.tables.fill(simd, these, self.squares, open, next);
            later_cells.iter().step_by(32).for_each(|line| prefetch(simd, line));
            self.tallier.add(simd, self.tables, their_cells, stream, next);
            next.0.iter().for_each(|plane| prefetch(simd, plane));
        }
        Ok(())
    }
}
