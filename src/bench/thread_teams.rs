//! Running benchmark passes on many threads.
//!
//! A *pass* is one small count, which could not keep hundreds of threads busy. So the threads are
//! divided into *teams*. Each team repeats passes by itself and shares nothing with the others, and
//! their rates are added up.

use std::sync::mpsc;
use std::time::Duration;

use queens::{Cancel, Counter, Error, Kernel, Stopwatch};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Workload;

type Pass = dyn Fn(Workload, &Cancel) -> Result<u128, Error> + Sync;

pub(crate) struct ThreadTeams {
    teams: Vec<ThreadPool>,
    /// Each team's, if they are pinned.
    pub cores: Option<Vec<usize>>,
    /// Tests put a faulty one here.
    pub(super) pass: Box<Pass>,
}

/// What the teams did in a stretch of time.
pub(crate) struct TimedRun {
    pub paces: Vec<Pace>,
    /// Why it ended early. A wrong answer is an [`Error::Verification`].
    pub end: Result<(), Error>,
}

/// What one team did.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    pub passes: u64,
    /// When the last of them ended.
    pub elapsed: Duration,
    pub was_wrong: bool,
}

impl Pace {
    /// In passes a second.
    pub fn rate(self) -> f64 {
        self.passes as f64 / self.elapsed.as_secs_f64().max(f64::MIN_POSITIVE)
    }
}

impl ThreadTeams {
    /// Deals the threads evenly into as few teams as `largest_team` allows.
    pub fn new(threads: usize, largest_team: usize, kernel: Kernel) -> Result<Self, Error> {
        queens::machine::check_ulimit(2 * threads)?;
        let teams = threads.div_ceil(largest_team);
        let pool = |team| ThreadPoolBuilder::new().num_threads((threads + team) / teams).build();
        let teams: Result<_, _> = (0..teams).map(pool).collect();
        let pass = move |workload: Workload, cancel: &Cancel| {
            workload.pass(Counter::new().kernel(kernel).cancel_with(cancel.clone()))
        };
        Ok(Self {
            teams: teams.map_err(|error| Error::Threads(error.to_string()))?,
            cores: None,
            pass: Box::new(pass),
        })
    }

    /// The cores that this process may be pinned to: none, where the system will not say.
    pub fn allowed_cores() -> Vec<usize> {
        core_affinity::get_core_ids().into_iter().flatten().map(|core| core.id).collect()
    }

    /// Deals teams of one thread to these cores in turn, if the system lets it.
    pub fn pin(&mut self, cores: &[usize]) {
        let cores: Vec<_> = cores.iter().copied().cycle().take(self.teams.len()).collect();
        let pin = |(pool, &id): (&ThreadPool, _)| {
            pool.install(|| core_affinity::set_for_current(core_affinity::CoreId { id }))
        };
        let is_pinned = !cores.is_empty() && self.teams.iter().zip(&cores).all(pin);
        self.cores = is_pinned.then_some(cores);
    }

    /// Has each team take the workloads in turn, until one of its passes ends after `time`.
    /// `passed` is told when each pass ended. Time spent suspended does not count.
    pub fn run(
        &self,
        workloads: &[Workload],
        time: Duration,
        cancel: &Cancel,
        mut passed: impl FnMut(Duration),
    ) -> TimedRun {
        let (stopwatch, halt) = (&Stopwatch::start(), &cancel.child());
        let mut run = TimedRun { paces: vec![Pace::default(); self.teams.len()], end: Ok(()) };
        let (sender, answers) = mpsc::channel();
        std::thread::scope(|scope| {
            for (team, pool) in self.teams.iter().enumerate() {
                let sender = sender.clone();
                let work = move || {
                    for &workload in workloads.iter().cycle() {
                        let verdict = self.checked_pass(team, workload, halt);
                        let elapsed = stopwatch.elapsed();
                        let is_last = verdict.is_err() || elapsed >= time;
                        if sender.send((team, verdict, elapsed)).is_err() || is_last {
                            break;
                        }
                    }
                };
                scope.spawn(|| pool.install(work));
            }
            drop(sender);
            for (team, verdict, elapsed) in answers {
                let pace = &mut run.paces[team];
                let Err(error) = verdict else {
                    *pace = Pace { passes: pace.passes + 1, elapsed, was_wrong: false };
                    passed(elapsed);
                    continue;
                };
                halt.cancel();
                pace.was_wrong = matches!(error, Error::Verification(_));
                if run.end.is_ok() || pace.was_wrong {
                    run.end = Err(error);
                }
            }
        });
        run
    }

    fn checked_pass(&self, team: usize, workload: Workload, halt: &Cancel) -> Result<(), Error> {
        let (noun, answer) = (workload.noun(), workload.answer());
        let fault = match (self.pass)(workload, halt) {
            Ok(found) if found != answer => {
                format!("counted {found} {noun}, but there are {answer}")
            }
            Err(Error::Verification(fault)) => fault,
            Err(error) => return Err(error),
            // The scalar search never looks at the switch.
            Ok(_) if halt.is_cancelled() => return Err(Error::Cancelled),
            Ok(_) => return Ok(()),
        };
        let place = match &self.cores {
            Some(cores) => format!(" on core {}", cores[team]),
            None => String::new(),
        };
        let (name, size) = (workload.name(), workload.size());
        Err(Error::Verification(format!(
            "wrong result{place} ({name} workload, n = {size}): {fault}"
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_are_dealt_evenly_into_teams() {
        let sizes = |threads| {
            let thread_teams = ThreadTeams::new(threads, 8, Kernel::Auto).unwrap();
            Vec::from_iter(thread_teams.teams.iter().map(ThreadPool::current_num_threads))
        };
        assert_eq!([3, 8, 9, 17].map(sizes), [vec![3], vec![8], vec![4, 5], vec![5, 6, 6]]);
    }

    #[test]
    fn a_lack_of_memory_is_not_blamed_on_the_cpu() {
        let mut thread_teams = ThreadTeams::new(1, 1, Kernel::Auto).unwrap();
        thread_teams.pass = Box::new(|_, _| {
            Ok(Counter::new().plan(2).memory(1).count(&queens::Board::new(8)?)?.solutions)
        });
        let run = thread_teams.run(&[Workload::Vector], Duration::ZERO, &Cancel::new(), |_| {});
        assert!(matches!(run.end, Err(Error::Memory { .. })) && !run.paces[0].was_wrong);
    }
}
