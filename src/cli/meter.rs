//! Showing progress: an indicatif bar on a terminal, plain lines elsewhere.
//!
//! Workers only leave a note of how far they are. A thread of the meter's own does the drawing,
//! so its cost does not grow with the number of workers.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::output::say;
use super::values::show_time;
use super::voice::{ProgressMode, Voice};
use crate::count::Job;
use crate::{Engine, Progress};

const REDRAW: Duration = Duration::from_millis(100);
const LOG: Duration = Duration::from_secs(30);
/// The bar's length, in steps.
const STEPS: u64 = 10_000;

/// Shows progress until it is dropped.
pub(super) struct Meter {
    latest: Arc<Mutex<Progress>>,
    drawing: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Meter {
    /// `noun` names the units. `restored` is what earlier runs did: it shows, but says nothing
    /// about this run's pace.
    pub fn start(voice: Voice, noun: &'static str, restored: Progress) -> Self {
        let latest = Arc::new(Mutex::new(Progress::default()));
        let drawing = (!voice.quiet && voice.progress != ProgressMode::None).then(|| {
            let (stop, stopped) = mpsc::channel();
            let (latest, start) = (latest.clone(), Instant::now());
            let reading = move || Reading {
                noun,
                restored,
                run: *latest.lock().expect("a worker panicked"),
                elapsed: start.elapsed(),
            };
            let tick = move |period| stopped.recv_timeout(period) == Err(RecvTimeoutError::Timeout);
            let thread = std::thread::spawn(move || match voice.progress {
                ProgressMode::Log => log(reading, tick, true),
                _ if ProgressDrawTarget::stderr().is_hidden() => log(reading, tick, false),
                _ => draw(reading, tick),
            });
            (stop, thread)
        });
        Self { latest, drawing }
    }

    pub fn observer(&self) -> impl Fn(Progress) + Send + Sync + use<> {
        let latest = self.latest.clone();
        move |progress| *latest.lock().expect("the meter panicked") = progress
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

fn log(reading: impl Fn() -> Reading, tick: impl Fn(Duration) -> bool, with_last_line: bool) {
    while tick(LOG) {
        say(reading().text(usize::MAX));
    }
    if with_last_line {
        say(reading().text(usize::MAX));
    }
}

fn draw(reading: impl Fn() -> Reading, tick: impl Fn(Duration) -> bool) {
    let style =
        ProgressStyle::with_template("{wide_bar:.cyan} {msg}").expect("the template is valid");
    let bar = ProgressBar::new(STEPS).with_style(style.progress_chars("━╸─"));
    while tick(REDRAW) {
        let (reading, width) = (reading(), usize::from(console::Term::stderr().size().1));
        bar.set_message(reading.text(width.saturating_sub(8)));
        bar.set_position((reading.fraction() * STEPS as f64) as u64);
    }
    bar.finish_and_clear();
}

struct Reading {
    noun: &'static str,
    restored: Progress,
    run: Progress,
    elapsed: Duration,
}

impl Reading {
    fn fraction(&self) -> f64 {
        self.restored.fraction + (1.0 - self.restored.fraction) * self.run.fraction
    }

    fn seconds_left(&self) -> Option<f64> {
        let done = self.run.fraction;
        (done > 0.0).then(|| self.elapsed.as_secs_f64() * (1.0 - done) / done)
    }

    /// The fullest account that fits in `width`.
    fn text(&self, width: usize) -> String {
        let percent = format!("{:.1}%", (1000.0 * self.fraction()).floor() / 10.0);
        let total = self.restored.total.max(self.run.total);
        let units = format!("{}/{total}", self.restored.finished + self.run.finished);
        let (noun, elapsed) = (self.noun, show_time(self.elapsed.as_secs_f64()));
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
        let reading = Reading {
            noun: "units",
            restored: Progress { finished: 50, total: 100, fraction: 0.5 },
            run: Progress { finished: 10, total: 50, fraction: 0.2 },
            elapsed: Duration::from_secs(10),
        };
        assert_eq!(reading.text(80), "60.0%, 60/100 units, 10.0s elapsed, ETA 40.0s");
        assert_eq!(reading.text(20), "60.0%, ETA 40.0s");
    }
}
