//! Timing a sample of the work, for an estimate.
//!
//! A real count streams thousands of lists past each tree. A sample grows one tree, streams a few
//! random lists past it, and scales the time up.

use std::time::Duration;

use crate::cancel::Stoppable;

/// Work is timed for at least this long, so that caches are as warm as in a real run.
pub const ENOUGH: Duration = Duration::from_millis(30);

/// Work that was timed: a time, and how many things were done in it.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub time: Duration,
    pub amount: usize,
}

/// The seconds that each of `all` things takes, with its share of the time spent in `growing` the
/// tree that they are streamed past. Each call of `stream` times a few of them, chosen at random.
pub fn seconds_each(
    growing: Duration,
    all: usize,
    mut stream: impl FnMut() -> Stoppable<Timing>,
) -> Stoppable<f64> {
    // The first call pays for fresh memory, which a real run does only once. A long one hides that.
    let mut total = Some(stream()?).filter(|first| first.time > 8 * ENOUGH).unwrap_or_default();
    while total.time < ENOUGH.max(growing / 4) {
        let Timing { time, amount } = stream()?;
        total.time += time;
        total.amount += amount;
    }
    Ok(growing.as_secs_f64() / all as f64 + total.time.as_secs_f64() / total.amount as f64)
}
