//! Counting every cell of one grid against every cell of another, in bounded memory.

use std::collections::VecDeque;
use std::ops::Range;

use super::{Cell, Executor, Lanes, Lattice, List, Matrix, Order, Tally, Tree};
use crate::bits;
use crate::cancel::Stoppable;
use crate::checkerboard::kernel::LANES;

/// The lists that each worker makes before they are added to a tree.
const WAITING: usize = 4;

/// The cells of a lattice that pair any of some sets of rows with any of some sets of columns.
/// They are numbered row by row.
#[derive(Clone, Copy)]
pub struct Grid<'a> {
    pub lattice: &'a Lattice,
    pub rows: &'a [u32],
    pub columns: &'a [u32],
}

/// Neighbouring cells with one set of rows, which make one list.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub row: usize,
    pub columns: Range<usize>,
}

/// How to count two grids.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub tally: Tally,
    pub lanes_in_tree: usize,
    pub cells_in_tree: usize,
    /// The cells in one list, of the sliced grid and of the streamed one.
    pub sliced_chunk: usize,
    pub streamed_chunk: usize,
}

impl Limits {
    /// What a worker takes for each placement of a sliced chunk.
    pub const BYTES_PER_WAITING: f64 = 8.0 * WAITING as f64;

    /// Each part of a tree has a matrix to clear and to read, which only long cells repay.
    pub fn most_parts(lanes_per_cell: usize) -> usize {
        (lanes_per_cell / 128).max(1)
    }
}

impl<'a> Grid<'a> {
    pub fn cells(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    pub fn cell(&self, row: usize, column: usize) -> Cell<'a> {
        self.lattice.cell(self.rows[row], self.columns[column])
    }

    pub fn chunks(&self, length: usize) -> Vec<Chunk> {
        let width = self.columns.len();
        let in_row = |row| {
            let starts = (0..width).step_by(length);
            starts.map(move |start| Chunk { row, columns: start..width.min(start + length) })
        };
        (0..self.rows.len()).flat_map(in_row).collect()
    }

    fn list(&self, executor: &Executor, chunk: &Chunk, order: Order) -> Stoppable<List> {
        let columns = self.columns[chunk.columns.clone()].iter().copied();
        executor.list(self.lattice, self.rows[chunk.row], columns, order)
    }

    /// Streams a chunk past a tree of so many cells, in some parts that workers can share. The
    /// counts are the sum of the matrices that `read` is shown.
    pub fn stream(
        &self,
        executor: &Executor,
        chunk: &Chunk,
        (tree, cells): (&Tree, usize),
        parts: usize,
        read: impl Fn(&Matrix) -> Stoppable<()> + Sync,
    ) -> Stoppable<()> {
        let list =
            self.list(executor, chunk, tree.tally.streams(bits::len(self.rows[chunk.row])))?;
        let parts = parts.min(Limits::most_parts(tree.len * LANES / cells));
        let blocks = |part: usize| part * tree.len / parts..(part + 1) * tree.len / parts;
        executor.each((0..parts).map(blocks).collect(), |blocks| {
            executor.matrices.with(|matrix| {
                matrix.reset(cells, list.cells);
                executor.count_blocks((tree, blocks), (&list, list.cells), matrix)?;
                read(matrix)
            })
        })?;
        Ok(())
    }
}

/// Slices a grid into as few trees as the limits allow, one at a time, each about as large.
///
/// A list's length is known only once it is made, so the limits hold whatever the guesses were.
pub struct Forest<'a> {
    grid: Grid<'a>,
    limits: Limits,
    unlisted: VecDeque<Chunk>,
    /// Lists that wait for a tree.
    listed: VecDeque<List>,
    /// The cells in the trees so far, and their lanes.
    cells: usize,
    lanes: usize,
}

impl<'a> Forest<'a> {
    pub fn new(grid: Grid<'a>, limits: Limits) -> Self {
        let unlisted = grid.chunks(limits.sliced_chunk.min(limits.cells_in_tree)).into();
        Self { grid, limits, unlisted, listed: VecDeque::new(), cells: 0, lanes: 0 }
    }

    /// The next tree, and the grid's numbers for its cells. It takes the place of the `last`, which
    /// may be another grid's with the same limits.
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
            Some(tree) => tree.felled().renewed(room),
            None => Lanes::with_capacity(room, tally),
        };
        loop {
            let mut taken = Vec::new();
            while let Some(list) = self.listed.front()
                && let needed = Lanes::needed(list, tally)
                && needed <= room
                && self.is_wanted(first, list.cells)
            {
                let first_cell = self.cells - first;
                self.cells += list.cells;
                self.lanes += needed;
                room -= needed;
                taken.extend(self.listed.pop_front().map(|list| (list, first_cell)));
            }
            if taken.is_empty() {
                return Ok(Some((last.insert(Tree::grow(executor, lanes)?), first..self.cells)));
            }
            lanes.extend(executor, taken)?;
            self.list_some(executor)?;
        }
    }

    /// Whether the tree that starts at `first` should take more cells, to have its share.
    fn is_wanted(&self, first: usize, more: usize) -> bool {
        let Limits { lanes_in_tree, cells_in_tree, .. } = self.limits;
        let left = self.grid.cells() - first;
        let lanes_left = self.lanes * left / self.cells.max(1);
        let trees = lanes_left.div_ceil(lanes_in_tree).max(left.div_ceil(cells_in_tree));
        let taken = self.cells - first;
        taken * trees < left && taken + more <= Lanes::MOST_CELLS
    }

    fn list_some(&mut self, executor: &Executor) -> Stoppable<()> {
        if self.listed.is_empty() {
            let count = self.unlisted.len().min(WAITING * executor.workers());
            let chunks = self.unlisted.drain(..count).collect();
            let list = |chunk| self.grid.list(executor, &chunk, self.limits.tally.slices());
            self.listed = executor.each(chunks, list)?.into();
        }
        Ok(())
    }
}
