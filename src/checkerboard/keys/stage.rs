//! Counting in stages, each of as many tiles as memory holds.
//!
//! A stage's first tasks slice its tiles, which every worker shares. In each of the others, a
//! worker lists one set of even rows and streams it past each tile of the sheet; idle workers steal
//! those tiles. The lopsided classes take longest to slice, but they are also the last to be
//! needed, so counting starts without them.

use std::sync::OnceLock;

use super::band::{Band, Context};
use super::tactics::{Profile, Scratch, Tactics};
use crate::board::ByColour;
use crate::cancel::Stoppable;
use crate::checkerboard::colour::{List, Tree};
use crate::plan::UnitSet;
use crate::plan::checkerboard_1::Tile;
use crate::run::{Crew, Setup};

/// With this many units for each worker, lists are reused well and the wait at a stage's end is
/// negligible. More would only delay the first result.
const UNITS_PER_WORKER: u64 = 1024;

/// A tile with work left to do.
pub(super) struct Assignment<'a> {
    pub tile: Tile<'a>,
    pub profile: &'a Profile,
    /// The units to count, by their set of even rows.
    pub rows: UnitSet,
}

pub(super) struct Stage<'a> {
    tiles: Vec<(Assignment<'a>, Tactics)>,
}

/// A tile, cut into bands for the workers to share.
struct SharedTile<'a> {
    assignment: &'a Assignment<'a>,
    bands: Vec<SharedBand<'a>>,
}

struct SharedBand<'a> {
    band: Band<'a>,
    trees: OnceLock<Stoppable<ByColour<Tree>>>,
}

enum Task<'a> {
    Slice(&'a SharedBand<'a>),
    Count(Pass<'a>),
}

/// One set of even rows, and the tiles of a sheet that want it.
struct Pass<'a> {
    row: usize,
    tiles: Vec<&'a SharedTile<'a>>,
}

impl<'a> Stage<'a> {
    /// Takes the next stage off `pending`: at least one tile, if there is one.
    pub fn take(
        pending: &mut std::iter::Peekable<impl Iterator<Item = Assignment<'a>>>,
        setup: &Setup,
        workers: usize,
    ) -> Option<Self> {
        let mut tiles = Vec::new();
        let mut units = 0;
        let mut bands = 0;
        let mut shared = 0;
        let mut scratch = Scratch::default();
        while let Some(Assignment { tile, profile, rows, .. }) = pending.peek() {
            let pivots = tile.pivots.len();
            let own = profile.sliced_bytes(tile, pivots);
            let tactics = profile.tactics(tile, setup, |band| {
                own + profile.scratch(tile, band).peak(workers, pivots.div_ceil(band))
                    <= setup.memory
            });
            shared += own;
            bands += pivots.div_ceil(tactics.band);
            scratch = scratch.max(profile.scratch(tile, tactics.band));
            let is_full = shared + scratch.peak(workers, bands) > setup.memory
                || units >= UNITS_PER_WORKER * workers as u64;
            if is_full && !tiles.is_empty() {
                break;
            }
            units += rows.len();
            tiles.extend(pending.next().map(|assignment| (assignment, tactics)));
        }
        (!tiles.is_empty()).then_some(Self { tiles })
    }

    pub fn count(&self, context: &Context, crew: &Crew) -> Stoppable<()> {
        let count_pass = |pass: Pass| {
            let lists = pass.list(context)?;
            let count_unit = |tile: &&SharedTile| {
                let unit = tile.assignment.tile.units.start + pass.row as u64;
                crew.finished(unit..unit + 1, tile.count(context, pass.row, &lists)?);
                Ok(())
            };
            crew.share(&pass.tiles, count_unit).map(drop)
        };
        crew.each(tasks(&self.share()), |task| match task {
            Task::Slice(band) => band.trees(context).map(drop),
            Task::Count(pass) => count_pass(pass),
        })
    }

    fn share(&'a self) -> Vec<SharedTile<'a>> {
        let share = |(assignment, tactics): &'a (Assignment, Tactics)| {
            let tile = &assignment.tile;
            let bands = tile.pivots.rchunks(tactics.band).map(|pivots| SharedBand {
                band: Band { tile, pivots, tallies: tactics.tallies },
                trees: OnceLock::new(),
            });
            SharedTile { assignment, bands: bands.collect() }
        };
        self.tiles.iter().map(share).collect()
    }
}

/// The tasks of a stage, in the order in which workers claim them.
fn tasks<'a>(tiles: &'a [SharedTile<'a>]) -> impl Iterator<Item = Task<'a>> + Send {
    let bands = tiles.iter().flat_map(|tile| &tile.bands);
    bands.map(Task::Slice).chain(passes(tiles).map(Task::Count))
}

fn passes<'a>(tiles: &'a [SharedTile<'a>]) -> impl Iterator<Item = Pass<'a>> + Send {
    let same_sheet = |a: &SharedTile, b: &SharedTile| {
        let [a, b] = [a, b].map(|shared| &shared.assignment.tile);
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
    fn list(&self, context: &Context) -> Stoppable<ByColour<List>> {
        let band = self.tiles[0].bands[0].band;
        band.list(context, &band.tile.class.even_rows[self.row])
    }
}

impl SharedTile<'_> {
    /// The subtotal of one unit.
    fn count(&self, context: &Context, row: usize, lists: &ByColour<List>) -> Stoppable<u128> {
        let even_rows = &self.assignment.tile.class.even_rows[row];
        let count_band = |shared: &SharedBand| {
            shared.band.count(context, shared.trees(context)?, even_rows, lists)
        };
        self.bands.iter().map(count_band).sum()
    }
}

impl SharedBand<'_> {
    /// Slices the band, or waits for the worker that is at it. Slicing shares no tasks, so that
    /// worker never waits in turn.
    fn trees(&self, context: &Context) -> Stoppable<&ByColour<Tree>> {
        self.trees.get_or_init(|| self.band.grow(context)).as_ref().map_err(|&stopped| stopped)
    }
}
