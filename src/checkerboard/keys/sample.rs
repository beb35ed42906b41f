//! Estimating the time of a unit of plan 1, 3 or 4 from a small part of its tile.
//!
//! We grow the trees for one batch of pivots, stream a few lists past them, and scale the time up.

use oorandom::Rand64;

use super::pivot_batch::{Context, PivotBatch};
use super::tile_batch::PendingTile;
use crate::cancel::Stoppable;
use crate::checkerboard::colour::{Timing, seconds_each};
use crate::run::{Setup, timed};
use crate::search::pick;

/// A trial that would take more seconds than this streams only some of the cells.
const LONG_TRIAL: f64 = 0.3;
/// With a smaller part of the stream, filling tables would take more than its real share.
const MOST_PARTS: usize = 8;

/// An unbiased guess at the seconds that one unit of `tile` takes in a real run.
///
/// It times one batch of pivots. A real run makes each list once for all batches of pivots, so they
/// share its time.
pub(super) fn seconds_per_unit(
    context: &Context,
    PendingTile { tile, profile, .. }: &PendingTile,
    setup: &Setup,
    random: &mut Rand64,
) -> Stoppable<f64> {
    // Every worker has a sample, and so a batch of pivots, of its own.
    let memory = setup.memory / setup.workers as u64;
    let tactics = profile.tactics(tile, setup, |pivot_batch| {
        profile.sliced_bytes(tile, pivot_batch) + profile.scratch(tile, pivot_batch).peak(1, 1)
            <= memory
    });
    let pivot_batches: Vec<_> = tile.pivots.rchunks(tactics.pivot_batch).collect();
    let rows = &tile.class.even_rows[..(tile.units.end - tile.units.start) as usize];

    let trial = profile.seconds_per_key * tile.keys_per_unit() as f64 / pivot_batches.len() as f64;
    let mut part = tile.clone();
    let is_white_fuller = tile.class.queens.white > tile.class.queens.black;
    let cells = if is_white_fuller { &mut part.odd_columns } else { &mut part.even_columns };
    let parts = ((trial / LONG_TRIAL) as usize).clamp(1, MOST_PARTS);
    let parts: Vec<_> = cells.chunks(cells.len().div_ceil(parts)).collect();
    *cells = pick::<&[_]>(&parts, random);
    let pivot_batch = PivotBatch {
        tile: &part,
        pivots: pick::<&[_]>(&pivot_batches, random),
        tallies: tactics.tallies,
    };

    let (trees, slicing) = timed(|| pivot_batch.slice(context))?;
    let per_pivot_batch = seconds_each(slicing, rows.len(), || {
        let even_rows = pick(rows, random);
        let (lists, listing) = timed(|| pivot_batch.list(context, even_rows))?;
        let (_, counting) = timed(|| pivot_batch.count(context, &trees, even_rows, &lists))?;
        Ok(Timing { time: counting + listing / pivot_batches.len() as u32, amount: 1 })
    })?;
    Ok(per_pivot_batch * (pivot_batches.len() * parts.len()) as f64)
}
