//! What a count would cost, from timing a random sample of it.

use std::time::Duration;

use super::sampling::{LEAST_SAMPLES, sample, samples_at_once};
use super::{Counter, Job};
use crate::plan::{Pieces, Shard};
use crate::run::{self, CpuClock, Crew, Driver, Method, Setup, timed};
use crate::{Approximation, Board, Count, Error, Progress, Stopwatch, machine};

/// A count expected to take less than this many core-seconds is simply run.
const QUICK: f64 = 1.0;
/// No sample can show how a machine's speed drifts over a long run, so the range is never tighter.
const LEAST_ERROR: f64 = 0.1;
/// We assume that one sample may be this far off, even if the few that were taken happen to agree.
const ERROR_OF_ONE: f64 = 0.5;
/// Shards looked at to see what a cut costs.
const SHARDS_TRIED: u64 = 8;

/// What a count would take: a projection, from [`Counter::estimate`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The CPU time of the whole count.
    pub core_seconds: f64,
    /// Two standard errors, as a share of that, and at least a tenth.
    pub error: f64,
    /// How many samples were timed: none, if the whole count was run.
    pub samples: usize,
    /// The memory budget that the time assumes, in bytes. The count takes no more.
    pub memory: u64,
    /// The smaller budget whose tactics were timed instead, if this machine could not hold a
    /// sample's tree. More memory is no slower, so the time is then on the high side.
    pub sampled_memory: Option<u64>,
    /// The least budget that these threads can count in. On a large board that is much slower.
    pub least_memory: u64,
    /// What each further thread adds to that.
    pub memory_per_thread: u64,
    /// The engine, plan, kernel and threads that would count.
    pub setup: Count<()>,
    /// About how many solutions the count will find, if the board is empty.
    pub solutions: Option<Approximation>,
    /// The job that was sampled.
    pub job: Job,
    pieces: Pieces,
    counter: Counter,
}

impl Counter {
    /// Times random samples of a count for about `time`. On the largest boards, the least sample
    /// can take longer: see [`least_estimate_time`](Self::least_estimate_time).
    ///
    /// Given more threads than there are cores, it times the tactics that a machine with so many
    /// would use, on the cores that are here.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use queens::{Board, Counter};
    /// let estimate = Counter::new().estimate(&Board::new(22)?, Duration::from_secs(1))?;
    /// println!("about {:.0} core-seconds", estimate.core_seconds);
    /// assert!(estimate.shards_of(Duration::from_millis(100))?.0 > 1);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn estimate(&self, board: &Board, time: Duration) -> Result<Estimate, Error> {
        let start = Stopwatch::start();
        let (job, threads) = (self.job(board)?, self.thread_count());
        let (driver, setup) = (job.driver(), self.setup_to_estimate()?);
        let memory = driver.memory_to_use(&setup)?;
        let affordable = affordable(&*driver, setup)?;
        let solutions = board.is_empty().then(|| Approximation::new(board.size())).transpose()?;
        let units = driver.numbering().units();
        let whole = driver.whole_cost();
        let guesses = self.on_real_cores(|| {
            if whole < QUICK {
                let clock = CpuClock::new();
                let crew = Crew::new(&self.cancel).timed_by(Some(&clock));
                let setup = Setup { workers: crew.size(), ..setup };
                run::run(&*driver, &(0..units).into(), &setup, crew, &|_| {}, &drop)?;
                return Ok(vec![clock.seconds().max(f64::MIN_POSITIVE)]);
            }
            // Sample for at most a twentieth of the count's own time, but allow half a second.
            let enough = Duration::from_secs_f64((whole / 20.0).clamp(0.5, 1e6));
            sample(
                &*driver,
                0..units,
                &affordable,
                time.saturating_sub(start.elapsed()).min(enough),
                self,
            )
        })?;
        self.tell(Progress::new(guesses.len() as u64, guesses.len() as u64));
        let least_memory = driver.memory_needed(threads);
        Ok(Estimate {
            core_seconds: mean(&guesses),
            error: error(&guesses),
            samples: if whole < QUICK { 0 } else { guesses.len() },
            memory: if driver.keeps_to_budget() { memory } else { least_memory },
            sampled_memory: (affordable.memory < setup.memory).then_some(affordable.memory),
            least_memory,
            memory_per_thread: driver.memory_needed(threads + 1) - least_memory,
            setup: self.describe(&job, ())?,
            solutions,
            job,
            pieces: Pieces::new(units),
            counter: self.clone().threads(threads),
        })
    }

    /// Roughly how long an [`estimate`](Self::estimate) takes at least, however little it is given.
    pub fn least_estimate_time(&self, board: &Board) -> Result<Duration, Error> {
        let driver = self.job(board)?.driver();
        let setup = affordable(&*driver, self.setup_to_estimate()?)?;
        self.on_real_cores(|| {
            let rounds = LEAST_SAMPLES.div_ceil(samples_at_once(&*driver, &setup)?);
            Ok(Duration::from_secs_f64(rounds as f64 * driver.sample_seconds(&setup)?))
        })
    }

    /// More threads than there are cores stand for another machine, whose memory need not be this
    /// one's.
    pub(super) fn setup_to_estimate(&self) -> Result<Setup, Error> {
        let setup = self.setup(Method::Fastest)?;
        Ok(match setup.is_frugal && setup.workers > machine::cores() {
            true => Setup { memory: machine::enough(setup.workers), ..setup },
            false => setup,
        })
    }

    /// Threads that take turns on a core would spoil each other's caches.
    pub(super) fn on_real_cores<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        match machine::cores() {
            cores if cores < self.thread_count() => self.clone().threads(cores).in_pool(work),
            _ => self.in_pool(work),
        }
    }
}

impl Estimate {
    /// The count's units of work.
    pub fn units(&self) -> u64 {
        self.pieces.units
    }

    /// The most shards that it can be cut into with none left empty.
    pub fn most_shards(&self) -> u64 {
        self.pieces.all().end.max(1)
    }

    /// A number of shards that each take about `time` on these threads, as far as the count has
    /// pieces to deal out; and the extra work that cutting so fine costs, as a share of the whole.
    pub fn shards_of(&self, time: Duration) -> Result<(u64, f64), Error> {
        let core_seconds_each = time.as_secs_f64() * self.setup.threads as f64;
        let shards_for = |extra: f64| {
            ((self.core_seconds * (1.0 + extra) / core_seconds_each).round() as u64)
                .clamp(1, self.most_shards())
        };
        // The extra work calls for more shards, which add a little more. We let it double their
        // number at most, since more shards cannot make up for the time that each takes to start.
        let finer = |shards, _| self.extra_work(shards).map(|extra| shards_for(extra.min(1.0)));
        let shards = (0..2).try_fold(shards_for(0.0), finer)?;
        Ok((shards, self.extra_work(shards)?))
    }

    /// The extra work of cutting the count into so many shards, as a share of the whole. It has two
    /// causes. Each shard has to start up, which is timed here. And each has smaller tiles, which
    /// the model of costs prices.
    pub(super) fn extra_work(&self, shards: u64) -> Result<f64, Error> {
        let setup = self.counter.setup_to_estimate()?;
        let shard = |driver: &dyn Driver, index| {
            Shard::new(index, shards)
                .map(|shard| self.pieces.units_of_shard(driver.numbering(), shard))
        };
        let (driver, starting) = timed(|| {
            let driver = self.job.driver();
            shard(&*driver, 1).map(|_| driver)
        })?;
        let starting = starting.as_secs_f64() * (self.setup.threads as u64 * (shards - 1)) as f64;

        let tried = shards.min(SHARDS_TRIED);
        let mut alone = 0.0;
        let mut share = 0.0;
        for index in (0..tried).map(|step| 1 + (2 * step + 1) * shards / (2 * tried)) {
            let todo = shard(&*driver, index)?;
            alone += driver.cost_alone(&todo, &setup)?;
            share += driver.cost_of(&todo) / driver.whole_cost();
        }
        let together = share * driver.cost_alone(&(0..self.pieces.units).into(), &setup)?;
        Ok((alone / together - 1.0).max(0.0) + starting / self.core_seconds)
    }
}

/// Lowers the budget until this machine can hold one sample.
fn affordable(driver: &dyn Driver, mut setup: Setup) -> Result<Setup, Error> {
    let least = driver.memory_needed(setup.workers);
    while let memory = driver.memory_to_use(&setup)?
        && memory > least
        && driver.sample_bytes(&setup)? > machine::memory_budget()
    {
        setup.memory = least + (memory - least) * 3 / 4;
    }
    Ok(setup)
}

fn mean(guesses: &[f64]) -> f64 {
    guesses.iter().sum::<f64>() / guesses.len() as f64
}

fn error(guesses: &[f64]) -> f64 {
    if guesses.len() < LEAST_SAMPLES {
        return LEAST_ERROR;
    }
    let count = guesses.len() as f64;
    let mean = mean(guesses);
    let variance = guesses.iter().map(|guess| (guess - mean).powi(2)).sum::<f64>() / (count - 1.0);
    ((2.0 * variance.sqrt() / mean).max(ERROR_OF_ONE) / count.sqrt()).max(LEAST_ERROR)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_run_on_no_more_threads_than_there_are_cores() {
        let cores = machine::cores();
        let samplers = |threads| {
            Counter::new().threads(threads).on_real_cores(|| Ok(rayon::current_num_threads()))
        };
        assert_eq!([samplers(1), samplers(cores + 30)], [Ok(1), Ok(cores)]);
    }
}
