//! Counting in stages, each of as many tiles as memory holds.
//!
//! A stage first slices all its tiles, which every worker then shares. A worker lists one set of
//! even rows and streams it past each tile of the sheet; idle workers steal those tiles.

use super::lattice::Both;
use super::load::{Load, Scratch, Tactics};
use super::matrix::Tally;
use super::placements::Placements;
use super::tiling::Tile;
use super::worker::{Band, Context, Meeting, Sliced, Worker};
use crate::cancel::Stoppable;
use crate::run::{Crew, Means, PerWorker, UnitSet};

/// With this many units for each worker, lists are reused well and the wait at a stage's end is
/// negligible. More would only delay the first result.
const UNITS_PER_WORKER: u64 = 1024;

/// A tile with work left to do.
pub(super) struct Assignment<'a> {
    pub tile: Tile<'a>,
    pub load: &'a Load,
    /// The plan's number for the tile's first unit.
    pub first_unit: u64,
    /// The units to count, by their set of even rows.
    pub rows: UnitSet,
}

pub(super) struct Stage<'a> {
    tiles: Vec<(Assignment<'a>, Tactics)>,
}

/// A tile, ready to count with.
pub(super) struct Ready<'a> {
    pub assignment: &'a Assignment<'a>,
    bands: Vec<(Band<'a>, Sliced)>,
}

/// One set of even rows, and the tiles of a sheet that want it.
pub(super) struct Pass<'a> {
    pub row: usize,
    pub tiles: Vec<&'a Ready<'a>>,
}

impl<'a> Stage<'a> {
    /// Takes the next stage off `pending`: at least one tile, if there is one.
    pub fn take(
        pending: &mut std::iter::Peekable<impl Iterator<Item = Assignment<'a>>>,
        means: &Means,
        workers: usize,
    ) -> Option<Self> {
        let (mut tiles, mut units, mut bands) = (Vec::new(), 0, 0);
        let (mut shared, mut scratch) = (0, Scratch::default());
        while let Some(Assignment { tile, load, rows, .. }) = pending.peek() {
            let pivots = tile.pivots.len();
            let own = load.sliced_bytes(tile, pivots);
            let tactics = load.tactics(tile, means, |band| {
                own + load.scratch(tile, band).peak(workers, pivots.div_ceil(band)) <= means.memory
            });
            (shared, bands) = (shared + own, bands + pivots.div_ceil(tactics.band));
            scratch = scratch.max(load.scratch(tile, tactics.band));
            let is_full = shared + scratch.peak(workers, bands) > means.memory
                || units >= UNITS_PER_WORKER * workers as u64;
            if is_full && !tiles.is_empty() {
                break;
            }
            units += rows.len();
            tiles.extend(pending.next().map(|assignment| (assignment, tactics)));
        }
        (!tiles.is_empty()).then_some(Self { tiles })
    }

    pub fn count<C: Tally>(&self, context: &Context, crew: &Crew) -> Stoppable<()> {
        let ready = self.slice(context, crew)?;
        let workers = PerWorker::<Worker<C>>::new();
        crew.each(passes(&ready), |pass| {
            let streams = workers.with(|worker| pass.stream(context, worker))?;
            let count_unit = |tile: &&Ready| {
                let subtotal =
                    workers.with(|worker| tile.count(context, pass.row, &streams, worker))?;
                let unit = tile.assignment.first_unit + pass.row as u64;
                crew.finished(unit..unit + 1, subtotal);
                Ok(())
            };
            crew.share(&pass.tiles, count_unit).map(drop)
        })
    }

    /// Every band of every tile, with the index of its tile.
    pub fn bands(&'a self) -> Vec<(usize, Band<'a>)> {
        let bands_of = |(index, (assignment, tactics)): (usize, &'a (Assignment, Tactics))| {
            let tile = &assignment.tile;
            tile.pivots.rchunks(tactics.band).map(move |pivots| (index, Band { tile, pivots }))
        };
        self.tiles.iter().enumerate().flat_map(bands_of).collect()
    }

    pub fn slice_band(&self, context: &Context, (tile, band): (usize, Band)) -> Stoppable<Sliced> {
        context.slice(band, self.tiles[tile].1.sparse_colour)
    }

    pub fn slice(&'a self, context: &Context, crew: &Crew) -> Stoppable<Vec<Ready<'a>>> {
        let bands = self.bands();
        let sliced = crew.share(&bands, |&band| self.slice_band(context, band))?;
        let unsliced = |(assignment, _): &'a _| Ready { assignment, bands: Vec::new() };
        let mut ready: Vec<Ready> = self.tiles.iter().map(unsliced).collect();
        for ((tile, band), sliced) in bands.into_iter().zip(sliced) {
            ready[tile].bands.push((band, sliced));
        }
        Ok(ready)
    }
}

/// The passes of a stage, sheet by sheet.
pub(super) fn passes<'a>(ready: &'a [Ready<'a>]) -> impl Iterator<Item = Pass<'a>> + Send {
    let same_sheet = |a: &Ready, b: &Ready| {
        let (a, b) = (&a.assignment.tile, &b.assignment.tile);
        std::ptr::eq(a.class, b.class) && a.sheet == b.sheet
    };
    ready.chunk_by(same_sheet).flat_map(|sheet| {
        let rows: UnitSet = sheet.iter().flat_map(|tile| tile.assignment.rows.ranges()).collect();
        let rows: Vec<_> = rows.ranges().collect();
        rows.into_iter().flatten().map(|row| {
            let wants_row =
                |tile: &&Ready| tile.assignment.rows.within(row..row + 1).next().is_some();
            Pass { row: row as usize, tiles: sheet.iter().filter(wants_row).collect() }
        })
    })
}

impl Pass<'_> {
    /// The first tile has the highest pivots, so its cells include those of all the others.
    pub fn stream<C>(
        &self,
        context: &Context,
        worker: &mut Worker<C>,
    ) -> Stoppable<Both<Placements>> {
        let tile = &self.tiles[0].assignment.tile;
        context.stream(tile, &tile.class.even_rows[self.row], &mut worker.lister)
    }
}

impl Ready<'_> {
    /// The subtotal of one unit.
    pub fn count<C: Tally>(
        &self,
        context: &Context,
        row: usize,
        streams: &Both<Placements>,
        worker: &mut Worker<C>,
    ) -> Stoppable<u128> {
        let even_rows = &self.assignment.tile.class.even_rows[row];
        let count_band = |(band, sliced): &(Band, _)| {
            worker.count(Meeting { context, band: *band, sliced, even_rows, streams })
        };
        self.bands.iter().map(count_band).sum()
    }
}
