//! Stopping early: on a signal, or when time is up.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::failure::{Failure, Outcome};
use crate::{Cancel, Error};

/// Throws a [`Cancel`], and remembers why.
#[derive(Default)]
pub(super) struct Stop {
    pub cancel: Cancel,
    signal: Arc<AtomicUsize>,
}

impl Stop {
    /// SIGHUP is left alone, so that `nohup` works.
    pub fn also_on_signals(&self) -> Outcome {
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, self.signal.clone(), signal as usize)
                .and_then(|_| flag::register(signal, self.cancel.flag.clone()))
                .map_err(|error| Failure::io("cannot handle signals", &error))?;
        }
        Ok(())
    }

    pub fn also_after(&self, limit: Duration) {
        let cancel = self.cancel.clone();
        std::thread::spawn(move || {
            std::thread::sleep(limit);
            cancel.cancel();
        });
    }

    /// How to exit after being cancelled. `aftermath` says what became of the work.
    pub fn failure(&self, aftermath: &str) -> Failure {
        match self.signal.load(Ordering::SeqCst) {
            0 => Failure::Unfinished(format!("time limit reached; {aftermath}")),
            signal => Failure::Signal(signal as u8, format!("interrupted; {aftermath}")),
        }
    }

    pub fn explain<T>(&self, result: Result<T, impl Into<Error>>, aftermath: &str) -> Outcome<T> {
        result.map_err(|error| match error.into() {
            Error::Cancelled => self.failure(aftermath),
            error => error.into(),
        })
    }
}
