//! Timing a sample of the work.

use std::time::{Duration, Instant};

use oorandom::Rand64;

use super::load::Load;
use super::tiling::Tile;
use super::worker::{Band, Context, Meeting, Worker};
use crate::cancel::Stoppable;
use crate::run::Method;
use crate::search::pick;

/// Rows are tried for this long, so that caches are as warm as in a real run.
const ENOUGH: Duration = Duration::from_millis(40);

/// An unbiased guess at the seconds that one unit of `tile` takes in a real run.
///
/// It times one band, and charges each list's making to all the uses it would have.
pub(super) fn seconds_per_unit(
    context: &Context,
    tile: &Tile,
    load: &Load,
    random: &mut Rand64,
) -> Stoppable<f64> {
    let bands: Vec<_> = tile.pivots.rchunks(load.band(tile, Method::Fastest)).collect();
    let band = Band { tile, pivots: pick::<&[_]>(&bands, random) };
    let rows = &tile.class.even_rows[..(tile.units.end - tile.units.start) as usize];

    let start = Instant::now();
    let sliced = context.slice(band, load.sparse_colour(Method::Fastest))?;
    let slicing = start.elapsed();

    let mut worker = Worker::<u16>::default();
    let (mut listing, mut counting, mut tried) = (Duration::ZERO, Duration::ZERO, 0.0);
    while listing + counting < ENOUGH {
        let (even_rows, start) = (pick(rows, random), Instant::now());
        let streams = &context.stream(tile, even_rows, &mut worker.lister)?;
        let listed = Instant::now();
        worker.count(Meeting { context, band, sliced: &sliced, even_rows, streams })?;
        (listing, counting, tried) =
            (listing + (listed - start), counting + listed.elapsed(), tried + 1.0);
    }
    let per_band = counting.as_secs_f64() / tried + slicing.as_secs_f64() / rows.len() as f64;
    Ok(per_band * bands.len() as f64 + listing.as_secs_f64() / tried)
}
