//! Measuring CPU time, which unlike wall time does not grow when other programs want the cores.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use cpu_time::ThreadTime;

use super::PerWorker;

/// The CPU time that one count's workers have used.
///
/// The process's own clock will not do, since a program may run several counts at once. No portable
/// call reads another thread's clock, so each worker reads its own before and after every task.
#[derive(Debug)]
pub(crate) struct CpuClock {
    /// What each worker's clock showed when it last looked.
    readings: PerWorker<Option<Duration>>,
    nanoseconds: AtomicU64,
}

impl CpuClock {
    /// For the workers of the current pool.
    pub fn new() -> Self {
        Self { readings: PerWorker::new(), nanoseconds: AtomicU64::new(0) }
    }

    /// Adds what the calling worker has used since its last call.
    pub fn read_own(&self) {
        let now = ThreadTime::now().as_duration();
        let before = self.readings.with(|reading| reading.replace(now)).unwrap_or(now);
        self.nanoseconds.fetch_add(now.saturating_sub(before).as_nanos() as u64, Ordering::Relaxed);
    }

    pub fn seconds(&self) -> f64 {
        self.nanoseconds.load(Ordering::Relaxed) as f64 / 1e9
    }
}

/// Does some work on this thread, and returns its result with the CPU time that it took.
///
/// On Windows it is the wall time. A thread's clock there moves in steps of 16 ms, and so would give
/// most samples no time at all.
pub(crate) fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<(T, Duration), E> {
    #[cfg(windows)]
    let start = std::time::Instant::now();
    #[cfg(not(windows))]
    let start = ThreadTime::now();
    Ok((work()?, start.elapsed()))
}

#[test]
fn time_spent_waiting_for_a_core_or_on_other_threads_is_not_counted() {
    let nap = Duration::from_millis(200);
    let clock = CpuClock::new();
    clock.read_own();
    let busy = move || while ThreadTime::now().as_duration() < nap {};
    let ((), time) = timed(|| std::thread::spawn(busy).join()).unwrap();
    clock.read_own();
    assert!((time < nap / 2 || cfg!(windows)) && clock.seconds() < nap.as_secs_f64() / 2.0);
}
