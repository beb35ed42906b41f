//! Wall time, less the time for which the process was suspended.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(50);
/// A longer silence means that the process was not running.
const LONGEST_GAP: Duration = Duration::from_millis(500);

/// A clock for rates and estimates. It stands still while the process is stopped, its job is
/// suspended or its machine sleeps.
///
/// No system clock leaves all of those out, so a thread looks at the time often, and skips the
/// gaps.
///
/// ```
/// let stopwatch = queens::Stopwatch::start();
/// queens::count(10)?;
/// println!("{:?}", stopwatch.elapsed());
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stopwatch(Arc<Mutex<Laps>>);

#[derive(Debug)]
struct Laps {
    last: Instant,
    running: Duration,
    suspensions: u64,
}

impl Laps {
    fn tick(&mut self, now: Instant) {
        match now.saturating_duration_since(self.last) {
            gap if gap <= LONGEST_GAP => self.running += gap,
            _ => self.suspensions += 1,
        }
        self.last = now;
    }
}

impl Stopwatch {
    /// Starts from zero.
    pub fn start() -> Self {
        let laps = Laps { last: Instant::now(), running: Duration::ZERO, suspensions: 0 };
        let laps = Arc::new(Mutex::new(laps));
        let watched = Arc::downgrade(&laps);
        std::thread::spawn(move || {
            while watched.upgrade().map(|laps| Self(laps).elapsed()).is_some() {
                std::thread::sleep(TICK);
            }
        });
        Self(laps)
    }

    /// The time for which the process has run since the start.
    pub fn elapsed(&self) -> Duration {
        self.read(|laps| laps.running)
    }

    /// How often the process was suspended since the start.
    pub fn suspensions(&self) -> u64 {
        self.read(|laps| laps.suspensions)
    }

    fn read<T>(&self, figure: impl FnOnce(&Laps) -> T) -> T {
        let mut laps = self.0.lock().expect("a tick cannot panic");
        laps.tick(Instant::now());
        figure(&laps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_gap_is_left_out() {
        let start = Instant::now();
        let mut laps = Laps { last: start, running: Duration::ZERO, suspensions: 0 };
        for milliseconds in [50, 100, 60_100, 60_150] {
            laps.tick(start + Duration::from_millis(milliseconds));
        }
        assert_eq!((laps.running.as_millis(), laps.suspensions), (150, 1));
    }
}
