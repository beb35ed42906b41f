//! Counting one unit against some of its pivots: list, slice, count each colour, multiply.

use super::join::{Keys, Part};
use super::lattices::Lattices;
use crate::board::{ByColour, Colour};
use crate::cancel::Stoppable;
use crate::checkerboard::colour::{Chunk, Executor, Grid, List, Matrix, Pass, Tally, Tree};
use crate::plan::Subtotal;
use crate::plan::checkerboard_1::{Set, Tile, admitted};
use crate::run::PerWorker;

/// What every step needs.
pub(super) struct Context<'a> {
    pub lattices: Lattices,
    pub executor: Executor<'a>,
    pub matrices: PerWorker<ByColour<Matrix>>,
}

/// Some of a tile's pivots, which are sliced together: the larger a tree, the more its blocks have
/// in common.
#[derive(Clone, Copy)]
pub(super) struct Band<'a> {
    pub tile: &'a Tile<'a>,
    pub pivots: &'a [Set],
    pub tallies: ByColour<Tally>,
}

impl<'a> Band<'a> {
    fn highest(&self) -> &'a Set {
        self.pivots.last().expect("a band has pivots")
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

    /// Slices the placements on the pivots' rows.
    pub fn slice(&self, context: &Context) -> Stoppable<ByColour<Tree>> {
        ByColour::try_from_fn(|colour| {
            if context.lattices.by_column {
                return self.slice_split(context, colour);
            }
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

    /// Lists the placements on one set of even rows, for every band of the tile.
    pub fn list(&self, context: &Context, even_rows: &Set) -> Stoppable<ByColour<List>> {
        ByColour::try_from_fn(|colour| {
            let cells = self.tile.streamed_cells(colour);
            let grid = context.lattices.streamed(colour, &[*even_rows], cells);
            let chunk = Chunk { row: 0, columns: 0..cells.len() };
            context.executor.list(&grid, &chunk)
        })
    }

    /// The sum of weight × black × white over the keys of the band and one set of even rows.
    pub fn count(
        &self,
        context: &Context,
        trees: &ByColour<Tree>,
        even_rows: &Set,
        lists: &ByColour<List>,
    ) -> Stoppable<Subtotal> {
        if even_rows.rank > self.highest().rank {
            return Ok(Subtotal::default());
        }
        self.with_matrices(context, trees, lists, |matrices| {
            if context.lattices.by_column {
                return self.join_split(context, even_rows, matrices);
            }
            let keys = self.keys(context, even_rows, matrices);
            let sums = keys.map(|(keys, parts)| keys.join(&context.executor, parts));
            sums.sum::<Stoppable<u128>>().map(Subtotal::from)
        })
    }

    /// Counts each colour's halves for every key of the band and one set of even rows, and lends
    /// those counts to `work`.
    pub fn with_matrices<R>(
        &self,
        context: &Context,
        trees: &ByColour<Tree>,
        lists: &ByColour<List>,
        work: impl FnOnce(&ByColour<Matrix>) -> Stoppable<R>,
    ) -> Stoppable<R> {
        let Context { lattices, executor, matrices } = context;
        matrices.with(|matrices| {
            for colour in [Colour::Black, Colour::White] {
                let (tree, list) = (&trees[colour], &lists[colour]);
                let cells = self.streamed_cells(colour).len();
                let matrix = &mut matrices[colour];
                let rows = match lattices.by_column {
                    true => self.split_rows(context, colour),
                    false => self.pivots.len() * self.sliced_cells(colour).len(),
                };
                matrix.reset(rows, cells);
                executor.count(&Pass { tree, blocks: 0..tree.len, list, cells }, matrix)?;
            }
            work(matrices)
        })
    }

    /// Each pivot's keys, with their part of the matrices.
    pub fn keys<'k>(
        &'k self,
        context: &'k Context,
        even_rows: &'k Set,
        matrices: &'k ByColour<Matrix>,
    ) -> impl Iterator<Item = (Keys<'k>, ByColour<Part<'k>>)> {
        self.pivots.iter().enumerate().map(move |(index, pivot)| {
            let part =
                |colour| Part::new(&matrices[colour], index * self.sliced_cells(colour).len());
            (Keys::new(&context.lattices, self.tile, pivot, even_rows), ByColour::from_fn(part))
        })
    }
}
