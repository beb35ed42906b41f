//! Counting several tiles together.
//!
//! Tiles that have the same sets of columns also need the same lists. Making each list again for
//! every tile would be wasteful. So the trees of several such tiles are grown first, as many as the
//! memory holds, and then each list is made once and streamed past them all.

use std::iter::Peekable;

use super::pivot_batch::{Context, PivotBatch};
use super::tactics::{Profile, Scratch, Tactics};
use crate::cancel::Stoppable;
use crate::checkerboard::tuning::UNITS_PER_WORKER;
use crate::plan::checkerboard_1::Tile;
use crate::plan::{Subtotal, UnitSet};
use crate::run::{Setup, parts};

/// A tile with work left to do.
pub(super) struct PendingTile<'a> {
    pub tile: Tile<'a>,
    pub profile: &'a Profile,
    /// The units to count, by their set of even rows.
    pub rows: UnitSet,
}

impl PendingTile<'_> {
    fn wants(&self, row: u64) -> bool {
        self.rows.within(row..row + 1).next().is_some()
    }
}

/// Tiles with the same sets of columns, each with its tactics.
pub(super) struct TileBatch<'a> {
    tiles: Vec<(PendingTile<'a>, Tactics)>,
}

impl<'a> TileBatch<'a> {
    /// Takes the next batch off `pending`, with at least one tile if any is left. It comes with its
    /// share, from 0 to 1, of the work and memory that may be in use at once.
    pub fn take(
        pending: &mut Peekable<impl Iterator<Item = PendingTile<'a>>>,
        setup: &Setup,
    ) -> Option<(f64, Self)> {
        let workers = setup.workers;
        let first = pending.peek()?.tile.clone();
        let most_units = UNITS_PER_WORKER * workers as u64;
        let mut tiles = Vec::new();
        let (mut units, mut pivot_batches, mut trees, mut bytes) = (0, 0, 0, 0);
        let mut scratch = Scratch::default();
        while let Some(PendingTile { tile, profile, rows }) = pending.peek()
            && std::ptr::eq(tile.class, first.class)
            && tile.chunk_pair == first.chunk_pair
            && units < most_units
        {
            let pivots = tile.pivots.len();
            let own = profile.sliced_bytes(tile, pivots);
            let tactics = profile.tactics(tile, setup, |pivot_batch| {
                own + profile.scratch(tile, pivot_batch).peak(workers, pivots.div_ceil(pivot_batch))
                    <= setup.memory
            });
            trees += own;
            pivot_batches += pivots.div_ceil(tactics.pivot_batch);
            scratch = scratch.max(profile.scratch(tile, tactics.pivot_batch));
            let needed = trees + scratch.peak(workers, pivot_batches);
            if needed > setup.memory && !tiles.is_empty() {
                break;
            }
            bytes = needed;
            units += rows.len();
            tiles.extend(pending.next().map(|pending_tile| (pending_tile, tactics)));
        }
        // Two full batches of tiles may overlap, so that no worker waits for the end of one.
        let share = (units as f64 / most_units as f64).min(1.0) / 2.0;
        let share = share.max(1.0 / workers as f64);
        Some((share.max(bytes as f64 / setup.memory as f64), Self { tiles }))
    }

    /// Grows all the trees. Then each task makes the lists for a few sets of even rows, and streams
    /// them past the trees.
    pub fn count(&self, context: &Context) -> Stoppable<()> {
        let crew = &context.executor.crew;
        let tiles = crew.each(self.tiles.iter().collect(), |(pending_tile, tactics)| {
            let tile = &pending_tile.tile;
            let pivot_batch = |pivots| PivotBatch { tile, pivots, tallies: tactics.tallies };
            let pivot_batches = tile.pivots.rchunks(tactics.pivot_batch).map(pivot_batch).collect();
            Ok((
                pending_tile,
                crew.each(pivot_batches, |pivot_batch| {
                    Ok((pivot_batch, pivot_batch.slice(context)?))
                })?,
            ))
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
                // The first tile has the highest pivots, so its cells include those of all the
                // others.
                if let Some((_, pivot_batches)) =
                    tiles[part.clone()].iter().find(|(one, _)| one.wants(row))
                {
                    lists.push((row, even_rows, pivot_batches[0].0.list(context, even_rows)?));
                }
            }
            for (pending_tile, pivot_batches) in &tiles[part] {
                let wanted = || lists.iter().filter(|&&(row, ..)| pending_tile.wants(row));
                let mut subtotals = vec![Subtotal::default(); wanted().count()];
                // A batch's trees stay in the cache while all the lists pass them.
                for (pivot_batch, trees) in pivot_batches {
                    for ((_, even_rows, lists), subtotal) in wanted().zip(&mut subtotals) {
                        *subtotal += &pivot_batch.count(context, trees, even_rows, lists)?;
                    }
                }
                for ((row, ..), subtotal) in wanted().zip(subtotals) {
                    let unit = pending_tile.tile.units.start + row;
                    crew.finished(unit..unit + 1, subtotal);
                }
            }
            Ok(())
        })?;
        Ok(())
    }
}
