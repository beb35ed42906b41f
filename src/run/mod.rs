//! The one runner: rayon workers take a plan's units, and their subtotals reduce to a total.

mod clock;
mod columns;
mod crew;
mod driver;
mod in_order;
mod lottery;
mod progress;

use std::ops::Range;
use std::sync::Mutex;

pub(crate) use clock::{CpuClock, timed};
pub(crate) use columns::Columns;
pub(crate) use crew::{Crew, PerWorker, Report, parts};
pub(crate) use driver::{Driver, Method, Setup};
pub(crate) use lottery::{Draw, Finder, Tickets};
pub use progress::Progress;
pub(crate) use progress::Relay;

use crate::Error;
use crate::plan::{Subtotal, UnitSet};

/// Units that were counted together. All but the last are known to hold no solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finished {
    pub units: Range<u64>,
    pub subtotal: Subtotal,
}

/// Counts the units in `todo`, and returns the sum of their subtotals.
///
/// `keep` hears of every unit once, at once, on the worker that finished it, however long `show`
/// takes over the progress.
pub(crate) fn run(
    driver: &dyn Driver,
    todo: &UnitSet,
    setup: &Setup,
    crew: Crew,
    keep: &(dyn Fn(&Finished) + Sync),
    show: &(dyn Fn(Progress) + Sync),
) -> Result<Subtotal, Error> {
    driver.memory_to_use(setup)?;
    let whole = driver.cost_of(todo).max(f64::MIN_POSITIVE);
    let reduction = Mutex::new(Reduction { total: todo.len(), ..Reduction::default() });
    let lock = || reduction.lock().expect("a worker panicked");
    let relay = Relay::default();
    let reduce = |report| {
        match report {
            Report::Worked(cost) => lock().worked_share += cost / whole,
            Report::Finished(finished) => {
                keep(&finished);
                let share = driver.cost(finished.units.clone()) / whole;
                lock().add(&finished, share);
            }
        }
        let progress = lock().progress();
        relay.pass(progress, show);
    };
    driver.count(todo, setup, &crew.reporting_to(&reduce))?;

    let Reduction { sum, finished, total, .. } = std::mem::take(&mut *lock());
    if finished != total {
        crew.cancel.check()?;
        return Err(Error::Verification(format!("{finished} units of {total} were counted")));
    }
    Ok(sum)
}

/// What the workers' reports come to so far.
#[derive(Default)]
struct Reduction {
    sum: Subtotal,
    /// The units that are finished, and those in all.
    finished: u64,
    total: u64,
    /// The share of the cost that the finished units have, and the share that was reported as
    /// worked.
    finished_share: f64,
    worked_share: f64,
}

impl Reduction {
    fn add(&mut self, Finished { units, subtotal }: &Finished, share: f64) {
        self.sum += subtotal;
        self.finished += units.end - units.start;
        self.finished_share += share;
    }

    /// The fraction reaches 1 with the last unit, and not before.
    fn progress(&self) -> Progress {
        let Self { finished, total, .. } = *self;
        let share = self.finished_share.max(self.worked_share).min(1f64.next_down());
        Progress { finished, total, fraction: if finished == total { 1.0 } else { share } }
    }
}
