//! Showing progress: an indicatif bar on a terminal, plain lines elsewhere.
//!
//! Workers only leave a note of how far they are. A thread of the meter's own does the drawing,
//! so its cost does not grow with the number of workers.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use queens::checkpoint::Notice;
use queens::{Engine, Job, Progress, Stopwatch};

use super::advice;
use super::values::show_time;
use super::verbosity::{ProgressMode, Verbosity, say};

const REDRAW: Duration = Duration::from_millis(100);
const LOG: Duration = Duration::from_secs(30);
const JSON: Duration = Duration::from_secs(1);
/// The bar's length, in steps.
const STEPS: u64 = 10_000;

/// Shows progress until it is dropped.
pub(super) struct Meter {
    latest: Arc<Mutex<Snapshot>>,
    drawing: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Meter {
    /// `noun` names the units.
    pub fn start(verbosity: Verbosity, noun: &'static str) -> Self {
        let mut meter = Self::waiting(noun);
        meter.show(verbosity);
        meter
    }

    /// A meter that shows nothing yet.
    pub fn waiting(noun: &'static str) -> Self {
        let latest = Arc::new(Mutex::new(Snapshot { noun, ..Snapshot::default() }));
        Self { latest, drawing: None }
    }

    pub fn show(&mut self, verbosity: Verbosity) {
        let is_wanted = match verbosity.progress {
            ProgressMode::None => false,
            ProgressMode::Json => true,
            _ => !verbosity.quiet,
        };
        self.drawing = is_wanted.then(|| {
            let (stop, stopped) = mpsc::channel();
            let latest = self.latest.clone();
            let start = Stopwatch::start();
            let snapshot = move || Snapshot {
                elapsed: start.elapsed(),
                ..*latest.lock().expect("a worker panicked")
            };
            let tick = move |period| stopped.recv_timeout(period) == Err(RecvTimeoutError::Timeout);
            let thread = std::thread::spawn(move || match verbosity.progress {
                ProgressMode::Json => log(|| snapshot().json(), || tick(JSON), true),
                ProgressMode::Log => log(|| snapshot().text(usize::MAX), || tick(LOG), true),
                _ if ProgressDrawTarget::stderr().is_hidden() => {
                    log(|| snapshot().text(usize::MAX), || tick(LOG), false)
                }
                _ => draw(snapshot, tick),
            });
            (stop, thread)
        });
    }

    pub fn observer(&self) -> impl Fn(Progress) + Send + Sync + use<> {
        let latest = self.latest.clone();
        move |progress| latest.lock().expect("the meter panicked").progress = progress
    }

    /// The units that were finished since it started, not counting those of earlier runs.
    pub fn newly_finished(&self) -> u64 {
        let latest = self.latest.lock().expect("a worker panicked");
        latest.progress.finished.saturating_sub(latest.restored.finished)
    }

    /// Passes notices on. What earlier runs did shows, but says nothing about this run's pace.
    pub fn listener(&self, verbosity: Verbosity) -> impl Fn(Notice) + Send + Sync + use<> {
        let latest = self.latest.clone();
        move |notice| {
            advice::tell(&notice, verbosity);
            if let Notice::Resuming { progress, .. } = notice {
                let latest = &mut *latest.lock().expect("the meter panicked");
                *latest = Snapshot { progress, restored: progress, ..*latest };
            }
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.drawing.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

fn log(line: impl Fn() -> String, tick: impl Fn() -> bool, with_last_line: bool) {
    while tick() {
        say(line());
    }
    if with_last_line {
        say(line());
    }
}

fn draw(snapshot: impl Fn() -> Snapshot, tick: impl Fn(Duration) -> bool) {
    let style =
        ProgressStyle::with_template("{wide_bar:.cyan} {msg}").expect("the template is valid");
    let bar = ProgressBar::new(STEPS).with_style(style.progress_chars("━╸─"));
    while tick(REDRAW) {
        let (snapshot, width) = (snapshot(), usize::from(console::Term::stderr().size().1));
        bar.set_message(snapshot.text(width.saturating_sub(8)));
        bar.set_position((snapshot.progress.fraction * STEPS as f64) as u64);
    }
    bar.finish_and_clear();
}

#[derive(Clone, Copy, Default)]
struct Snapshot {
    noun: &'static str,
    progress: Progress,
    /// What was done at the start.
    restored: Progress,
    elapsed: Duration,
}

impl Snapshot {
    fn seconds_left(&self) -> Option<f64> {
        let done = self.progress.fraction - self.restored.fraction;
        (done > 0.0).then(|| self.elapsed.as_secs_f64() * (1.0 - self.progress.fraction) / done)
    }

    fn json(&self) -> String {
        let Progress { finished, total, fraction, .. } = self.progress;
        let object = serde_json::json!({
            "done": fraction,
            "seconds": self.elapsed.as_secs_f64(),
            "seconds_left": self.seconds_left(),
            "units_done": finished.to_string(),
            "units": total.to_string(),
        });
        object.to_string()
    }

    /// The fullest account that fits in `width`.
    fn text(&self, width: usize) -> String {
        let Progress { finished, total, fraction, .. } = self.progress;
        let percent = format!("{:.1}%", (1000.0 * fraction).floor() / 10.0);
        let units = format!("{finished}/{total}");
        let noun = self.noun;
        let elapsed = show_time(self.elapsed.as_secs_f64());
        let left = self.seconds_left().map_or("?".into(), show_time);
        let accounts = [
            format!("{percent}, {units} {noun}, {elapsed} elapsed, ETA {left}"),
            format!("{units}, {elapsed}, ETA {left}"),
            format!("{percent}, ETA {left}"),
        ];
        accounts.into_iter().find(|text| text.len() <= width).unwrap_or(percent)
    }
}

pub(super) fn units_noun(job: &Job) -> &'static str {
    if job.engine() == Engine::Backtrack { "subtrees" } else { "units" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_eta_ignores_restored_work() {
        let snapshot = Snapshot {
            noun: "units",
            progress: Progress::new(60, 100),
            restored: Progress::new(50, 100),
            elapsed: Duration::from_secs(10),
        };
        assert_eq!(snapshot.text(80), "60.0%, 60/100 units, 10.0s elapsed, ETA 40.0s");
        assert_eq!(snapshot.text(20), "60.0%, ETA 40.0s");
    }
}
