//! Counting one unit against some of its pivots: list, slice, count each colour, multiply.

use fearless_simd::dispatch;

use super::join::{Keys, Part};
use crate::bits;
use crate::board::{ByColour, Colour, Parity};
use crate::cancel::{Cancel, Stoppable};
use crate::checkerboard::colour::{Executor, Lanes, Lattice, List, Matrix, Tally, Tree};
use crate::plan::checkerboard_1::{Set, Tile, admitted};
use crate::run::PerWorker;
use crate::simd::Vectors;

pub(super) struct Lattices {
    pub even_rows: ByColour<Lattice>,
    pub odd_rows: ByColour<Lattice>,
}

impl Lattices {
    pub fn new(allowed: &[u32]) -> Self {
        let on = |rows: Parity| ByColour {
            black: Lattice::new(allowed, rows, rows),
            white: Lattice::new(allowed, rows, rows.other()),
        };
        Self { even_rows: on(Parity::Even), odd_rows: on(Parity::Odd) }
    }
}

/// What every step needs.
pub(super) struct Context<'a> {
    pub lattices: &'a Lattices,
    pub executor: Executor<'a>,
    matrices: PerWorker<ByColour<Matrix>>,
}

impl<'a> Context<'a> {
    pub fn new(lattices: &'a Lattices, vectors: Vectors, cancel: &'a Cancel) -> Self {
        Self { lattices, executor: Executor::new(vectors, cancel), matrices: PerWorker::new() }
    }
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

    fn sliced_cells(&self, colour: Colour) -> &'a [Set] {
        self.streamed_cells(colour.other())
    }

    /// Slices the placements on the pivots' rows.
    pub fn grow(&self, Context { lattices, executor, .. }: &Context) -> Stoppable<ByColour<Tree>> {
        ByColour::try_from_fn(|colour| {
            let cells = self.sliced_cells(colour);
            let tally = self.tallies[colour];
            let list = |(index, pivot): (usize, &Set)| {
                let columns = admitted(cells, pivot).iter().map(|set| set.of(colour));
                let lattice = &lattices.odd_rows[colour];
                Ok((
                    executor.list(lattice, pivot.of(colour), columns, tally.slices())?,
                    index * cells.len(),
                ))
            };
            let lists: Vec<_> =
                self.pivots.iter().enumerate().map(list).collect::<Stoppable<_>>()?;
            let needed = lists.iter().map(|(list, _)| Lanes::needed(list, tally)).sum();
            let mut lanes = Lanes::with_capacity(needed, tally);
            lanes.extend(executor, lists)?;
            Tree::grow(executor, lanes)
        })
    }

    /// Lists the placements on one set of even rows, for every band of the tile.
    pub fn list(&self, context: &Context, even_rows: &Set) -> Stoppable<ByColour<List>> {
        ByColour::try_from_fn(|colour| {
            let lattice = &context.lattices.even_rows[colour];
            let columns = self.tile.streamed_cells(colour).iter().map(|set| set.of(colour));
            context.executor.list(
                lattice,
                even_rows.of(colour),
                columns,
                self.tallies[colour].streams(bits::len(even_rows.of(colour))),
            )
        })
    }

    /// The sum of weight × black × white over the keys of the band and one set of even rows.
    pub fn count(
        &self,
        context: &Context,
        trees: &ByColour<Tree>,
        even_rows: &Set,
        lists: &ByColour<List>,
    ) -> Stoppable<u128> {
        if even_rows.rank > self.highest().rank {
            return Ok(0);
        }
        context.matrices.with(|matrices| {
            for colour in [Colour::Black, Colour::White] {
                let cells = self.streamed_cells(colour).len();
                let matrix = &mut matrices[colour];
                matrix.reset(self.pivots.len() * self.sliced_cells(colour).len(), cells);
                context.executor.count(&trees[colour], (&lists[colour], cells), matrix)?;
            }
            let join = |(index, pivot): (usize, &Set)| {
                let parts = ByColour::from_fn(|colour| {
                    Part::new(&matrices[colour], index * self.sliced_cells(colour).len())
                });
                let keys = Keys::new(context, self.tile, pivot, even_rows);
                dispatch!(context.executor.vectors.level, simd => keys.join(simd, parts))
            };
            self.pivots.iter().enumerate().map(join).sum()
        })
    }
}
