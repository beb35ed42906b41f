//! Timing a sample of the work.

use oorandom::Rand64;

use super::band::{Band, Context};
use super::stage::Assignment;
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
/// It times one band. A real run makes each list once for all bands, so they share its time.
pub(super) fn seconds_per_unit(
    context: &Context,
    Assignment { tile, profile, .. }: &Assignment,
    setup: &Setup,
    random: &mut Rand64,
) -> Stoppable<f64> {
    // Every worker has a sample, and so a band, of its own.
    let memory = setup.memory / setup.workers as u64;
    let tactics = profile.tactics(tile, setup, |band| {
        profile.sliced_bytes(tile, band) + profile.scratch(tile, band).peak(1, 1) <= memory
    });
    let bands: Vec<_> = tile.pivots.rchunks(tactics.band).collect();
    let rows = &tile.class.even_rows[..(tile.units.end - tile.units.start) as usize];

    let trial = profile.seconds_per_key * tile.keys_per_unit() as f64 / bands.len() as f64;
    let mut part = tile.clone();
    let is_white_fuller = tile.class.queens.white > tile.class.queens.black;
    let cells = if is_white_fuller { &mut part.odd_columns } else { &mut part.even_columns };
    let parts = ((trial / LONG_TRIAL) as usize).clamp(1, MOST_PARTS);
    let parts: Vec<_> = cells.chunks(cells.len().div_ceil(parts)).collect();
    *cells = pick::<&[_]>(&parts, random);
    let band = Band { tile: &part, pivots: pick::<&[_]>(&bands, random), tallies: tactics.tallies };

    let (trees, slicing) = timed(|| band.slice(context))?;
    let per_band = seconds_each(slicing, rows.len(), || {
        let even_rows = pick(rows, random);
        let (lists, listing) = timed(|| band.list(context, even_rows))?;
        let (_, counting) = timed(|| band.count(context, &trees, even_rows, &lists))?;
        Ok(Timing { time: counting + listing / bands.len() as u32, amount: 1 })
    })?;
    Ok(per_band * (bands.len() * parts.len()) as f64)
}
