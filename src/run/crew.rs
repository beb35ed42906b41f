//! The rayon workers, as an engine sees them.

use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;

use super::Finished;
use crate::cancel::{Cancel, Stoppable};

/// An engine says which tasks are independent; the crew decides who runs them.
pub(crate) struct Crew<'a> {
    pub cancel: &'a Cancel,
    report: &'a (dyn Fn(Finished) + Sync),
}

impl<'a> Crew<'a> {
    pub fn new(cancel: &'a Cancel, report: &'a (dyn Fn(Finished) + Sync)) -> Self {
        Self { cancel, report }
    }

    pub fn size(&self) -> usize {
        rayon::current_num_threads()
    }

    /// Workers claim the tasks one by one, in order.
    pub fn each<T: Send>(
        &self,
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Stoppable<()> + Sync,
    ) -> Stoppable<()> {
        tasks.par_bridge().try_for_each(|task| self.cancel.check().and_then(|()| work(task)))
    }

    /// Splits one task into parts, which workers with nothing else to do will steal.
    pub fn share<T: Sync, R: Send>(
        &self,
        parts: &[T],
        work: impl Fn(&T) -> Stoppable<R> + Sync,
    ) -> Stoppable<Vec<R>> {
        let parts = parts.par_iter().with_max_len(1);
        parts.map(|part| self.cancel.check().and_then(|()| work(part))).collect()
    }

    pub fn finished(&self, units: Range<u64>, subtotal: u128) {
        (self.report)(Finished { units, subtotal });
    }
}

/// Scratch space for each worker of the current pool, made when first used.
pub(crate) struct PerWorker<T>(Vec<Own<T>>);

/// Aligned so that two workers never share a cache line.
#[derive(Default)]
#[repr(align(128))]
struct Own<T>(Mutex<Option<T>>);

impl<T: Default> PerWorker<T> {
    pub fn new() -> Self {
        Self((0..=rayon::current_num_threads()).map(|_| Own::default()).collect())
    }

    /// Lends this worker's scratch. `work` must not share tasks: it could be handed one back.
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let worker = rayon::current_thread_index().map_or(0, |worker| worker + 1);
        work(self.0[worker].0.lock().expect("a worker panicked").get_or_insert_default())
    }
}
