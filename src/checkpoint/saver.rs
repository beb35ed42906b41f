//! Counting some units while a thread of its own saves them.
//!
//! A save waits for the disk, which on a cluster can take seconds. So the workers only send their
//! finished units down a channel, and never wait for it. If saving fails, the count is stopped,
//! since its work would be lost.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::header::SECOND_OPINION;
use super::{CheckpointError, Notice, Run, Store};
use crate::plan::UnitSet;
use crate::run::{CpuClock, Driver, Finished, Method};
use crate::{Cancel, Counter, Error, Progress};

pub(super) const SAVE_EVERY: Duration = Duration::from_secs(2);
/// How soon a request to stop is noticed. A launcher may kill us a second after asking.
const POLL: Duration = Duration::from_millis(50);

/// What one run has to count for a checkpoint.
pub(super) struct UnitsToCount<'a> {
    pub driver: &'a dyn Driver,
    /// All the units that the file is for.
    pub ours: UnitSet,
    /// Those still to be counted.
    pub todo: UnitSet,
}

impl UnitsToCount<'_> {
    /// Counts in the current pool, as a new run of the store. Progress includes what was done
    /// before. If it returns [`Error::Cancelled`], all that was finished is on disk.
    pub fn count(
        &self,
        store: &mut Store,
        counter: &Counter,
        listener: &dyn Fn(Notice),
    ) -> Result<(), Error> {
        let Self { driver, ours, todo } = self;
        let total = ours.len();
        if todo.is_empty() {
            counter.tell(Progress::new(total, total));
            return Ok(());
        }
        let left = driver.cost_of(todo) / driver.cost_of(ours).max(f64::MIN_POSITIVE);
        let restored = total - todo.len();
        let overall = |run: Progress| Progress {
            finished: restored + run.finished,
            total,
            fraction: 1.0 - left * (1.0 - run.fraction),
        };
        if restored > 0 {
            listener(Notice::Resuming {
                path: store.path().into(),
                progress: overall(Progress::default()),
                cpu_seconds: store.ledger.cpu_seconds(),
            });
        }

        let job = store.ledger.header.job.clone();
        let method = match store.ledger.header.seed {
            None => Method::Fastest,
            Some(SECOND_OPINION) => Method::SecondOpinion,
            Some(_) => Method::Recheck,
        };
        let run = store.begin(Run::starting(&counter.describe(&job, ())?))?;
        let halt = counter.cancel.child();
        let (mut counter, clock) =
            (counter.clone().cancel_with(halt.clone()), Arc::new(CpuClock::new()));
        counter.clock = Some(clock.clone());
        let (sender, receiver) = mpsc::channel();
        std::thread::scope(|scope| {
            let saver = scope.spawn(|| {
                keep_saving(store, run, receiver, &clock, &halt).inspect_err(|_| halt.cancel())
            });
            // If the saver has ended, for whatever reason, counting on would be in vain.
            let halt = halt.clone();
            let keep = move |finished: &Finished| {
                sender.send(finished.clone()).unwrap_or_else(|_| halt.cancel())
            };
            let counted = counter.run(&job, *driver, todo, method, &keep, &|progress| {
                counter.tell(overall(progress))
            });
            drop(keep);
            saver.join().expect("the saver panicked")?;
            counted.map(drop)
        })
    }
}

/// Saves what arrives until its sender is dropped, and at once when the count is told to stop.
fn keep_saving(
    store: &mut Store,
    run: u32,
    arrivals: Receiver<Finished>,
    clock: &CpuClock,
    halt: &Cancel,
) -> Result<(), CheckpointError> {
    let mut last_save = Instant::now();
    let mut unsaved = Vec::new();
    loop {
        let arrival = arrivals.recv_timeout(POLL).map(|finished| unsaved.push(finished));
        let is_over = arrival == Err(RecvTimeoutError::Disconnected);
        let is_urgent = halt.is_cancelled() && !unsaved.is_empty();
        if is_over || is_urgent || last_save.elapsed() >= SAVE_EVERY {
            last_save = Instant::now();
            unsaved.extend(arrivals.try_iter());
            store.save(run, &std::mem::take(&mut unsaved), clock.seconds())?;
        }
        if is_over {
            return Ok(());
        }
    }
}
