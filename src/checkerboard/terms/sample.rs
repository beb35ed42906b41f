//! Timing a sample of a tile.

use std::time::{Duration, Instant};

use oorandom::Rand64;
use rayon::prelude::*;

use super::counts::Quarter;
use super::tactics::Tactics;
use super::tile::Tile;
use crate::board::Colour;
use crate::cancel::Stoppable;
use crate::checkerboard::colour::{Executor, Forest, Grid, Limits};
use crate::search::pick;

/// Lists are streamed for at least this long, so that caches are as warm as in a real run.
const ENOUGH: Duration = Duration::from_millis(30);

/// An unbiased guess at the seconds that counting one colour of `tile` takes.
///
/// It grows one tree at its full size, on this thread alone so that all its time is work, and
/// streams a few lists past it, `abreast` at a time.
pub(super) fn seconds(
    executor: &Executor,
    (tile, tactics, colour): (&Tile, &Tactics, Colour),
    abreast: usize,
    random: &mut Rand64,
) -> Stoppable<f64> {
    let tactics = &tactics.colours[colour];
    let shapes = tile.shapes(colour, tactics);
    let quarters = Quarter::all(tile.size(), &shapes);
    let quarter = pick(&quarters, random);
    let mut rows = quarter.sliced().rows.to_vec();
    let start = random.rand_range(0..rows.len() as u64);
    rows.rotate_left(start as usize);
    let sliced = Grid { rows: &rows, ..quarter.sliced() };
    let seconds =
        seconds_of_grids(executor, [sliced, quarter.streamed()], tactics.limits, abreast, random)?;
    Ok(seconds * quarters.len() as f64)
}

fn seconds_of_grids(
    executor: &Executor,
    [sliced, streamed]: [Grid; 2],
    limits: Limits,
    abreast: usize,
    random: &mut Rand64,
) -> Stoppable<f64> {
    let start = Instant::now();
    let (tree, cells) = Forest::new(sliced, limits).next_tree(executor)?.expect("a grid has cells");
    let growing = start.elapsed();

    let chunks = streamed.chunks(limits.streamed_chunk);
    let time = |chunk| {
        let start = Instant::now();
        streamed.stream(executor, chunk, (&tree, cells.len()), |_| Ok(start.elapsed()))
    };
    let mut streaming = Duration::ZERO;
    let mut streamed_cells = 0;
    while streaming < ENOUGH.max(growing / 4) && streamed_cells < streamed.cells() {
        let tried: Vec<_> = (0..abreast).map(|_| pick(&chunks, random)).collect();
        streamed_cells += tried.iter().map(|chunk| chunk.columns.len()).sum::<usize>();
        streaming += tried.into_par_iter().map(time).sum::<Stoppable<Duration>>()?;
    }
    let per_tree = growing.as_secs_f64()
        + streaming.as_secs_f64() * streamed.cells() as f64 / streamed_cells as f64;
    if std::env::var("TRACE").is_ok() {
        eprintln!(
            "  {:?} cells {} of {} chunk {} streamed {}: grow {:.3}s = {:.1} ns/count, stream {:.1} ns/count",
            limits.tally,
            cells.len(),
            sliced.cells(),
            limits.streamed_chunk,
            streamed.cells(),
            growing.as_secs_f64(),
            1e9 * growing.as_secs_f64() / (cells.len() * streamed.cells()) as f64,
            1e9 * streaming.as_secs_f64() / (cells.len() * streamed_cells) as f64
        );
    }
    Ok(per_tree * sliced.cells() as f64 / cells.len() as f64)
}
