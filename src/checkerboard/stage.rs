//! Counting in stages, each of as many tiles as memory holds.
//!
//! A stage's first tasks slice its tiles, which every worker shares. In each of the others, a
//! worker lists one set of even rows and streams it past each tile of the sheet; idle workers steal
//! those tiles. The lopsided classes take longest to slice, but they are also the last to be
//! needed, so counting starts without them.

use std::sync::OnceLock;

use super::lattice::{Both, Shade};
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

/// A tile, cut into bands for the workers to share.
pub(super) struct SharedTile<'a> {
    pub assignment: &'a Assignment<'a>,
    pub bands: Vec<SharedBand<'a>>,
}

pub(super) struct SharedBand<'a> {
    band: Band<'a>,
    sparse_colour: Option<Shade>,
    sliced: OnceLock<Stoppable<Sliced>>,
}

pub(super) enum Task<'a> {
    Slice(&'a SharedBand<'a>),
    Count(Pass<'a>),
}

/// One set of even rows, and the tiles of a sheet that want it.
pub(super) struct Pass<'a> {
    pub row: usize,
    pub tiles: Vec<&'a SharedTile<'a>>,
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
        let (tiles, workers) = (self.share(), PerWorker::<Worker<C>>::new());
        let count_pass = |pass: Pass| {
            let streams = workers.with(|worker| pass.stream(context, worker))?;
            let count_unit = |tile: &&SharedTile| {
                let subtotal =
                    workers.with(|worker| tile.count(context, pass.row, &streams, worker))?;
                let unit = tile.assignment.first_unit + pass.row as u64;
                crew.finished(unit..unit + 1, subtotal);
                Ok(())
            };
            crew.share(&pass.tiles, count_unit).map(drop)
        };
        crew.each(tasks(&tiles), |task| match task {
            Task::Slice(band) => band.sliced(context).map(drop),
            Task::Count(pass) => count_pass(pass),
        })
    }

    pub fn share(&'a self) -> Vec<SharedTile<'a>> {
        let share = |(assignment, tactics): &'a (Assignment, Tactics)| {
            let tile = &assignment.tile;
            let bands = tile.pivots.rchunks(tactics.band).map(|pivots| SharedBand {
                band: Band { tile, pivots },
                sparse_colour: tactics.sparse_colour,
                sliced: OnceLock::new(),
            });
            SharedTile { assignment, bands: bands.collect() }
        };
        self.tiles.iter().map(share).collect()
    }
}

/// The tasks of a stage, in the order in which workers claim them.
pub(super) fn tasks<'a>(tiles: &'a [SharedTile<'a>]) -> impl Iterator<Item = Task<'a>> + Send {
    let bands = tiles.iter().flat_map(|tile| &tile.bands);
    bands.map(Task::Slice).chain(passes(tiles).map(Task::Count))
}

fn passes<'a>(tiles: &'a [SharedTile<'a>]) -> impl Iterator<Item = Pass<'a>> + Send {
    let same_sheet = |a: &SharedTile, b: &SharedTile| {
        let (a, b) = (&a.assignment.tile, &b.assignment.tile);
        std::ptr::eq(a.class, b.class) && a.sheet == b.sheet
    };
    tiles.chunk_by(same_sheet).flat_map(|sheet| {
        let rows: UnitSet = sheet.iter().flat_map(|tile| tile.assignment.rows.ranges()).collect();
        let rows: Vec<_> = rows.ranges().collect();
        rows.into_iter().flatten().map(|row| {
            let wants_row =
                |tile: &&SharedTile| tile.assignment.rows.within(row..row + 1).next().is_some();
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

impl SharedTile<'_> {
    /// The subtotal of one unit.
    pub fn count<C: Tally>(
        &self,
        context: &Context,
        row: usize,
        streams: &Both<Placements>,
        worker: &mut Worker<C>,
    ) -> Stoppable<u128> {
        let even_rows = &self.assignment.tile.class.even_rows[row];
        let count_band = |shared: &SharedBand| {
            let (band, sliced) = (shared.band, shared.sliced(context)?);
            worker.count(Meeting { context, band, sliced, even_rows, streams })
        };
        self.bands.iter().map(count_band).sum()
    }
}

impl SharedBand<'_> {
    /// Slices the band, or waits for the worker that is at it. Slicing shares no tasks, so that
    /// worker never waits in turn.
    pub fn sliced(&self, context: &Context) -> Stoppable<&Sliced> {
        let sliced = self.sliced.get_or_init(|| context.slice(self.band, self.sparse_colour));
        sliced.as_ref().map_err(|&stopped| stopped)
    }
}
