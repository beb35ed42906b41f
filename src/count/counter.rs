//! The options of a count, and the ways to run one.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Answer, Count, Job, JobOptions, self_check};
use crate::backtrack::turns;
use crate::plan::{Plan, Subtotal, UnitSet};
use crate::run::{self, CpuClock, Crew, Driver, Finished, Method, Setup};
use crate::simd::Vectors;
use crate::{Board, Cancel, Engine, Error, Kernel, Progress, Symmetry};
use crate::{machine, published};

/// Counts or collects solutions, with options.
///
/// ```
/// use queens::{Board, Counter, Engine};
///
/// let counter = Counter::new().threads(2).engine(Engine::Backtrack).split_depth(1);
/// assert_eq!(counter.count(&Board::new(10)?)?.solutions, 724);
/// # Ok::<(), queens::Error>(())
/// ```
///
/// Unless given [`threads`](Self::threads), it works in the rayon pool that it is called from:
///
/// ```
/// # use queens::{Board, Counter};
/// let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build()?;
/// let count = pool.install(|| Counter::new().count(&Board::new(9)?))?;
/// assert_eq!((count.solutions, count.threads), (352, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Counter {
    pub(crate) options: JobOptions,
    pub(crate) cancel: Cancel,
    threads: Option<usize>,
    pub(super) kernel: Kernel,
    memory: Option<u64>,
    observer: Observer,
    /// Where the workers' CPU time is added up, if anyone wants it.
    pub(crate) clock: Option<Arc<CpuClock>>,
}

#[derive(Clone, Default)]
struct Observer(Option<Arc<dyn Fn(Progress) + Send + Sync>>);

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Some(..)" } else { "None" })
    }
}

impl Counter {
    /// The numbers of threads that a counter takes.
    pub const THREADS: RangeInclusive<usize> = 1..=4096;

    /// A counter that makes the fastest choices.
    pub fn new() -> Self {
        Self::default()
    }

    /// Works in a pool of its own, of 1 to 4096 threads.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Chooses the engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { options: JobOptions { engine, ..self.options }, ..self }
    }

    /// Chooses the engine's plan, by its number. By default: the fastest for the board.
    ///
    /// Every engine has a plan 1, and a plan 3 for partial boards. Plans 2 and 4 are the
    /// checkerboard engine's, for empty boards from n = 4: for a total, and for a count by column.
    ///
    /// ```
    /// # use queens::{Board, Counter};
    /// let count = Counter::new().plan(2).count(&Board::new(12)?)?;
    /// assert_eq!((count.solutions, count.plan_version), (14_200, 2));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn plan(self, version: u32) -> Self {
        Self { options: JobOptions { plan: Some(version), ..self.options }, ..self }
    }

    /// Chooses the instruction set.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Chooses how much symmetry to use. By default: all on an empty board, none on another.
    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { options: JobOptions { symmetry: Some(symmetry), ..self.options }, ..self }
    }

    /// Uses the backtracker, with a subtree for each placement of the first 1 to 8 rows.
    pub fn split_depth(self, rows: usize) -> Self {
        Self { options: JobOptions { depth: Some(rows), ..self.options }, ..self }
    }

    /// Keeps a count for each column of the top row's queen, in [`Count::by_column`]. It applies to
    /// estimates and long counts too.
    pub fn by_column(self) -> Self {
        Self { options: JobOptions { by_column: true, ..self.options }, ..self }
    }

    /// Limits the bytes that the checkerboard engine, or collected solutions, may take. By
    /// default: [`machine::memory_budget`], of which a count takes at most 3.9 GB and 112 MiB
    /// for each thread. No budget goes beyond what a `ulimit` leaves.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Stops when `cancel` is thrown.
    pub fn cancel_with(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Calls `observer` as work finishes. Calls come from the workers, one at a time, and hold up
    /// the one that makes them.
    ///
    /// ```
    /// # use queens::{Board, Counter};
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// let counter = Counter::new().on_progress(move |progress| sender.send(progress).unwrap());
    /// counter.count(&Board::new(8)?)?;
    /// assert_eq!(receiver.try_iter().last().unwrap().fraction, 1.0);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn on_progress(self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { observer: Observer(Some(Arc::new(observer))), ..self }
    }

    /// The job that this counter would make of `board`, or why it cannot.
    pub fn job(&self, board: &Board) -> Result<Job, Error> {
        self.threads.map_or(Ok(()), Self::check_threads)?;
        let job = Job::new(board, self.options)?;
        if job.plan == Plan::Terms {
            machine::check_room_for_plan(board.size())?;
        }
        Ok(job)
    }

    /// Roughly how long a count would take, by a model that knows nothing of this machine's speed.
    /// It answers at once; an [`estimate`](Self::estimate) measures.
    pub fn guess_time(&self, board: &Board) -> Result<Duration, Error> {
        let (driver, threads) = (self.job(board)?.driver(), self.thread_count());
        driver.memory_to_use(&self.setup(Method::Fastest)?)?;
        Ok(Duration::try_from_secs_f64(driver.whole_cost() / threads as f64)
            .unwrap_or(Duration::MAX))
    }

    /// Counts the ways to complete `board`. A total that differs from the published one is an
    /// [`Error::Verification`].
    pub fn count(&self, board: &Board) -> Result<Count, Error> {
        let job = self.job(board)?;
        self.in_pool(|| {
            let driver = job.driver();
            let all = (0..driver.numbering().units()).into();
            let show = |progress| self.tell(progress);
            let sum = self.run(&job, &*driver, &all, Method::Fastest, &|_| {}, &show)?;
            all.is_empty().then(|| show(Progress::new(0, 0)));
            self.count_of(&job, job.answer(driver.numbering(), &sum)?)
        })
    }

    /// Counts an empty board's solutions up to rotation and reflection.
    ///
    /// ```
    /// assert_eq!(queens::Counter::new().count_unique(8)?.solutions, 12);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_unique(&self, size: usize) -> Result<Count, Error> {
        let all = self.count(&Board::new(size)?)?;
        Ok(all.with(self.unique_of(size, all.solutions)?))
    }

    /// Counts the completions of `board` for each column of the top row's queen.
    ///
    /// ```
    /// # use queens::{Board, Counter};
    /// let count = Counter::new().count_by_column(&Board::new(8)?)?;
    /// assert_eq!(count.solutions, [4, 8, 16, 18, 18, 16, 8, 4]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn count_by_column(&self, board: &Board) -> Result<Count<Vec<u128>>, Error> {
        let count = self.clone().by_column().count(board)?;
        Ok(count.with(count.by_column.clone().unwrap_or_default()))
    }

    /// The solutions of an empty board up to rotation and reflection, given their `total`. That
    /// takes a small count of the symmetric ones. A total that cannot be right is an
    /// [`Error::Verification`].
    pub fn unique_of(&self, size: usize, total: u128) -> Result<u128, Error> {
        Board::new(size)?;
        let unique = self.in_pool(|| turns::fundamental(size, total, &self.cancel))?;
        published::check(size, unique, published::unique(size))
    }

    /// Counts some of a plan's units in the current pool, as [`run::run`] does, once the kernel has
    /// passed its trial.
    pub(crate) fn run(
        &self,
        job: &Job,
        driver: &dyn Driver,
        todo: &UnitSet,
        method: Method,
        keep: &(dyn Fn(&Finished) + Sync),
        show: &(dyn Fn(Progress) + Sync),
    ) -> Result<Subtotal, Error> {
        let setup = self.setup(method)?;
        show(Progress { total: todo.len(), ..Progress::default() });
        if driver.cost_of(todo) > self_check::WORTHWHILE_SECONDS {
            self_check::run(job.plan, setup.vectors, &self.cancel)?;
        }
        let crew = Crew::new(&self.cancel).timed_by(self.clock.as_deref());
        run::run(driver, todo, &setup, crew, keep, show)
    }

    /// Counts a whole job in the current pool, but only until `is_enough` says so of some result.
    pub(super) fn run_until(
        &self,
        job: &Job,
        driver: &dyn Driver,
        is_enough: impl FnMut(&Finished) -> bool + Send,
    ) -> Result<(), Error> {
        let (enough, is_enough) = (self.cancel.child(), Mutex::new(is_enough));
        let keep = |finished: &Finished| {
            if is_enough.lock().expect("a worker panicked")(finished) {
                enough.cancel();
            }
        };
        let (counter, all) =
            (self.clone().cancel_with(enough.clone()), (0..driver.numbering().units()).into());
        match counter.run(job, driver, &all, Method::Fastest, &keep, &|_| {}) {
            Ok(_) | Err(Error::Cancelled) => Ok(self.cancel.check()?),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn count_of(&self, job: &Job, answer: Answer) -> Result<Count, Error> {
        Ok(Count { by_column: answer.by_column, ..self.describe(job, answer.total)? })
    }

    pub(crate) fn describe<T>(&self, job: &Job, solutions: T) -> Result<Count<T>, Error> {
        let kernel = Vectors::new(self.kernel)?.kernel;
        Ok(Count {
            solutions,
            by_column: None,
            engine: job.engine(),
            plan_version: job.plan_version(),
            symmetry: job.symmetry,
            kernel,
            threads: self.thread_count(),
        })
    }

    pub(crate) fn setup(&self, method: Method) -> Result<Setup, Error> {
        let memory = self.memory.unwrap_or_else(machine::memory_budget);
        let memory = memory.min(machine::ceiling(self.thread_count()));
        Ok(Setup {
            vectors: Vectors::new(self.kernel)?,
            memory,
            is_frugal: self.memory.is_none(),
            method,
            workers: self.thread_count(),
        })
    }

    pub(crate) fn tell(&self, progress: Progress) {
        self.observer.0.iter().for_each(|observer| observer(progress));
    }

    /// For work that is already in this counter's pool, and should not make another.
    pub(super) fn in_current_pool(self) -> Self {
        Self { threads: None, ..self }
    }

    pub(crate) fn thread_count(&self) -> usize {
        self.threads.unwrap_or_else(rayon::current_num_threads)
    }

    /// Runs `work` in this counter's rayon pool: a new one if it was given
    /// [`threads`](Self::threads), and else the current one.
    pub fn in_pool<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        match self.threads {
            Some(threads) => Self::pool(threads)?.install(work),
            None => work(),
        }
    }

    fn check_threads(threads: usize) -> Result<(), Error> {
        let reason = || format!("the number of threads must be from 1 to 4096, not {threads}");
        if Self::THREADS.contains(&threads) { Ok(()) } else { Err(Error::invalid(reason())) }
    }

    pub(crate) fn pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
        Self::check_threads(threads)?;
        machine::check_ulimit(threads)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map_err(|error| Error::Threads(error.to_string()))
    }
}
