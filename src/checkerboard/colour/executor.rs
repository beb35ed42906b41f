//! The three steps of counting a colour, as the drivers call them: make a list, store lists in a
//! tree, and stream a list past a tree.
//!
//! Each step needs large buffers, and allocating them every time would take longer than a short
//! step does. So the executor keeps a set for each worker, its *scratch* memory.

use std::ops::Range;

use fearless_simd::dispatch;

use super::descent::{Descent, MOST_FORKS};
use super::grid::{Chunk, Grid};
use super::lanes::Lanes;
use super::list::{List, Lister, Words};
use super::spares::Spares;
use super::tally::Tally;
use super::tree::Tree;
use crate::cancel::Stoppable;
use crate::checkerboard::kernel::{
    Deep, DeepScratch, Dense, Matrix, Sieve, Sifted, SlotSums, Stream, Tables, Tallier,
};
use crate::run::{Crew, PerWorker};
use crate::simd::Vectors;

/// Carries out the steps on one kernel, with one crew of workers.
pub struct Executor<'a> {
    pub vectors: Vectors,
    pub crew: Crew<'a>,
    pub spares: Spares,
    scratch: PerWorker<Scratch>,
}

/// Some blocks of a tree, and the cells of a list that are streamed past them.
pub struct Pass<'a> {
    pub tree: &'a Tree,
    pub blocks: Range<usize>,
    pub list: &'a List,
    /// How many of the list's cells, from the first.
    pub cells: usize,
}

/// One worker's buffers.
#[derive(Default)]
struct Scratch {
    lister: Lister,
    sifting: Sifting,
    dense: Box<SlotSums>,
    deep: Box<DeepScratch>,
}

/// What a descent works in.
struct Sifting {
    tables: Box<Tables>,
    offsets: Vec<u64>,
    narrow: [Sifted<u32>; MOST_FORKS],
    wide: [Sifted<u64>; MOST_FORKS],
}

impl Default for Sifting {
    fn default() -> Self {
        Self {
            tables: bytemuck::zeroed_box(),
            offsets: Vec::new(),
            narrow: Default::default(),
            wide: Default::default(),
        }
    }
}

impl<'a> Executor<'a> {
    pub fn new(vectors: Vectors, crew: Crew<'a>) -> Self {
        Self { vectors, crew, spares: Spares::default(), scratch: PerWorker::new() }
    }

    /// Gives its memory back to the system, on all workers.
    pub fn release(self) -> Stoppable<()> {
        self.crew.discard(self.scratch.into_all())?;
        self.crew.discard(self.spares.take_idle())
    }

    pub fn list(&self, grid: &Grid, chunk: &Chunk) -> Stoppable<List> {
        self.scratch
            .with(|scratch| scratch.lister.list(self.vectors, self.crew.cancel, grid, chunk))
    }

    /// Slices some chunks of a grid into one tree. Its cells keep the grid's numbers.
    pub fn slice(
        &self,
        grid: &Grid,
        chunks: Vec<Chunk>,
        tally: Tally,
        streamed: &Grid,
    ) -> Stoppable<Tree> {
        let lists = self.crew.each(chunks, |chunk| self.list(grid, &chunk))?;
        self.grow(lists, tally, streamed)
    }

    /// Slices lists into one tree.
    pub fn grow(&self, lists: Vec<List>, tally: Tally, streamed: &Grid) -> Stoppable<Tree> {
        // Such trees are grown many at a time, so each can expect about one worker.
        let workers = 1;
        let needed = lists.iter().map(|list| Lanes::needed(list, tally)).sum();
        let mut lanes = Lanes::new(needed, tally, &self.spares);
        lanes.extend(&self.crew, lists, 0)?;
        Tree::grow(self.vectors, &self.crew, lanes, streamed, workers)
    }

    /// Adds the pairs that fit to `matrix`, which has a row for each cell of the tree.
    pub fn count(&self, pass: &Pass, matrix: &mut Matrix) -> Stoppable<()> {
        self.scratch.with(|Scratch { sifting, dense, deep, .. }| match pass.tree.tally {
            Tally::Dense => self.descend(pass, Dense { matrix, sums: dense }, sifting),
            Tally::Deep(digits) => self.descend(pass, Deep::new(matrix, deep, digits), sifting),
        })
    }

    fn descend(&self, pass: &Pass, tallier: impl Tallier, sifting: &mut Sifting) -> Stoppable<()> {
        let Pass { tree, blocks, list: List { squares, words, starts, .. }, cells } = pass;
        let Sifting { tables, offsets, narrow, wide } = sifting;
        let (starts, pairs, open) = (&starts[..=*cells], squares.pairs(), &squares.all_open());
        let sieves = &Sieve::all(squares);
        let (vectors, cancel) = (self.vectors, self.crew.cancel);
        let (wanted, unused_planes) = (blocks.clone(), squares.unused_planes());
        dispatch!(vectors.level, simd => {
            let mut descent = Descent { simd, tree, squares, unused_planes, sieves, tables, offsets, tallier, wanted, cancel };
            let outcome = match words {
                Words::Narrow(words) => descent.descend(&tree.forks, 0..tree.len, Stream { words, starts, pairs }, open, narrow),
                Words::Wide(words) => descent.descend(&tree.forks, 0..tree.len, Stream { words, starts, pairs }, open, wide),
            };
            descent.tallier.finish(simd);
            outcome
        })
    }
}
