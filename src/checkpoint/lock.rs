//! Keeping two writers off one file.
//!
//! On Windows and SMB a lock bars others from reading too. So it is held on a hidden file beside
//! the checkpoint, where it also outlasts a replacement of the checkpoint.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use super::Problem;
use crate::error::checkpoint::lock_file_of;
use crate::replace::follow_links;

/// `status` takes the lock for a moment, to see whether a count is running. So a writer that finds
/// it taken tries again for a fifth of a second.
const TRIES: u32 = 20;
const PAUSE: Duration = Duration::from_millis(10);

/// Held until it is dropped.
pub(super) struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    /// `None` if the file system cannot lock, or the folder cannot be written.
    pub fn take(checkpoint: &Path) -> Result<Option<Self>, Problem> {
        let path = lock_path(checkpoint)?;
        for _ in 0..TRIES {
            let opened = File::options().write(true).create(true).truncate(false).open(&path);
            let Ok(file) = opened else { return Ok(None) };
            match file.try_lock() {
                // Its last holder may have removed it between the opening and the locking.
                Ok(()) if is_named(&file, &path) => return Ok(Some(Self { file, path })),
                Ok(()) | Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
                Err(TryLockError::Error(_)) => return Ok(None),
            }
        }
        Err(Problem::InUse)
    }

    /// Whether nobody has removed it, as with its folder.
    pub fn is_in_place(&self) -> bool {
        is_named(&self.file, &self.path)
    }

    /// Whether some process holds the checkpoint, if the system can tell.
    pub fn is_held(checkpoint: &Path) -> Option<bool> {
        match File::open(lock_path(checkpoint).ok()?).map(|file| file.try_lock_shared()) {
            Ok(Ok(())) => Some(false),
            Ok(Err(TryLockError::WouldBlock)) => Some(true),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Some(false),
            _ => None,
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.is_in_place() {
            // One that is left behind does no harm.
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Whether `path` still leads to this open file.
pub(super) fn is_named(file: &File, path: &Path) -> bool {
    let open = file.try_clone().and_then(Handle::from_file);
    open.is_ok_and(|open| Handle::from_path(path).is_ok_and(|named| named == open))
}

fn lock_path(checkpoint: &Path) -> io::Result<PathBuf> {
    Ok(lock_file_of(&follow_links(checkpoint)?))
}
