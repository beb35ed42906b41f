//! Storing a grid that is too large for one tree as a series of trees.
//!
//! A tree is limited by the memory budget, and by the size of the matrix that it fills. The trees
//! of a series are made one at a time, in the same memory. They are made about equally large, since
//! a small last tree would spare few tests.

use std::collections::VecDeque;
use std::ops::Range;

use super::executor::Executor;
use super::grid::{Chunk, Grid};
use super::lanes::Lanes;
use super::list::List;
use super::tally::Tally;
use super::tree::Tree;
use crate::cancel::Stoppable;

/// The sizes that trees and lists must keep to, and the tally to use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub tally: Tally,
    pub lanes_in_tree: usize,
    pub cells_in_tree: usize,
    /// The cells in one list, of the sliced grid and of the streamed one.
    pub sliced_chunk: usize,
    pub streamed_chunk: usize,
    /// How many workers each tree can expect, given the others that are in progress.
    pub workers: usize,
}

impl Limits {
    /// Into how many parts workers may cut a tree. Each part has a matrix of its own to clear and
    /// to read, which only long cells repay.
    pub fn most_parts(lanes_per_cell: usize) -> usize {
        (lanes_per_cell / 128).max(1)
    }
}

/// Makes as few trees from some cells of a grid as the limits allow.
///
/// It goes by the real length of each list, so the limits hold even if the estimates behind them
/// were wrong.
pub struct TreeSeries<'a> {
    grid: &'a Grid,
    streamed: &'a Grid,
    limits: Limits,
    unlisted: VecDeque<Chunk>,
    /// Lists that wait for a tree.
    listed: VecDeque<List>,
    /// The range of the grid's cells that this series covers.
    all: Range<usize>,
    /// The number of the first cell that is in no tree yet, and the lanes of those before it.
    cells: usize,
    lanes: usize,
}

impl<'a> TreeSeries<'a> {
    /// The lists that each worker makes before they are added to a tree. With fewer, the workers
    /// would wait for each other more often.
    pub const LISTS_PER_WORKER: usize = 4;

    pub fn new(grid: &'a Grid, all: Range<usize>, streamed: &'a Grid, limits: Limits) -> Self {
        let unlisted =
            grid.chunks_of(all.clone(), limits.sliced_chunk.min(limits.cells_in_tree)).into();
        Self {
            grid,
            streamed,
            limits,
            unlisted,
            listed: VecDeque::new(),
            cells: all.start,
            all,
            lanes: 0,
        }
    }

    /// The next tree, and the grid's numbers for its cells. It reuses the memory of the `last`,
    /// which may be another grid's with the same limits.
    pub fn next_tree<'t>(
        &mut self,
        executor: &Executor,
        last: &'t mut Option<Tree>,
    ) -> Stoppable<Option<(&'t Tree, Range<usize>)>> {
        let Limits { tally, lanes_in_tree, .. } = self.limits;
        let first = self.cells;
        self.list_some(executor)?;
        let Some(list) = self.listed.front() else { return Ok(None) };
        let mut room = lanes_in_tree.max(Lanes::needed(list, tally));
        let mut lanes = match last.take() {
            Some(tree) => tree.into_lanes().renewed(room, &executor.spares),
            None => Lanes::new(room, tally, &executor.spares),
        };
        loop {
            let mut taken = Vec::new();
            while let Some(list) = self.listed.front()
                && let needed = Lanes::needed(list, tally)
                && needed <= room
                && self.is_wanted(first, list.cells)
            {
                self.cells += list.cells;
                self.lanes += needed;
                room -= needed;
                taken.extend(self.listed.pop_front());
            }
            if taken.is_empty() {
                return Ok(Some((
                    last.insert(Tree::grow(
                        executor.vectors,
                        &executor.crew,
                        lanes,
                        self.streamed,
                        self.limits.workers,
                    )?),
                    first..self.cells,
                )));
            }
            lanes.extend(&executor.crew, taken, first)?;
            self.list_some(executor)?;
        }
    }

    /// Whether the tree that starts at `first` should take `more` cells, given that the
    /// trees are to be about equally large.
    fn is_wanted(&self, first: usize, more: usize) -> bool {
        let Limits { lanes_in_tree, cells_in_tree, .. } = self.limits;
        let left = self.all.end - first;
        let lanes_left = self.lanes * left / (self.cells - self.all.start).max(1);
        let trees = lanes_left.div_ceil(lanes_in_tree).max(left.div_ceil(cells_in_tree));
        let taken = self.cells - first;
        taken * trees < left && taken + more <= Lanes::MOST_CELLS
    }

    fn list_some(&mut self, executor: &Executor) -> Stoppable<()> {
        if self.listed.is_empty() {
            let count = self.unlisted.len().min(Self::LISTS_PER_WORKER * self.limits.workers);
            let chunks = self.unlisted.drain(..count).collect();
            let list = |chunk| executor.list(self.grid, &chunk);
            self.listed = executor.crew.each(chunks, list)?.into();
        }
        Ok(())
    }
}
