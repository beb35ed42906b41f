//! The library's errors as Python's exceptions.

use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use queens::Error;
use queens::checkpoint::{CheckpointError, Problem};

pyo3::import_exception!(fastqueens._types, UnfinishedError);
pyo3::import_exception!(fastqueens._types, VerificationError);

// These have the same numbers on Linux, macOS and Windows.
const EIO: i32 = 5;
const EBUSY: i32 = 16;
const EINVAL: i32 = 22;

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Unfinished { .. }
        | Error::Checkpoint(CheckpointError { problem: Problem::NoWork, .. }) => {
            UnfinishedError::new_err(message + "; status() names the shards to run")
        }
        Error::Verification(_) => VerificationError::new_err(message),
        Error::Checkpoint(error) => os_error(&error),
        Error::Memory { .. } | Error::Ulimit { .. } => PyMemoryError::new_err(message),
        Error::Threads(_) => PyRuntimeError::new_err(message),
        // Python counts squares from 0, and the library shows them from 1.
        Error::QueenOnBlock(square) => PyValueError::new_err(format!(
            "square ({}, {}) is in both place and block",
            square.row, square.column
        )),
        _ => PyValueError::new_err(message),
    }
}

/// The number picks the subclass, such as FileNotFoundError.
fn os_error(error: &CheckpointError) -> PyErr {
    let message = error.to_string();
    let reason = message.strip_prefix(&format!("{}: ", error.path.display())).unwrap_or(&message);
    let (reason, path) = (reason.to_owned(), error.path.clone().into_os_string());
    let errno = match error.problem {
        // On Windows the system's number is no errno. Python translates it if it comes fourth.
        Problem::Io { errno: Some(number), .. } | Problem::Unsaved { errno: Some(number), .. } => {
            match cfg!(windows) {
                true => return PyOSError::new_err((0, reason, path, number)),
                false => number,
            }
        }
        Problem::Io { .. } | Problem::Unsaved { .. } => EIO,
        Problem::InUse => EBUSY,
        _ => EINVAL,
    };
    PyOSError::new_err((errno, reason, path))
}
