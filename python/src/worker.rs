//! Running a long call as Python expects: without the GIL, and stopping on Ctrl-C.
//!
//! Python runs signal handlers only on its main thread. So the work goes to other threads, while the
//! caller's looks for signals and passes on what the work has to tell.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use queens::checkpoint::Notice;
use queens::{Bytes, Cancel, Counter, Error, Progress};

use crate::errors::exception;

const POLL: Duration = Duration::from_millis(50);

/// A counter's options, and the Python callables that hear from it.
#[pyclass(frozen)]
pub struct Worker {
    counter: Counter,
    threads: usize,
    is_memory_given: bool,
    show: Py<PyAny>,
    warn: Py<PyAny>,
}

/// What the work has left for the caller's thread.
#[derive(Clone, Default)]
pub struct Mailbox(Arc<Mutex<(Option<Progress>, Vec<String>)>>);

impl Mailbox {
    pub fn warn(&self, warning: String) {
        self.0.lock().expect("no holder panics").1.push(warning);
    }

    pub fn listener(&self) -> impl Fn(Notice) + Send + Sync + use<> {
        let mailbox = self.clone();
        let is_unverified = AtomicBool::new(false);
        move |notice| {
            // Python has no notes, only warnings. A skipped check deserves one where the total rests on it.
            is_unverified.fetch_or(matches!(notice, Notice::Unverified { .. }), Ordering::Relaxed);
            let is_missed = matches!(notice, Notice::NoSymmetryCheck { .. })
                && is_unverified.load(Ordering::Relaxed);
            if notice.is_warning() || is_missed {
                mailbox.warn(notice.to_string());
            }
        }
    }
}

#[pymethods]
impl Worker {
    #[new]
    fn new(
        threads: Option<usize>,
        memory: Option<&str>,
        show: Py<PyAny>,
        warn: Py<PyAny>,
    ) -> PyResult<Self> {
        let bytes = memory.map(str::parse::<Bytes>).transpose();
        let bytes = bytes.map_err(|error| PyValueError::new_err(format!("memory: {error}")))?;
        Ok(Self {
            counter: bytes.map_or(Counter::new(), |Bytes(bytes)| Counter::new().memory(bytes)),
            threads: threads.unwrap_or_else(queens::machine::cores),
            is_memory_given: memory.is_some(),
            show,
            warn,
        })
    }
}

impl Worker {
    /// Each call has a pool of its own, since no thread survives a `fork`.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Counter, &Mailbox) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (cancel, mailbox) = (Cancel::new(), Mailbox::default());
        let mail = mailbox.0.clone();
        let counter = self.counter.clone().cancel_with(cancel.clone());
        let counter = counter
            .on_progress(move |progress| mail.lock().expect("no holder panics").0 = Some(progress));
        let deliver = |py: Python<'_>| {
            let (progress, warnings) =
                std::mem::take(&mut *mailbox.0.lock().expect("no holder panics"));
            warnings
                .into_iter()
                .try_for_each(|warning| self.warn.call1(py, (warning,)).map(drop))?;
            let show = |news: Progress| {
                self.show.call1(py, (news.finished, news.total, news.fraction)).map(drop)
            };
            progress.map_or(Ok(()), show)
        };
        let in_pool = || Counter::new().threads(self.threads).in_pool(|| work(&counter, &mailbox));
        attend(py, &cancel, in_pool, deliver)?.map_err(|error| match error {
            Error::Memory { .. } if self.is_memory_given => {
                PyValueError::new_err(format!("memory is too small: {error}"))
            }
            error => exception(error),
        })
    }
}

/// Calls `tend` often while `work` runs, and once after. If that raises, or a signal handler does,
/// it throws `cancel` and waits for the work to stop, so that a checkpoint is saved.
pub fn attend<T: Send>(
    py: Python<'_>,
    cancel: &Cancel,
    work: impl FnOnce() -> T + Send,
    tend: impl Fn(Python<'_>) -> PyResult<()> + Sync,
) -> PyResult<T> {
    let outcome = py.detach(|| {
        std::thread::scope(|scope| {
            let (alive, ended) = mpsc::channel::<()>();
            let worker =
                std::thread::Builder::new().spawn_scoped(scope, move || (work(), alive).0)?;
            let mut tended = Ok(());
            while tended.is_ok() && ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                // A daemon thread can get here while the interpreter is shutting down.
                let attached = Python::try_attach(|py| py.check_signals().and_then(|()| tend(py)));
                tended =
                    attached.unwrap_or_else(|| Err(PyRuntimeError::new_err("Python is exiting")));
            }
            let tended = tended.inspect_err(|_| cancel.cancel());
            let outcome = worker
                .join()
                .map_err(|_| PyRuntimeError::new_err("a bug in fastqueens stopped this call"));
            tended.and(outcome)
        })
    })?;
    tend(py).map(|()| outcome)
}
