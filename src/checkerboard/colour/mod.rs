//! The executor that both plans share: it counts one colour.
//!
//! A colour is two lattices. The placements of some cells of one are *sliced* into a [`Tree`].
//! Those of the other are *streamed* past it, a [`List`] at a time, and the pairs that share no
//! diagonal fill a [`Matrix`]: one count for each sliced cell and each streamed cell.

mod cost;
mod descent;
mod grid;
mod lanes;
mod lattice;
mod list;
mod partition;
pub(super) mod plain;
mod tree;

#[cfg(test)]
mod tests;

use std::ops::Range;

pub(super) use cost::{Cells, Extent, Pairing};
use descent::{Descent, MOST_FORKS};
use fearless_simd::dispatch;
pub(super) use grid::{Chunk, Forest, Grid, Limits};
pub(super) use lanes::Lanes;
pub(super) use lattice::{Cell, Lattice};
pub(super) use list::{List, Order};
use list::{Lister, Words};
use rayon::prelude::*;
pub(super) use tree::Tree;

use super::kernel::{
    Deep, Dense, Hits, MOST_DEEP_QUEENS, Sieve, Sifted, Sparse, Stream, Tables, Tallier,
};
pub(super) use super::kernel::{Matrix, Pages, SATURATED, STRIP};
use crate::cancel::{Cancel, Stoppable};
use crate::run::PerWorker;
use crate::simd::Vectors;

/// The three ways to add up the pairs that fit. Each suits other cells; none changes a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tally {
    Dense,
    Deep,
    Sparse,
}

impl Tally {
    pub const ALL: [Self; 3] = [Self::Dense, Self::Deep, Self::Sparse];

    /// Whether its words hold the placements of both lattices.
    pub fn suits(self, sliced_queens: usize, streamed_queens: usize) -> bool {
        match self {
            Self::Dense => sliced_queens.max(streamed_queens) <= List::MOST_NARROW_QUEENS,
            Self::Deep => streamed_queens <= MOST_DEEP_QUEENS,
            Self::Sparse => true,
        }
    }

    /// How its streamed lists of so many queens must be.
    pub fn streams(self, queens: usize) -> Order {
        let is_narrow = self != Self::Sparse && queens <= List::MOST_NARROW_QUEENS;
        if is_narrow { Order::Narrow } else { Order::Wide }
    }

    /// How the lists for its trees must be.
    pub fn slices(self) -> Order {
        if self == Self::Dense { Order::Narrow } else { Order::Any }
    }

    fn slot(self) -> usize {
        match self {
            Self::Dense => Dense::SLOT,
            Self::Deep => Deep::<u32>::SLOT,
            Self::Sparse => Sparse::SLOT,
        }
    }
}

pub(super) struct Executor<'a> {
    pub vectors: Vectors,
    pub cancel: &'a Cancel,
    help: Help,
    scratch: PerWorker<Scratch>,
    matrices: PerWorker<Matrix>,
}

/// Who helps with an executor's tasks.
#[derive(Clone, Copy)]
enum Help {
    Nobody,
    Pool,
    /// So many workers, whose tasks are only traced.
    #[cfg(test)]
    Simulated(usize),
}

/// One worker's.
struct Scratch {
    lister: Lister,
    tables: Box<Tables>,
    narrow: [Sifted<u32>; MOST_FORKS],
    wide: [Sifted<u64>; MOST_FORKS],
    hits: Box<Hits>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            lister: Lister::default(),
            tables: bytemuck::zeroed_box(),
            narrow: Default::default(),
            wide: Default::default(),
            hits: Box::default(),
        }
    }
}

impl<'a> Executor<'a> {
    /// An executor whose every call stays on the caller's thread.
    pub fn new(vectors: Vectors, cancel: &'a Cancel) -> Self {
        Self {
            vectors,
            cancel,
            help: Help::Nobody,
            scratch: PerWorker::new(),
            matrices: PerWorker::new(),
        }
    }

    /// One that lets idle workers of the current pool help.
    pub fn sharing(self) -> Self {
        Self { help: Help::Pool, ..self }
    }

    #[cfg(test)]
    pub fn simulating(self, workers: usize) -> Self {
        Self { help: Help::Simulated(workers), ..self }
    }

    pub fn workers(&self) -> usize {
        match self.help {
            Help::Nobody => 1,
            Help::Pool => rayon::current_num_threads(),
            #[cfg(test)]
            Help::Simulated(workers) => workers,
        }
    }

    /// Does independent tasks.
    pub fn each<T: Send, R: Send>(
        &self,
        tasks: Vec<T>,
        work: impl Fn(T) -> Stoppable<R> + Sync,
    ) -> Stoppable<Vec<R>> {
        let work = |task| self.cancel.check().and_then(|()| work(task));
        match self.help {
            Help::Nobody => tasks.into_iter().map(work).collect(),
            Help::Pool => tasks.into_par_iter().with_max_len(1).map(work).collect(),
            #[cfg(test)]
            Help::Simulated(_) => crate::testing::schedule::fork(tasks, work).into_iter().collect(),
        }
    }

    /// Lists the placements on one set of rows, with a cell for each set of columns.
    pub fn list(
        &self,
        lattice: &Lattice,
        rows: u32,
        column_sets: impl Iterator<Item = u32>,
        order: Order,
    ) -> Stoppable<List> {
        self.scratch.with(|scratch| scratch.lister.list(self, (lattice, rows), column_sets, order))
    }

    /// Adds to `matrix` the pairs between the tree and the list's first `cells`.
    pub fn count(&self, tree: &Tree, list: (&List, usize), matrix: &mut Matrix) -> Stoppable<()> {
        self.count_blocks((tree, 0..tree.len), list, matrix)
    }

    fn count_blocks(
        &self,
        blocks: (&Tree, Range<usize>),
        (list, cells): (&List, usize),
        matrix: &mut Matrix,
    ) -> Stoppable<()> {
        let starts = &list.starts[..=cells];
        let pairs = list.squares.pairs();
        self.scratch.with(|Scratch { tables, narrow, wide, hits, .. }| {
            match (blocks.0.tally, &list.words) {
                (Tally::Dense, Words::Narrow(words)) => {
                    let stream = Stream { words, starts, pairs };
                    self.descend(blocks, (list, stream), tables, Dense(matrix), narrow)
                }
                (Tally::Deep, Words::Narrow(words)) => {
                    let stream = Stream { words, starts, pairs };
                    self.descend(blocks, (list, stream), tables, Deep::new(matrix), narrow)
                }
                (Tally::Deep, Words::Wide(words)) => {
                    let stream = Stream { words, starts, pairs };
                    self.descend(blocks, (list, stream), tables, Deep::new(matrix), wide)
                }
                (Tally::Sparse, Words::Wide(words)) => {
                    let stream = Stream { words, starts: &[0, starts[cells]], pairs };
                    self.descend(blocks, (list, stream), tables, Sparse { matrix, hits }, wide)
                }
                _ => unreachable!("a list is made for a tally that can stream it"),
            }
        })
    }

    fn descend<T: Tallier>(
        &self,
        (tree, wanted): (&Tree, Range<usize>),
        (List { squares, .. }, stream): (&List, Stream<T::Word>),
        tables: &mut Tables,
        tallier: T,
        room: &mut [Sifted<T::Word>],
    ) -> Stoppable<()> {
        let sieves = &Sieve::all(squares);
        let cancel = self.cancel;
        dispatch!(self.vectors.level, simd => {
            let mut descent = Descent { simd, tree, squares, sieves, tables, tallier, wanted, cancel };
            descent.descend(&tree.root, stream, &squares.all_open(), room)
        })
    }
}
