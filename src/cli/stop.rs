//! Stopping early: on a signal, or when time is up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use queens::{Cancel, Error};
#[cfg(unix)]
use signal_hook::{consts, flag};

use super::failure::{Failure, Outcome};
use super::verbosity::say;

/// How long the workers get to stop. Thousands of them on one core would take minutes.
const GRACE: Duration = Duration::from_secs(4);
const POLL: Duration = Duration::from_millis(200);

/// Throws a [`Cancel`], and remembers why.
#[derive(Clone)]
pub(super) struct Stop {
    pub cancel: Cancel,
    flag: Arc<AtomicBool>,
    signal: Arc<AtomicUsize>,
}

impl Default for Stop {
    fn default() -> Self {
        let flag = Arc::<AtomicBool>::default();
        Self { cancel: flag.clone().into(), flag, signal: Arc::default() }
    }
}

impl Stop {
    #[cfg(unix)]
    pub fn also_on_signals(&self) -> Outcome {
        for signal in stopping_signals() {
            flag::register_usize(signal, self.signal.clone(), signal as usize)
                .and_then(|_| flag::register(signal, self.flag.clone()))
                .map_err(|error| Failure::io("cannot handle signals", &error))?;
        }
        Ok(())
    }

    /// Windows has console events in place of signals. Ctrl-C and Ctrl-Break both count as SIGINT.
    #[cfg(windows)]
    pub fn also_on_signals(&self) -> Outcome {
        const SIGINT: usize = 2;
        let stop = self.clone();
        let handled = ctrlc::set_handler(move || {
            stop.signal.store(SIGINT, Ordering::SeqCst);
            stop.flag.store(true, Ordering::SeqCst);
        });
        handled.map_err(|error| Failure::usage(format!("cannot handle Ctrl-C: {error}")))
    }

    pub fn also_after(&self, limit: Duration) {
        let cancel = self.cancel.clone();
        std::thread::spawn(move || {
            std::thread::sleep(limit);
            cancel.cancel();
        });
    }

    /// Ends the process if it outlasts a stop by long. A checkpoint is safe from that, as from a
    /// kill.
    pub fn insist(&self) {
        let stop = self.clone();
        std::thread::spawn(move || {
            while !stop.cancel.is_cancelled() {
                std::thread::sleep(POLL);
            }
            std::thread::sleep(GRACE);
            let failure = stop
                .failure("the workers were too slow to stop, so the latest work may be unsaved");
            say(&failure);
            std::process::exit(failure.code().into());
        });
    }

    /// How to exit after being cancelled. `aftermath` says what became of the work.
    pub fn failure(&self, aftermath: &str) -> Failure {
        match self.signal.load(Ordering::SeqCst) {
            0 => Failure::Unfinished(format!("time limit reached; {aftermath}")),
            signal => Failure::Signal(signal as u8, format!("interrupted; {aftermath}")),
        }
    }

    pub fn explain<T>(&self, result: Result<T, Error>, aftermath: &str) -> Outcome<T> {
        result.map_err(|error| match error {
            Error::Cancelled => self.failure(aftermath),
            error => error.into(),
        })
    }
}

/// Schedulers warn of the end with the last three. SIGHUP is taken only where Linux shows that it
/// is not being ignored, so that `nohup` works.
#[cfg(unix)]
fn stopping_signals() -> impl Iterator<Item = std::ffi::c_int> {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status
        .lines()
        .find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let hangup =
        ignored.filter(|ignored| ignored >> (consts::SIGHUP - 1) & 1 == 0).map(|_| consts::SIGHUP);
    let always =
        [consts::SIGINT, consts::SIGTERM, consts::SIGUSR1, consts::SIGUSR2, consts::SIGXCPU];
    always.into_iter().chain(hangup)
}

/// Makes a write past a limit on file size fail with its cause, instead of killing the process.
pub(super) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = flag::register(consts::SIGXFSZ, Arc::default());
}
