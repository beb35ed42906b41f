//! Timing a sample of the tiles that a long count would use.

use std::time::{Duration, Instant};

use oorandom::Rand64;
use rayon::prelude::*;

use super::counts::Quarter;
use super::tactics::{ColourTactics, JOIN_NANOSECONDS};
use super::tile::Tile;
use super::tiling::{Assignment, Patch, parts};
use super::{TermDriver, distinct_ds, most_at_risk};
use crate::Error;
use crate::board::Colour;
use crate::cancel::{Cancel, Stoppable};
use crate::checkerboard::colour::{Executor, Forest, Grid};
use crate::plan::checkerboard_2::Sheet;
use crate::run::{Driver, Method, Setup};
use crate::search::pick;

/// Lists are streamed for at least this long, so that caches are as warm as in a real run.
const ENOUGH: Duration = Duration::from_millis(30);

/// What a sample takes for each lane that its trees may have.
const SECONDS_PER_LANE: f64 = 2e-8;

/// How a long count would go through a sheet, and the bytes that its tiles may share.
fn assignments<'a>(
    driver: &TermDriver,
    sheet: &'a Sheet,
    setup: &Setup,
) -> Result<(Vec<Assignment<'a>>, f64), Error> {
    let workers = rayon::current_num_threads();
    let tactician = driver.tactician(driver.classes[sheet.class].0, setup, workers)?;
    Ok((Patch::whole(sheet).assign(&tactician, most_at_risk(workers)), tactician.shared))
}

/// Each sample holds a tree of the full size.
pub(super) fn at_once(driver: &TermDriver, setup: &Setup) -> Result<usize, Error> {
    (0..driver.classes.len()).try_fold(rayon::current_num_threads(), |most, class| {
        let largest = driver.plan.sheets_of(class).last().expect("a class has units");
        let (assignments, shared) = assignments(driver, largest, setup)?;
        let bytes = assignments.iter().map(|one| one.tactics.tree_bytes).fold(0.0, f64::max);
        Ok(((shared / bytes) as usize).clamp(1, most))
    })
}

/// Growing the trees is most of it. This is for the second class, which is seldom far from the
/// dearest.
pub(super) fn typical_seconds(driver: &TermDriver, setup: &Setup) -> Result<f64, Error> {
    let sheets = driver.plan.sheets_of(1.min(driver.classes.len() - 1));
    let (assignments, _) = assignments(driver, &sheets[sheets.len() * 4 / 5], setup)?;
    let colours = assignments[assignments.len() - 1].tactics.colours;
    Ok(SECONDS_PER_LANE
        * (colours.black.limits.lanes_in_tree + colours.white.limits.lanes_in_tree) as f64)
}

/// An unbiased guess at the seconds that the assignment around `unit` takes, for each of its cost.
pub(super) fn slowness(
    driver: &TermDriver,
    unit: u64,
    random: &mut Rand64,
    setup: &Setup,
    cancel: &Cancel,
) -> Result<f64, Error> {
    let (assignments, _) = assignments(driver, driver.plan.sheet_of(unit), setup)?;
    let holds_unit = |one: &&Assignment| one.patch.units().any(|units| units.contains(&unit));
    let Assignment { patch, ds_in_tile, tactics } =
        assignments.iter().find(holds_unit).expect("a sheet is covered");
    let ds = distinct_ds(&driver.uncounted(patch));
    let parts: Vec<_> = parts(0..ds.len(), *ds_in_tile).collect();
    let tile = (!parts.is_empty())
        .then(|| driver.tile(patch, &ds[pick(&parts, random).clone()], Method::Fastest));
    let Some(tile) = tile.filter(|tile| !tile.is_overfull()) else { return Ok(0.0) };

    let executor = Executor::new(setup.vectors, cancel);
    let abreast = rayon::current_num_threads() / at_once(driver, setup)?;
    let mut seconds = 1e-9 * JOIN_NANOSECONDS * tile.keys() as f64;
    for colour in [Colour::Black, Colour::White] {
        seconds += seconds_of_colour(
            &executor,
            (&tile, colour, &tactics.colours[colour]),
            abreast,
            random,
        )?;
    }
    Ok(seconds * parts.len() as f64 / patch.units().map(|units| driver.cost(units)).sum::<f64>())
}

/// Grows one tree, on this thread alone so that all its time is work, and streams a few lists past
/// it, `abreast` at a time.
fn seconds_of_colour(
    executor: &Executor,
    (tile, colour, tactics): (&Tile, Colour, &ColourTactics),
    abreast: usize,
    random: &mut Rand64,
) -> Stoppable<f64> {
    let shapes = tile.shapes(colour, tactics);
    let quarters = Quarter::all(tile.size(), &shapes);
    let shapes: usize = quarters.iter().map(Quarter::shapes).sum();
    let mut shape = random.rand_range(0..shapes as u64) as usize;
    let is_drawn = |quarter: &&Quarter| {
        shape.checked_sub(quarter.shapes()).inspect(|&left| shape = left).is_none()
    };
    let quarter = quarters.iter().find(is_drawn).expect("some quarter has the shape");
    let mut rows = quarter.sliced().rows.to_vec();
    let first_row = random.rand_range(0..rows.len() as u64);
    rows.rotate_left(first_row as usize);
    let sliced = Grid { rows: &rows, ..quarter.sliced() };

    let start = Instant::now();
    let mut place = None;
    let (tree, cells) = Forest::new(sliced, tactics.limits)
        .next_tree(executor, &mut place)?
        .expect("a grid has cells");
    let growing = start.elapsed();

    let streamed = quarter.streamed();
    let chunks = streamed.chunks(tactics.limits.streamed_chunk);
    let time = |chunk| {
        let start = Instant::now();
        streamed
            .stream(executor, chunk, (tree, cells.len()), 1, |_| Ok(()))
            .map(|()| start.elapsed())
    };
    let mut streaming = Duration::ZERO;
    let mut tried = 0;
    while streaming < ENOUGH.max(growing / 4) && tried < streamed.cells() {
        let chunks: Vec<_> = (0..abreast).map(|_| pick(&chunks, random)).collect();
        tried += chunks.iter().map(|chunk| chunk.columns.len()).sum::<usize>();
        streaming += chunks.into_par_iter().map(time).sum::<Stoppable<Duration>>()?;
    }
    let per_streamed =
        growing.as_secs_f64() / streamed.cells() as f64 + streaming.as_secs_f64() / tried as f64;
    Ok(per_streamed / cells.len() as f64 * shapes as f64)
}
