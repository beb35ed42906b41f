//! What a count would cost, from timing a random sample of it.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use oorandom::Rand64;

use rayon::prelude::*;

use super::{Counter, Job};
use crate::Error;
use crate::cancel::Cancel;
use crate::checkerboard::TermDriver;
use crate::run::{self, Driver, Method, Setup};

/// A count expected to take less than this many core-seconds is simply run.
const QUICK: f64 = 1.0;
const LEAST_SAMPLES: usize = 12;
/// No sample can show how a machine's speed drifts over a long run, so the range is never tighter.
const LEAST_ERROR: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub core_seconds: f64,
    /// Two standard errors, as a share of the estimate.
    pub error: f64,
    /// Zero if the whole count was run.
    pub samples: usize,
}

impl Estimate {
    /// Samples on every worker of the current pool, as a real run would load them.
    pub fn new(
        driver: &dyn Driver,
        setup: &Setup,
        patience: Duration,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let whole = driver.whole_cost();
        let start = Instant::now();
        if whole < QUICK {
            run::run(driver, &(0..driver.plan().units()).into(), setup, cancel, &|_, _| {})?;
            let core_seconds = start.elapsed().as_secs_f64() * rayon::current_num_threads() as f64;
            return Ok(Self { core_seconds, error: LEAST_ERROR, samples: 0 });
        }

        let patience = patience.min(Duration::from_secs_f64((whole / 20.0).clamp(0.5, 1e6)));
        let guesses =
            sample(driver, 0..driver.plan().units(), setup, (patience, LEAST_SAMPLES), cancel)?;
        let count = guesses.len() as f64;
        let mean = guesses.iter().sum::<f64>() / count;
        let variance =
            guesses.iter().map(|guess| (guess - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let error = (2.0 * (variance / count).sqrt() / mean).max(LEAST_ERROR);
        Ok(Self { core_seconds: mean, error, samples: guesses.len() })
    }

    pub fn range(&self) -> [f64; 2] {
        [self.core_seconds * (1.0 - self.error).max(0.0), self.core_seconds * (1.0 + self.error)]
    }
}

/// Guesses at the core-seconds that `units` take: at least so many, and more until time is up.
fn sample(
    driver: &dyn Driver,
    units: Range<u64>,
    setup: &Setup,
    (patience, least): (Duration, usize),
    cancel: &Cancel,
) -> Result<Vec<f64>, Error> {
    let start = Instant::now();
    let cost = driver.cost(units.clone());
    let next = AtomicUsize::new(0);
    let keep_sampling = |_| {
        let mut guesses = Vec::new();
        while let sample = next.fetch_add(1, Ordering::Relaxed)
            && (sample < least || start.elapsed() < patience)
        {
            // Steps of the golden ratio cover the work evenly, however soon they stop.
            let point = (0.5 + sample as f64 * 0.618_033_988_749_895).fract();
            let unit = unit_at(driver, driver.cost_before(units.start) + point * cost);
            guesses
                .push(cost * driver.sample(unit, &mut Rand64::new(sample as u128), setup, cancel)?);
        }
        Ok(guesses)
    };
    // A bridge never hands a worker a second loop while it waits inside its first.
    let samplers = (0..driver.samples_at_once(setup)?).par_bridge();
    Ok(samplers.map(keep_sampling).collect::<Result<Vec<_>, Error>>()?.concat())
}

/// The unit in which the running total of costs passes `cost`.
fn unit_at(driver: &dyn Driver, cost: f64) -> u64 {
    let mut low = 0;
    let mut high = driver.plan().units();
    while high - low > 1 {
        let middle = low.midpoint(high);
        *(if driver.cost_before(middle) <= cost { &mut low } else { &mut high }) = middle;
    }
    low
}

/// What one class of plan 2 takes.
#[doc(hidden)]
pub struct ClassTime {
    pub black: usize,
    pub keys: f64,
    pub core_seconds: f64,
    pub modelled_seconds: f64,
}

/// Samples each wanted class of an empty board on one thread.
#[doc(hidden)]
pub fn time_classes(
    size: usize,
    patience: Duration,
    is_wanted: impl Fn(usize) -> bool,
    mut report: impl FnMut(ClassTime),
) -> Result<(), Error> {
    Job::check_size_for_terms(size)?;
    let driver = TermDriver::new(size);
    let setup = Counter::new().setup(Method::Fastest)?;
    let pool = Counter::pool(1)?;
    for (black, units, keys) in driver.classes().filter(|&(black, ..)| is_wanted(black)) {
        let guesses =
            pool.install(|| sample(&driver, units.clone(), &setup, (patience, 1), &Cancel::new()))?;
        let core_seconds = guesses.iter().sum::<f64>() / guesses.len() as f64;
        report(ClassTime { black, keys, core_seconds, modelled_seconds: driver.cost(units) });
    }
    Ok(())
}
