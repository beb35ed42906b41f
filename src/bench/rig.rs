//! Running passes side by side, each on a thread of its own.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use rayon::ThreadPool;

use super::Workload;
use crate::simd::Vectors;
use crate::{Cancel, Counter, Error};

/// Why passes ended early.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum Trouble {
    #[error("cancelled")]
    Cancelled,
    #[error("wrong result on thread {thread}, unit {unit} ({} workload, n = {}): {what}", workload.name(), workload.size())]
    Wrong { thread: usize, unit: u64, workload: Workload, what: String },
}

type Pass = dyn Fn(Workload, &Cancel) -> Result<u128, Error> + Sync;

pub(crate) struct Rig {
    /// Pools of one thread each, so that passes share nothing.
    threads: Vec<ThreadPool>,
    pass: Box<Pass>,
}

impl Rig {
    pub fn new(threads: usize, vectors: Vectors) -> Result<Self, Error> {
        Self::with_pass(threads, Box::new(move |workload, cancel| workload.pass(vectors, cancel)))
    }

    pub fn with_pass(threads: usize, pass: Box<Pass>) -> Result<Self, Error> {
        Ok(Self {
            threads: (0..threads).map(|_| Counter::pool(1)).collect::<Result<_, _>>()?,
            pass,
        })
    }

    /// Has `threads` threads claim numbered units for as long as `next` names a workload for
    /// them. Every answer is checked, and `passed` told of it. Returns the seconds taken.
    pub fn run(
        &self,
        threads: usize,
        cancel: &Cancel,
        next: impl Fn(u64) -> Option<Workload> + Sync,
        passed: impl Fn(Workload) + Sync,
    ) -> Result<f64, Trouble> {
        let (claimed, stop) = (AtomicU64::new(0), cancel.child());
        let work = |thread: usize| loop {
            let unit = claimed.fetch_add(1, Ordering::Relaxed);
            let workload = next(unit).filter(|_| !stop.is_cancelled())?;
            let what = match (self.pass)(workload, &stop) {
                Ok(found) if found == workload.answer() => {
                    passed(workload);
                    continue;
                }
                Err(Error::Cancelled) => return None,
                Ok(found) => format!(
                    "counted {found} {}, but there are {}",
                    workload.unit(),
                    workload.answer()
                ),
                Err(error) => error.to_string(),
            };
            stop.cancel();
            return Some(Trouble::Wrong { thread: thread + 1, unit: unit + 1, workload, what });
        };

        let start = Instant::now();
        let wrong: Vec<_> = std::thread::scope(|scope| {
            let pools = self.threads[..threads].iter().enumerate();
            let running: Vec<_> = pools
                .map(|(thread, pool)| scope.spawn(move || pool.install(|| work(thread))))
                .collect();
            running
                .into_iter()
                .filter_map(|thread| thread.join().expect("a pass panicked"))
                .collect()
        });
        match wrong.into_iter().next() {
            Some(trouble) => Err(trouble),
            None if cancel.is_cancelled() => Err(Trouble::Cancelled),
            None => Ok(start.elapsed().as_secs_f64()),
        }
    }
}
