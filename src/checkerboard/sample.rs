//! Timing a sample of the work.

use std::time::{Duration, Instant};

use oorandom::Rand64;

use super::lattice::Shade;
use super::load::Load;
use super::tiling::Tile;
use super::worker::{Band, Context, Meeting, Worker};
use crate::cancel::Stoppable;
use crate::run::Means;
use crate::search::pick;

/// Rows are tried for at least this long, so that caches are as warm as in a real run.
const ENOUGH: Duration = Duration::from_millis(40);
/// A trial that would take more seconds than this streams only some of the cells.
const LONG_TRIAL: f64 = 0.3;
/// With a smaller part of the stream, filling tables would take more than its real share.
const MOST_PARTS: usize = 8;

/// An unbiased guess at the seconds that one unit of `tile` takes in a real run.
///
/// It times one band, and charges each list's making to all the uses it would have.
pub(super) fn seconds_per_unit(
    context: &Context,
    (tile, load): (&Tile, &Load),
    means: &Means,
    random: &mut Rand64,
) -> Stoppable<f64> {
    // Every worker has a sample, and so a band, of its own.
    let memory = means.memory / rayon::current_num_threads() as u64;
    let tactics = load.tactics(tile, means, |band| {
        load.sliced_bytes(tile, band) + load.scratch(tile, band).peak(1, 1) <= memory
    });
    let bands: Vec<_> = tile.pivots.rchunks(tactics.band).collect();
    let rows = &tile.class.even_rows[..(tile.units.end - tile.units.start) as usize];

    let trial = load.seconds_per_key() * tile.keys_per_unit() as f64 / bands.len() as f64;
    let mut part = tile.clone();
    let cells = match tactics.sparse_colour {
        Some(Shade::White) => &mut part.odd_columns,
        _ => &mut part.even_columns,
    };
    let parts = ((trial / LONG_TRIAL) as usize).clamp(1, MOST_PARTS);
    let parts: Vec<_> = cells.chunks(cells.len().div_ceil(parts)).collect();
    *cells = pick::<&[_]>(&parts, random);
    let band = Band { tile: &part, pivots: pick::<&[_]>(&bands, random) };

    let start = Instant::now();
    let sliced = context.slice(band, tactics.sparse_colour)?;
    let slicing = start.elapsed();

    let mut worker = Worker::<u16>::default();
    let (mut listing, mut counting, mut tried) = (Duration::ZERO, Duration::ZERO, 0.0);
    while listing + counting < ENOUGH.max(slicing / 3) {
        let (even_rows, start) = (pick(rows, random), Instant::now());
        let streams = &context.stream(&part, even_rows, &mut worker.lister)?;
        let listed = Instant::now();
        worker.count(Meeting { context, band, sliced: &sliced, even_rows, streams })?;
        (listing, counting, tried) =
            (listing + (listed - start), counting + listed.elapsed(), tried + 1.0);
    }
    let per_band = counting.as_secs_f64() / tried + slicing.as_secs_f64() / rows.len() as f64;
    Ok((per_band * bands.len() as f64 + listing.as_secs_f64() / tried) * parts.len() as f64)
}
