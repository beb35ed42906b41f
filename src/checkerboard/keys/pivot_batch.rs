//! The steps of counting one unit against a batch of its tile's pivots: store the pivots'
//! placements in trees, list the unit's own, and fill a matrix for each colour.
//!
//! All 16 pivots of a tile would make the largest trees, which spare the most tests. But their
//! matrices may not fit in the cache, or their trees in the memory budget. So the tactics say how
//! many pivots go in one batch.

use super::join::{Keys, MatrixRows};
use super::lattices::Lattices;
use crate::board::{ByColour, Colour};
use crate::cancel::Stoppable;
use crate::checkerboard::colour::{Chunk, Executor, Grid, List, Matrix, Pass, Tally, Tree};
use crate::plan::checkerboard_1::{Set, Tile, admitted};
use crate::run::PerWorker;

/// What all the steps of one run share.
pub(super) struct Context<'a> {
    pub lattices: Lattices,
    pub executor: Executor<'a>,
    pub matrices: PerWorker<ByColour<Matrix>>,
}

/// Some of a tile's pivots, whose placements are stored in one tree for each colour.
#[derive(Clone, Copy)]
pub(super) struct PivotBatch<'a> {
    pub tile: &'a Tile<'a>,
    pub pivots: &'a [Set],
    pub tallies: ByColour<Tally>,
}

impl<'a> PivotBatch<'a> {
    pub fn highest(&self) -> &'a Set {
        self.pivots.last().expect("a batch has pivots")
    }

    /// The column sets that a colour streams, which are those that the other slices.
    fn streamed_cells(&self, colour: Colour) -> &'a [Set] {
        admitted(self.tile.streamed_cells(colour), self.highest())
    }

    pub fn sliced_cells(&self, colour: Colour) -> &'a [Set] {
        self.streamed_cells(colour.other())
    }

    /// Every cell that will be streamed past a colour's tree.
    pub fn streamed(&self, context: &Context, colour: Colour) -> Grid {
        let even_rows = admitted(&self.tile.class.even_rows, self.highest());
        context.lattices.streamed(colour, even_rows, self.streamed_cells(colour))
    }

    /// Stores the placements on the pivots' rows in a tree for each colour, with every cell whole.
    pub fn slice_whole(&self, context: &Context) -> Stoppable<ByColour<Tree>> {
        ByColour::try_from_fn(|colour| {
            let cells = self.sliced_cells(colour);
            let grid = context.lattices.sliced(colour, self.pivots, cells);
            let chunk = |(row, pivot)| Chunk { row, columns: 0..admitted(cells, pivot).len() };
            let chunks = self.pivots.iter().enumerate().map(chunk).collect();
            context.executor.slice(
                &grid,
                chunks,
                self.tallies[colour],
                &self.streamed(context, colour),
            )
        })
    }

    /// Lists the placements on one set of even rows. The lists serve every batch of the tile.
    pub fn list(&self, context: &Context, even_rows: &Set) -> Stoppable<ByColour<List>> {
        ByColour::try_from_fn(|colour| {
            let cells = self.tile.streamed_cells(colour);
            let grid = context.lattices.streamed(colour, &[*even_rows], cells);
            let chunk = Chunk { row: 0, columns: 0..cells.len() };
            context.executor.list(&grid, &chunk)
        })
    }

    /// Counts each colour's halves for every key of the batch of pivots and one set of even rows,
    /// and lends those counts to `work`.
    pub fn with_matrices<R>(
        &self,
        Context { executor, matrices, .. }: &Context,
        rows: ByColour<usize>,
        trees: &ByColour<Tree>,
        lists: &ByColour<List>,
        work: impl FnOnce(&ByColour<Matrix>) -> Stoppable<R>,
    ) -> Stoppable<R> {
        matrices.with(|matrices| {
            for colour in [Colour::Black, Colour::White] {
                let (tree, list) = (&trees[colour], &lists[colour]);
                let cells = self.streamed_cells(colour).len();
                let matrix = &mut matrices[colour];
                matrix.reset(rows[colour], cells);
                executor.count(&Pass { tree, blocks: 0..tree.len, list, cells }, matrix)?;
            }
            work(matrices)
        })
    }

    /// The rows of each colour's matrix, if every cell is whole.
    pub fn whole_rows(&self) -> ByColour<usize> {
        ByColour::from_fn(|colour| self.pivots.len() * self.sliced_cells(colour).len())
    }

    /// Each pivot's keys, with their part of the matrices.
    pub fn keys<'k>(
        &'k self,
        context: &'k Context,
        even_rows: &'k Set,
        matrices: &'k ByColour<Matrix>,
    ) -> impl Iterator<Item = (Keys<'k>, ByColour<MatrixRows<'k>>)> {
        self.pivots.iter().enumerate().map(move |(index, pivot)| {
            let part = |colour| {
                MatrixRows::new(&matrices[colour], index * self.sliced_cells(colour).len())
            };
            (Keys::new(&context.lattices, self.tile, pivot, even_rows), ByColour::from_fn(part))
        })
    }
}
