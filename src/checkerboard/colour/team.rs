//! The workers that share one piece of work.

use std::ops::Range;

use rayon::prelude::*;

use crate::cancel::{Cancel, Stoppable};
use crate::simd::Vectors;

/// With this many tasks for each worker, little time is lost in waiting for the last.
const TASKS_PER_WORKER: usize = 8;

#[derive(Clone, Copy)]
pub struct Team<'a> {
    pub vectors: Vectors,
    pub cancel: &'a Cancel,
    pub help: Help,
}

/// Who helps the calling thread.
#[derive(Clone, Copy)]
pub enum Help {
    Nobody,
    /// Idle workers of the current pool.
    Pool,
    /// So many workers, whose tasks are only traced.
    #[cfg(test)]
    Simulated(usize),
}

impl Team<'_> {
    pub fn workers(&self) -> usize {
        match self.help {
            Help::Nobody => 1,
            Help::Pool => rayon::current_num_threads(),
            #[cfg(test)]
            Help::Simulated(workers) => workers,
        }
    }

    /// Into how many parts each of so many tasks must be cut, to keep every worker busy.
    pub fn parts_for(&self, tasks: usize) -> usize {
        (TASKS_PER_WORKER * (self.workers() - 1)).div_ceil(tasks).max(1)
    }

    /// Does independent tasks, and returns their results in order.
    pub fn each<T: Send, R: Send>(
        &self,
        tasks: Vec<T>,
        work: impl Fn(T) -> Stoppable<R> + Sync,
    ) -> Stoppable<Vec<R>> {
        let work = |task| self.cancel.check().and_then(|()| work(task));
        match self.help {
            Help::Nobody => tasks.into_iter().map(work).collect(),
            Help::Pool => tasks.into_par_iter().with_max_len(1).map(work).collect(),
            #[cfg(test)]
            Help::Simulated(_) => crate::testing::schedule::fork(tasks, work).into_iter().collect(),
        }
    }

    /// The same for two tasks of different kinds.
    pub fn both<R: Send>(
        &self,
        mut one: impl FnMut() -> Stoppable<R> + Send,
        mut other: impl FnMut() -> Stoppable<R> + Send,
    ) -> Stoppable<[R; 2]> {
        let tasks: Vec<&mut (dyn FnMut() -> Stoppable<R> + Send)> = vec![&mut one, &mut other];
        let mut results = self.each(tasks, |task| task())?.into_iter();
        Ok(std::array::from_fn(|_| results.next().expect("there are two")))
    }
}

/// Cuts a range into the fewest parts of at most `limit`, about equally long.
pub fn parts(range: Range<usize>, limit: usize) -> impl Iterator<Item = Range<usize>> {
    let count = range.len().div_ceil(limit.max(1));
    let end = move |part: usize| range.start + part * range.len() / count;
    (0..count).map(move |part| end(part)..end(part + 1))
}
