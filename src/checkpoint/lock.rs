//! Keeping two writers off one file.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use super::Problem;

/// A look at whether a file is held takes its lock for a moment, so a writer tries for a while.
const TRIES: u32 = 20;
const PAUSE: Duration = Duration::from_millis(10);

/// Held until it is dropped.
pub(super) struct Lock {
    _holder: File,
}

impl Lock {
    /// Locks `file`, which is named `path` or is about to be. `None` if the file system cannot.
    pub fn take(file: &File, path: &Path) -> Result<Option<Self>, Problem> {
        let holder = holder(file, path)?;
        for _ in 0..TRIES {
            match holder.try_lock() {
                Ok(()) => return Ok(Some(Self { _holder: holder })),
                Err(TryLockError::Error(_)) => return Ok(None),
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
            }
        }
        Err(Problem::InUse)
    }

    /// Whether a lock stays with a file's name when another file takes it.
    pub const GOES_BY_NAME: bool = cfg!(windows);

    /// Whether some process holds the file, if the system can tell.
    pub fn is_held(path: &Path) -> Option<bool> {
        match holder(&File::open(path).ok()?, path).ok()?.try_lock_shared() {
            Ok(()) => Some(false),
            Err(TryLockError::WouldBlock) => Some(true),
            Err(TryLockError::Error(_)) => None,
        }
    }
}

/// On Windows a lock bars others from reading, so there it is on a hidden file beside the real one.
fn holder(file: &File, path: &Path) -> io::Result<File> {
    if !Lock::GOES_BY_NAME {
        return file.try_clone();
    }
    let name = format!(".{}.lock", path.file_name().unwrap_or_default().display());
    File::options().write(true).create(true).truncate(false).open(path.with_file_name(name))
}
