//! How far a count has come, and passing that on.

use std::sync::Mutex;

/// How far a count has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The units of work finished: subtrees, for the backtracker.
    pub finished: u64,
    /// The units of work in all.
    pub total: u64,
    /// The share of the expected time that is behind it, from 0 to 1. That includes work on units
    /// that are not finished yet.
    pub fraction: f64,
}

impl Progress {
    /// Of work whose units all take about as long.
    pub fn new(finished: u64, total: u64) -> Self {
        Self {
            finished,
            total,
            fraction: if total == 0 { 1.0 } else { finished as f64 / total as f64 },
        }
    }
}

/// Passes progress from many workers to an observer, one call at a time and always forwards.
///
/// While one worker is in the observer, the others only leave it their news. So a slow observer
/// holds up one worker, and may itself wait for other work, such as another count.
#[derive(Default)]
pub(crate) struct Relay(Mutex<News>);

#[derive(Default)]
struct News {
    latest: Progress,
    is_being_told: bool,
}

impl Relay {
    pub fn pass(&self, mut progress: Progress, observer: &dyn Fn(Progress)) {
        let lock = || self.0.lock().expect("a worker panicked");
        let mut news = lock();
        if (progress.finished, progress.fraction) > (news.latest.finished, news.latest.fraction) {
            news.latest = progress;
            while !std::mem::replace(&mut news.is_being_told, true) {
                drop(news);
                observer(progress);
                news = lock();
                news.is_being_told = false;
                if std::mem::replace(&mut progress, news.latest) == news.latest {
                    break;
                }
            }
        }
    }
}
