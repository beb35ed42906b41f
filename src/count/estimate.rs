//! What a count would cost, from timing a random sample of it.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use oorandom::Rand64;

use crate::Error;
use crate::cancel::Cancel;
use crate::run::{self, Crew, Driver, Setup};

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
        let (whole, start) = (driver.whole_cost(), Instant::now());
        let crew = Crew::new(cancel, &|_| {});
        if whole < QUICK {
            run::run(driver, &(0..driver.plan().units()).into(), setup, cancel, &|_, _| {})?;
            let core_seconds = start.elapsed().as_secs_f64() * crew.size() as f64;
            return Ok(Self { core_seconds, error: LEAST_ERROR, samples: 0 });
        }

        let patience = patience.min(Duration::from_secs_f64((whole / 20.0).clamp(0.5, 1e6)));
        let guesses = Mutex::new(Vec::new());
        let wanted =
            (0..).take_while(|&sample| sample < LEAST_SAMPLES || start.elapsed() < patience);
        crew.each(wanted, |sample| {
            // Steps of the golden ratio cover the work evenly, however soon they stop.
            let point = (0.5 + sample as f64 * 0.618_033_988_749_895).fract();
            let unit = unit_at(driver, point * whole);
            let slowness = driver.sample(unit, &mut Rand64::new(sample as u128), setup, cancel)?;
            guesses.lock().expect("a worker panicked").push(slowness * whole);
            Ok(())
        })?;

        let guesses = guesses.into_inner().expect("a worker panicked");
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

/// The unit in which the running total of weights passes `weight`.
fn unit_at(driver: &dyn Driver, weight: f64) -> u64 {
    let (mut low, mut high) = (0, driver.plan().units());
    while high - low > 1 {
        let middle = low.midpoint(high);
        *(if driver.cost_before(middle) <= weight { &mut low } else { &mut high }) = middle;
    }
    low
}
