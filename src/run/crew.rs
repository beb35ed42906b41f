//! Handing tasks to the workers. Both engines and the lister use this one scheduler.
//!
//! An engine says which of its tasks are independent, and a [`Crew`] runs them on the current rayon
//! pool. Going through one place means that every task checks for cancelling and is timed, and that
//! the traps of nested parallelism are avoided once.

use std::iter::Peekable;
use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;

use super::{CpuClock, Finished};
use crate::cancel::{Cancel, Stoppable, Stopped};
use crate::plan::Subtotal;

/// With this many tasks for each worker, little time is lost in waiting for the last.
const TASKS_PER_WORKER: usize = 8;

/// The workers of the current rayon pool, and whom they report to.
#[derive(Clone, Copy)]
pub(crate) struct Crew<'a> {
    pub cancel: &'a Cancel,
    report: &'a (dyn Fn(Report) + Sync),
    clock: Option<&'a CpuClock>,
    /// Whether the calling thread does every task itself.
    is_alone: bool,
}

/// What an engine tells the runner.
pub(crate) enum Report {
    Finished(Finished),
    /// Work of this cost was done, though its units may be far from finished. A driver that reports
    /// any of its work so must report all of it.
    Worked(f64),
}

impl<'a> Crew<'a> {
    /// A crew that reports to nobody.
    pub fn new(cancel: &'a Cancel) -> Self {
        Self { cancel, report: &drop, clock: None, is_alone: false }
    }

    /// A crew of just the calling thread, so that a sample can be timed by that thread's clock.
    pub fn alone(cancel: &'a Cancel) -> Self {
        Self { is_alone: true, ..Self::new(cancel) }
    }

    pub fn reporting_to(self, report: &'a (dyn Fn(Report) + Sync)) -> Self {
        Self { report, ..self }
    }

    pub fn timed_by(self, clock: Option<&'a CpuClock>) -> Self {
        Self { clock, ..self }
    }

    pub fn size(&self) -> usize {
        if self.is_alone { 1 } else { rayon::current_num_threads() }
    }

    /// Into how many parts each of so many tasks must be cut, to keep every worker busy.
    pub fn parts_for(&self, tasks: usize) -> usize {
        (TASKS_PER_WORKER * (self.size() - 1)).div_ceil(tasks).max(1)
    }

    /// Every task goes through here.
    pub(super) fn attend<R>(&self, task: impl FnOnce() -> Stoppable<R>) -> Stoppable<R> {
        self.cancel.check()?;
        self.clock.inspect(|clock| clock.read_own());
        let outcome = task();
        self.clock.inspect(|clock| clock.read_own());
        outcome
    }

    /// Does independent tasks, which idle workers steal, and returns their results in order.
    pub fn each<T: Send, R: Send>(
        &self,
        tasks: Vec<T>,
        work: impl Fn(T) -> Stoppable<R> + Sync,
    ) -> Stoppable<Vec<R>> {
        let work = |task| self.attend(|| work(task));
        if self.is_alone || tasks.len() < 2 {
            return tasks.into_iter().map(work).collect();
        }
        // Each task is a job of its own. With `par_iter`, a worker that waits for its own tasks
        // could steal half of another's, and would be long in coming back.
        let mut results = Vec::from_iter(tasks.iter().map(|_| Err(Stopped)));
        rayon::scope_fifo(|scope| {
            for (task, result) in tasks.into_iter().zip(&mut results) {
                scope.spawn_fifo(|_| *result = work(task));
            }
        });
        results.into_iter().collect()
    }

    /// Does the tasks in order, no more than `most` at once. Each gets what an earlier one left
    /// behind for it, or else the default.
    pub fn at_most<T: Send, Left: Default>(
        &self,
        most: usize,
        tasks: Vec<T>,
        work: impl Fn(T, &mut Left) -> Stoppable<()> + Sync,
    ) -> Stoppable<()> {
        let places = vec![(); most.min(tasks.len())];
        let tasks = Mutex::new(tasks.into_iter());
        let next = || tasks.lock().expect("a worker panicked").next();
        self.each(places, |()| {
            let mut left = Left::default();
            std::iter::from_fn(next).try_for_each(|task| work(task, &mut left))
        })?;
        Ok(())
    }

    /// Drops things that hold much memory, which one worker would be slow to give back.
    pub fn discard<T: Send>(&self, things: Vec<T>) -> Stoppable<()> {
        self.each(things, |_| Ok(())).map(drop)
    }

    /// Does two independent tasks of different kinds.
    pub fn both<A: Send, B: Send>(
        &self,
        one: impl FnOnce() -> Stoppable<A> + Send,
        other: impl FnOnce() -> Stoppable<B> + Send,
    ) -> Stoppable<(A, B)> {
        let (one, other) = (|| self.attend(one), || self.attend(other));
        let (one, other) = if self.is_alone { (one(), other()) } else { rayon::join(one, other) };
        Ok((one?, other?))
    }

    /// For tasks that are too many to list: workers claim them one by one, in order.
    pub fn in_turn<T: Send>(
        &self,
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Stoppable<()> + Sync,
    ) -> Stoppable<()> {
        tasks.par_bridge().try_for_each(|task| self.attend(|| work(task)))
    }

    /// Starts tasks in order, each once there is room for it. A task takes a share of the room,
    /// from 0 to 1, and idle workers help with those that are under way.
    pub fn admit<T: Send>(
        &self,
        tasks: impl Iterator<Item = (f64, T)> + Send,
        work: impl Fn(T) -> Stoppable<()> + Sync,
    ) -> Stoppable<()> {
        let queue = Mutex::new(Queue { waiting: tasks.peekable(), running: 0, taken: 0.0 });
        // Only a cancelled task fails.
        let work = |task| _ = self.attend(|| work(task));
        rayon::scope(|scope| self.admit_more(scope, &queue, &work));
        self.cancel.check()
    }

    fn admit_more<'s, T: Send + 's>(
        &'s self,
        scope: &rayon::Scope<'s>,
        queue: &'s Mutex<Queue<impl Iterator<Item = (f64, T)> + Send>>,
        work: &'s (impl Fn(T) + Sync),
    ) {
        let Queue { waiting, running, taken } = &mut *queue.lock().expect("a worker panicked");
        while !self.cancel.is_cancelled()
            && let Some((share, task)) =
                waiting.next_if(|(share, _)| *running == 0 || *taken + share <= 1.0)
        {
            *running += 1;
            *taken += share;
            scope.spawn(move |scope| {
                work(task);
                queue.lock().expect("a worker panicked").release(share);
                self.admit_more(scope, queue, work);
            });
        }
    }

    pub fn report(&self, report: Report) {
        (self.report)(report);
    }

    pub fn finished(&self, units: Range<u64>, subtotal: impl Into<Subtotal>) {
        self.report(Report::Finished(Finished { units, subtotal: subtotal.into() }));
    }
}

/// Cuts a range into the fewest parts of at most `limit`, about equally long.
pub(crate) fn parts(range: Range<usize>, limit: usize) -> impl Iterator<Item = Range<usize>> {
    let count = range.len().div_ceil(limit.max(1));
    let end = move |part: usize| range.start + part * range.len() / count;
    (0..count).map(move |part| end(part)..end(part + 1))
}

struct Queue<I: Iterator> {
    waiting: Peekable<I>,
    running: usize,
    /// The share of the room that the running tasks have.
    taken: f64,
}

impl<I: Iterator> Queue<I> {
    fn release(&mut self, share: f64) {
        self.running -= 1;
        self.taken -= share;
    }
}

/// Scratch space for each worker of the current pool, made when first used.
#[derive(Debug)]
pub(crate) struct PerWorker<T>(Vec<Own<T>>);

/// Aligned so that two workers never share a cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Own<T>(Mutex<Option<T>>);

impl<T: Default> PerWorker<T> {
    pub fn new() -> Self {
        Self((0..=rayon::current_num_threads()).map(|_| Own::default()).collect())
    }

    pub fn into_all(self) -> Vec<T> {
        self.0
            .into_iter()
            .filter_map(|own| own.0.into_inner().expect("a worker panicked"))
            .collect()
    }

    /// Lends this worker's scratch. `work` must not share tasks: it could be handed one back.
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let worker = rayon::current_thread_index().map_or(0, |worker| worker + 1);
        work(self.0[worker].0.lock().expect("a worker panicked").get_or_insert_default())
    }
}
