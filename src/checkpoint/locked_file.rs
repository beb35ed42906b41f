//! A checkpoint file that this process has locked, seen as bytes.
//!
//! A lock alone is not enough. It does not stop `rm` or `cp`, and on some clusters it does not
//! reach other nodes. So after each write we note the file's length and time of change. If they
//! differ before the next write, something else has touched the file, and appending to it would be
//! unsafe.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::lock::{Lock, is_named};
use super::{Ledger, OnDamage, Problem, format};
use crate::replace::{self, Replacement};

pub(super) struct LockedFile {
    pub path: PathBuf,
    /// It is closed while it is being replaced.
    file: Option<File>,
    /// Whether this process created it, and has not yet saved anything in it.
    is_blank: bool,
    lock: Option<Lock>,
    /// Its length and time of change when it was last read or written.
    mark: (u64, SystemTime),
}

impl LockedFile {
    /// Locks and reads a file, creating it empty if need be.
    pub fn open(path: &Path) -> Result<(Self, Vec<u8>), Problem> {
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Problem::Foreign);
        }
        let lock = Lock::take(path)?;
        let is_blank = path.symlink_metadata().is_err();
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        let (mark, bytes) = (mark(&file)?, format::read_bytes(&file)?);
        Ok((Self { path: path.into(), file: Some(file), is_blank, lock, mark }, bytes))
    }

    pub fn is_locked(&self) -> bool {
        self.lock.is_some()
    }

    pub fn len(&self) -> u64 {
        self.mark.0
    }

    /// Whether the file is still as this process left it. If the system will not say, this is
    /// false, and reading the file again then shows why.
    pub fn is_as_left(&self) -> bool {
        self.file.as_ref().is_some_and(|file| {
            is_named(file, &self.path) && mark(file).is_ok_and(|mark| mark == self.mark)
        })
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.file.as_ref().ok_or(io::ErrorKind::NotFound)?;
        file.seek(SeekFrom::Start(self.len()))?;
        file.write_all(bytes)?;
        replace::sync(file)?;
        // If another writer got in meanwhile, the length will give it away.
        self.mark = (self.len() + bytes.len() as u64, mark(file)?.1);
        self.is_blank = false;
        Ok(())
    }

    /// Replaces the file whole, even if it has been removed with its folder. If that fails, the old
    /// file is as it was, and can still be appended to.
    pub fn replace(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        fs::create_dir_all(replace::folder_of(&self.path))?;
        if self.lock.as_ref().is_some_and(|lock| !lock.is_in_place()) {
            self.lock = Lock::take(&self.path)?;
        }
        let replacement = Replacement::new(&self.path)?;
        replacement.file().write_all(bytes)?;
        // On SMB and exFAT, Windows will not rename over a file that is open.
        self.file = None;
        let file = replacement.commit().inspect_err(|_| {
            self.file = File::options().read(true).write(true).open(&self.path).ok();
        })?;
        (self.mark, self.file, self.is_blank) = (mark(&file)?, Some(file), false);
        Ok(())
    }
}

/// A full disk may allow a new file and refuse its contents. Such a file is not left behind.
impl Drop for LockedFile {
    fn drop(&mut self) {
        if self.is_blank && self.file.take().is_some_and(|file| is_named(&file, &self.path)) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Adds the work in the checkpoint `incoming` to the file at `path`, and keeps all the work that is
/// there already.
pub(super) fn join_into(path: &Path, incoming: &[u8]) -> Result<(), Problem> {
    let (mut locked_file, present) = LockedFile::open(path)?;
    let (old, new) =
        (Ledger::load(&present, OnDamage::Skip)?, Ledger::load(incoming, OnDamage::Skip)?);
    match old.ledgers.iter().all(|ledger| ledger.is_within(&new.ledgers)) {
        true => locked_file.replace(incoming),
        // A count appends to a file's last ledger, so the present one goes last.
        false => locked_file.replace(&[incoming, &present].concat()),
    }
}

fn mark(file: &File) -> io::Result<(u64, SystemTime)> {
    let metadata = file.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}
