//! A stage: tiles of one sheet that are sliced together, so that each list serves them all.

use std::iter::Peekable;

use super::band::{Band, Context};
use super::tactics::{Profile, Scratch, Tactics};
use crate::cancel::Stoppable;
use crate::checkerboard::tuning::UNITS_PER_WORKER;
use crate::plan::checkerboard_1::Tile;
use crate::plan::{Subtotal, UnitSet};
use crate::run::{Setup, parts};

/// A tile with work left to do.
pub(super) struct Assignment<'a> {
    pub tile: Tile<'a>,
    pub profile: &'a Profile,
    /// The units to count, by their set of even rows.
    pub rows: UnitSet,
}

impl Assignment<'_> {
    fn wants(&self, row: u64) -> bool {
        self.rows.within(row..row + 1).next().is_some()
    }
}

pub(super) struct Stage<'a> {
    tiles: Vec<(Assignment<'a>, Tactics)>,
}

impl<'a> Stage<'a> {
    /// Takes the next stage off `pending`: at least one tile, if there is one. It comes with its
    /// share of what may be in progress at once.
    pub fn take(
        pending: &mut Peekable<impl Iterator<Item = Assignment<'a>>>,
        setup: &Setup,
    ) -> Option<(f64, Self)> {
        let workers = setup.workers;
        let first = pending.peek()?.tile.clone();
        let most_units = UNITS_PER_WORKER * workers as u64;
        let mut tiles = Vec::new();
        let (mut units, mut bands, mut trees, mut bytes) = (0, 0, 0, 0);
        let mut scratch = Scratch::default();
        while let Some(Assignment { tile, profile, rows }) = pending.peek()
            && std::ptr::eq(tile.class, first.class)
            && tile.sheet == first.sheet
            && units < most_units
        {
            let pivots = tile.pivots.len();
            let own = profile.sliced_bytes(tile, pivots);
            let tactics = profile.tactics(tile, setup, |band| {
                own + profile.scratch(tile, band).peak(workers, pivots.div_ceil(band))
                    <= setup.memory
            });
            trees += own;
            bands += pivots.div_ceil(tactics.band);
            scratch = scratch.max(profile.scratch(tile, tactics.band));
            let needed = trees + scratch.peak(workers, bands);
            if needed > setup.memory && !tiles.is_empty() {
                break;
            }
            bytes = needed;
            units += rows.len();
            tiles.extend(pending.next().map(|assignment| (assignment, tactics)));
        }
        // Two full stages may overlap, so that no worker waits for the end of one.
        let share = (units as f64 / most_units as f64).min(1.0) / 2.0;
        let share = share.max(1.0 / workers as f64);
        Some((share.max(bytes as f64 / setup.memory as f64), Self { tiles }))
    }

    /// Slices every band. Then each task lists a few sets of even rows, and streams those past them.
    pub fn count(&self, context: &Context) -> Stoppable<()> {
        let crew = &context.executor.crew;
        let tiles = crew.each(self.tiles.iter().collect(), |(assignment, tactics)| {
            let tile = &assignment.tile;
            let band = |pivots| Band { tile, pivots, tallies: tactics.tallies };
            let bands = tile.pivots.rchunks(tactics.band).map(band).collect();
            Ok((assignment, crew.each(bands, |band| Ok((band, band.slice(context)?)))?))
        })?;

        let rows: UnitSet = tiles.iter().flat_map(|(one, _)| one.rows.ranges()).collect();
        let rows: Vec<_> = rows.ranges().flatten().collect();
        let (first, _) = tiles[0];
        let batch =
            first.profile.lists_at_once(&first.tile).min(rows.len() / crew.parts_for(1)).max(1);
        let tiles_in_task = tiles.len().div_ceil(crew.parts_for(rows.len()));
        let with_tiles = |rows| parts(0..tiles.len(), tiles_in_task).map(move |part| (rows, part));
        crew.each(rows.chunks(batch).flat_map(with_tiles).collect(), |(rows, part)| {
            let mut lists = Vec::new();
            for &row in rows {
                let even_rows = &first.tile.class.even_rows[row as usize];
                // The first tile has the highest pivots, so its cells include those of all the others.
                if let Some((_, bands)) = tiles[part.clone()].iter().find(|(one, _)| one.wants(row))
                {
                    lists.push((row, even_rows, bands[0].0.list(context, even_rows)?));
                }
            }
            for (assignment, bands) in &tiles[part] {
                let wanted = || lists.iter().filter(|&&(row, ..)| assignment.wants(row));
                let mut subtotals = vec![Subtotal::default(); wanted().count()];
                // A band's trees stay in the cache while all the lists pass them.
                for (band, trees) in bands {
                    for ((_, even_rows, lists), subtotal) in wanted().zip(&mut subtotals) {
                        *subtotal += &band.count(context, trees, even_rows, lists)?;
                    }
                }
                for ((row, ..), subtotal) in wanted().zip(subtotals) {
                    let unit = assignment.tile.units.start + row;
                    crew.finished(unit..unit + 1, subtotal);
                }
            }
            Ok(())
        })?;
        Ok(())
    }
}
