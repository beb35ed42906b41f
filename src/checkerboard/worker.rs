//! Counting one unit: list, slice, count each colour, multiply.
//!
//! The lists on the pivots' rows are sliced into blocks, once for a tile. The lists on the even
//! rows are streamed past them, once for each unit.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::class::{Lines, admitted};
use super::dense::{self, Dense};
use super::join::{Keys, Part};
use super::lanes::Lanes;
use super::lattice::{Both, Colour, Shade};
use super::matrix::{Matrix, Tally};
use super::placements::{Lister, Placements};
use super::sift::Sifter;
use super::sparse::{self, Hits, Sparse};
use super::tiling::Tile;
use super::tree::Tree;
use crate::cancel::{Cancel, Stoppable};
use crate::simd::Vectors;

/// Some of a tile's pivots, whose lists are sliced together: the longer a sliced list, the more
/// its blocks have in common.
#[derive(Clone, Copy)]
pub(super) struct Band<'a> {
    pub tile: &'a Tile<'a>,
    pub pivots: &'a [Lines],
}

impl<'a> Band<'a> {
    fn highest(&self) -> &'a Lines {
        self.pivots.last().expect("a band has pivots")
    }

    /// The column sets of a colour's streamed list, which are those of the other's sliced list.
    fn streamed_cells(&self, shade: Shade) -> &'a [Lines] {
        admitted(self.tile.streamed_cells(shade), self.highest())
    }

    fn sliced_cells(&self, shade: Shade) -> &'a [Lines] {
        self.streamed_cells(shade.other())
    }
}

/// A band's lists, each laid out for the kernel that will count its colour.
pub(super) struct Sliced {
    trees: Both<Tree>,
    sparse_colour: Option<Shade>,
}

/// What every step needs.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub colours: &'a Both<Colour>,
    pub vectors: Vectors,
    pub cancel: &'a Cancel,
}

impl Context<'_> {
    /// Lists and slices a band's placements on the pivots' rows.
    pub fn slice(&self, band: Band, sparse_colour: Option<Shade>) -> Stoppable<Sliced> {
        let trees = Both::try_from_fn(|shade| {
            let (lanes, cancel) = (self.lanes(band, shade)?, self.cancel);
            let diagonals = self.colours[shade].odd_rows.diagonal_count();
            dispatch!(self.vectors.level, simd => match sparse_colour == Some(shade) {
                true => Tree::grow::<_, { sparse::SLOT }>(simd, lanes, diagonals, cancel),
                false => Tree::grow::<_, { dense::SLOT }>(simd, lanes, diagonals, cancel),
            })
        })?;
        Ok(Sliced { trees, sparse_colour })
    }

    fn lanes(&self, band: Band, shade: Shade) -> Stoppable<Lanes> {
        let (lattice, cells) = (&self.colours[shade].odd_rows, band.sliced_cells(shade));
        let (mut lister, mut lanes) = (Lister::default(), Lanes::default());
        for (index, pivot) in band.pivots.iter().enumerate() {
            let column_sets = admitted(cells, pivot).iter().map(|set| set.of(shade));
            let list =
                lister.list(self.vectors, lattice, pivot.of(shade), column_sets, self.cancel)?;
            lanes.extend(&list, index * cells.len());
        }
        Ok(lanes)
    }

    /// Lists a tile's placements on one set of even rows.
    pub fn stream(
        &self,
        tile: &Tile,
        even_rows: &Lines,
        lister: &mut Lister,
    ) -> Stoppable<Both<Placements>> {
        Both::try_from_fn(|shade| {
            let column_sets = tile.streamed_cells(shade).iter().map(|set| set.of(shade));
            let lattice = &self.colours[shade].even_rows;
            lister.list(self.vectors, lattice, even_rows.of(shade), column_sets, self.cancel)
        })
    }
}

/// A band against one set of even rows.
#[derive(Clone, Copy)]
pub(super) struct Meeting<'a> {
    pub context: &'a Context<'a>,
    pub band: Band<'a>,
    pub sliced: &'a Sliced,
    pub even_rows: &'a Lines,
    pub streams: &'a Both<Placements>,
}

impl<'a> Meeting<'a> {
    /// The keys of each pivot.
    pub fn keys(&self) -> impl Iterator<Item = Keys<'a>> {
        let Self { context, band, even_rows, .. } = *self;
        band.pivots.iter().map(move |pivot| Keys {
            colours: context.colours,
            cancel: context.cancel,
            class: band.tile.class,
            pivot,
            even_rows,
            even_columns: admitted(band.tile.even_columns, pivot),
            odd_columns: admitted(band.tile.odd_columns, pivot),
        })
    }

    fn stream(&self, shade: Shade) -> (&'a Placements, usize) {
        (&self.streams[shade], self.band.streamed_cells(shade).len())
    }
}

/// One thread's scratch space.
#[derive(Default)]
pub(super) struct Worker<C> {
    pub lister: Lister,
    sifter: Sifter,
    hits: Box<Hits>,
    counts: Both<Matrix<C>>,
    worth: Matrix<u32>,
}

impl<C: Tally> Worker<C> {
    /// The sum of weight × black × white over the meeting's keys.
    pub fn count(&mut self, meeting: Meeting) -> Stoppable<u128> {
        if meeting.even_rows.rank > meeting.band.highest().rank {
            return Ok(0);
        }
        dispatch!(meeting.context.vectors.level, simd => match meeting.sliced.sparse_colour {
            None => self.count_both_densely(simd, meeting),
            Some(shade) => self.count_one_sparsely(simd, meeting, shade),
        })
    }

    fn count_both_densely<S: Simd>(&mut self, simd: S, meeting: Meeting) -> Stoppable<u128> {
        self.tally(simd, meeting, Shade::Black)?;
        self.tally(simd, meeting, Shade::White)?;
        let join = |(pivot, keys): (usize, Keys)| {
            let part = |shade| {
                Part::new(&self.counts[shade], pivot * meeting.band.sliced_cells(shade).len())
            };
            keys.join(simd, Both { black: part(Shade::Black), white: part(Shade::White) })
        };
        meeting.keys().enumerate().map(join).sum()
    }

    fn count_one_sparsely<S: Simd>(
        &mut self,
        simd: S,
        meeting: Meeting,
        shade: Shade,
    ) -> Stoppable<u128> {
        let (Meeting { band, context, .. }, known) = (meeting, shade.other());
        self.tally(simd, meeting, known)?;

        let (rows, columns) = (band.streamed_cells(shade).len(), band.sliced_cells(shade).len());
        self.worth.reset(rows, band.pivots.len() * columns);
        let appraise = |(pivot, keys): (usize, Keys)| {
            let counts = Part::new(&self.counts[known], pivot * rows);
            keys.appraise(simd, (known, counts), (&mut self.worth, pivot * columns))
        };
        let plain_sum = meeting.keys().enumerate().map(appraise).sum::<Stoppable<u128>>()?;

        let tree = &meeting.sliced.trees[shade];
        let mut sparse = Sparse::new(tree, &self.worth, &mut self.hits);
        self.sifter.sift(simd, tree, meeting.stream(shade), &mut sparse, context.cancel)?;
        Ok(plain_sum + sparse.into_sum())
    }

    /// Fills one colour's matrix with the dense kernel.
    fn tally<S: Simd>(&mut self, simd: S, meeting: Meeting, shade: Shade) -> Stoppable<()> {
        let (band, tree, matrix) =
            (meeting.band, &meeting.sliced.trees[shade], &mut self.counts[shade]);
        let stream = meeting.stream(shade);
        matrix.reset(band.pivots.len() * band.sliced_cells(shade).len(), stream.1);
        self.sifter.sift(simd, tree, stream, &mut Dense { tree, matrix }, meeting.context.cancel)
    }
}
