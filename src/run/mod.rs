//! The one runner: rayon workers take a plan's units, and their subtotals reduce to a total.

mod crew;
mod driver;

use std::ops::Range;
use std::sync::Mutex;

pub(crate) use crew::{Crew, PerWorker};
pub(crate) use driver::{Driver, Method, Setup};

use crate::plan::UnitSet;
use crate::{Cancel, Error};

/// How far a count has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The units of work finished: subtrees, for the backtracker.
    pub finished: u64,
    /// The units of work in all.
    pub total: u64,
    /// The share of the expected time that the finished units stand for, from 0 to 1.
    pub fraction: f64,
}

/// Units that were counted together. All but the last are known to hold no solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finished {
    pub units: Range<u64>,
    pub subtotal: u128,
}

/// Counts the units in `todo` on the current rayon pool, and returns the sum of their subtotals.
///
/// `observe` hears of every unit once, one call at a time.
pub(crate) fn run(
    driver: &dyn Driver,
    todo: &UnitSet,
    setup: &Setup,
    cancel: &Cancel,
    observe: &(dyn Fn(&Finished, Progress) + Sync),
) -> Result<u128, Error> {
    let whole = driver.cost_of(todo).max(f64::MIN_POSITIVE);
    let start = Progress { total: todo.len(), ..Progress::default() };
    let reduction = Mutex::new((0, start));
    let reduce = |finished: Finished| {
        let share = driver.cost(finished.units.clone()) / whole;
        let (sum, progress) = &mut *reduction.lock().expect("an observer panicked");
        *sum += finished.subtotal;
        progress.finished += finished.units.end - finished.units.start;
        let is_last = progress.finished == progress.total;
        progress.fraction = if is_last { 1.0 } else { (progress.fraction + share).min(1.0) };
        observe(&finished, *progress);
    };
    driver.count(todo, setup, &Crew::new(cancel, &reduce))?;

    let (sum, progress) = reduction.into_inner().expect("an observer panicked");
    if progress.finished != progress.total {
        cancel.check()?;
        let Progress { finished, total, .. } = progress;
        return Err(Error::Verification(format!("{finished} units of {total} were counted")));
    }
    Ok(sum)
}
