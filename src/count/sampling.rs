//! Timing random samples of a count, for an estimate.
//!
//! Units differ in cost by many powers of ten, so sampling them uniformly would mostly time cheap
//! ones. Samples are spread evenly over the expected cost instead. Each measures how far the real
//! time differs from the model's, and so gives one guess at the whole.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use oorandom::Rand64;
use rayon::prelude::*;

use crate::run::{Driver, Setup};
use crate::{Counter, Error, Progress, Stopwatch, machine};

/// Fewer samples say nothing of their own error.
pub(super) const LEAST_SAMPLES: usize = 2;
const POLL: Duration = Duration::from_millis(20);

/// Guesses at the core-seconds that `units` take, made on the current pool until time is up.
pub(super) fn sample(
    driver: &dyn Driver,
    units: Range<u64>,
    setup: &Setup,
    time: Duration,
    counter: &Counter,
) -> Result<Vec<f64>, Error> {
    let start = Stopwatch::start();
    let cost = driver.cost(units.clone());
    let next = AtomicUsize::new(0);
    let guesses = Mutex::new(Vec::new());
    let lock = || guesses.lock().expect("a worker panicked");
    let over = counter.cancel.child();
    let at_once = samples_at_once(driver, setup)?;
    let keep_sampling = |_| loop {
        let sample = next.fetch_add(1, Ordering::Relaxed);
        // Steps of the golden ratio cover the work evenly, however soon they stop.
        let point = (0.5 + sample as f64 * 0.618_033_988_749_895).fract();
        let unit = unit_at(driver, driver.cost_before(units.start) + point * cost);
        over.check()?;
        let slowness = driver.sample(unit, &mut Rand64::new(sample as u128), setup, &over)?;
        lock().push(slowness * cost);
    };
    // This needs `par_bridge`. With `par_iter`, a waiting worker could steal a second endless loop
    // and never return to its first.
    let samplers = (0..at_once).par_bridge();
    let (sampling, ended) = mpsc::channel::<()>();
    let outcome: Result<(), Error> = std::thread::scope(|scope| {
        let (over, start) = (&over, &start);
        scope.spawn(move || {
            let is_enough = || start.elapsed() >= time && lock().len() >= LEAST_SAMPLES;
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) && !is_enough() {
                let finished = lock().len() as u64;
                let fraction = start.elapsed().div_duration_f64(time).min(0.99);
                counter.tell(Progress { finished, total: finished + 1, fraction });
            }
            over.cancel();
        });
        let _sampling = sampling;
        samplers.try_for_each(keep_sampling)
    });
    counter.cancel.check()?;
    match outcome {
        Ok(()) | Err(Error::Cancelled) => Ok(std::mem::take(&mut lock())),
        Err(error) => Err(error),
    }
}

/// How many samples the current pool has the workers and the memory for.
pub(super) fn samples_at_once(driver: &dyn Driver, setup: &Setup) -> Result<usize, Error> {
    let memory = driver.memory_to_use(setup)?.min(machine::memory_budget());
    Ok(((memory / driver.sample_bytes(setup)?.max(1)) as usize)
        .clamp(1, rayon::current_num_threads()))
}

/// The unit in which the running total of costs passes `cost`.
fn unit_at(driver: &dyn Driver, cost: f64) -> u64 {
    let mut low = 0;
    let mut high = driver.numbering().units();
    while high - low > 1 {
        let middle = low.midpoint(high);
        *(if driver.cost_before(middle) <= cost { &mut low } else { &mut high }) = middle;
    }
    low
}
