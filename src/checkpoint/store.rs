//! A checkpoint file, locked and being written.
//!
//! Work is appended, so a crash or a full disk can only tear the last line. Now and then the file
//! is replaced whole by a shorter one that says the same.

use std::fs::{File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::format::{self, Reading, Record, Run, Seal};
use super::{CheckpointError, Header, Ledger, Problem};
use crate::replace::{self, Replacement};
use crate::run::Finished;

/// How far a file may outgrow its shortest form.
const SLACK_BYTES: u64 = 8 << 20;

/// A file that is held, but has not been changed.
pub(crate) struct Claim {
    pub path: PathBuf,
    file: File,
    is_clean: bool,
    /// False where the file system has no locks.
    pub is_locked: bool,
    pub ledger: Option<Ledger>,
    pub damaged_lines: usize,
}

pub(crate) struct Store {
    path: PathBuf,
    file: File,
    seal: Seal,
    shortest: u64,
    pub(super) slack: u64,
    pub ledger: Ledger,
}

impl Store {
    /// Locks and reads a file, creating it empty if need be.
    pub fn claim(path: &Path, reading: Reading) -> Result<Claim, CheckpointError> {
        let claim = || {
            if path.metadata().is_ok_and(|found| !found.is_file()) {
                return Err(Problem::Foreign);
            }
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            let is_locked = lock(&file)?;
            // Its holder may have replaced the file between the opening and the locking.
            if !is_named(&file, path)? {
                return Err(Problem::InUse);
            }
            let loaded = Ledger::load(&format::read_bytes(&file)?, reading)?;
            let (ledger, is_clean, damaged_lines) =
                (loaded.ledger, loaded.is_clean, loaded.damaged_lines);
            Ok(Claim { path: path.into(), file, is_clean, is_locked, ledger, damaged_lines })
        };
        claim().map_err(|problem| problem.at(path))
    }

    /// Starts a run, and returns its number.
    pub fn begin(&mut self, by: Run) -> Result<u32, CheckpointError> {
        let id = self.ledger.runs.last_key_value().map_or(1, |(last, _)| last + 1);
        self.append(&[Record::Run { id, by }]).map(|()| id)
    }

    /// Makes finished units durable, with the run's CPU time so far.
    pub fn save(
        &mut self,
        run: u32,
        finished: &[Finished],
        cpu_seconds: f64,
    ) -> Result<(), CheckpointError> {
        let mut records = self.ledger.records_for(run, finished);
        records.push(Record::Time { run, cpu_seconds: (cpu_seconds * 1e3).round() / 1e3 });
        self.append(&records)
    }

    fn append(&mut self, records: &[Record]) -> Result<(), CheckpointError> {
        let mut bytes = Vec::new();
        for record in records {
            self.ledger.apply(record).expect("the runner reports each unit once");
            self.seal.write(&mut bytes, record);
        }
        let mut write = || {
            let length = self.file.seek(SeekFrom::End(0))?;
            self.file.write_all(&bytes)?;
            self.file.sync_data().map(|()| length)
        };
        let length = write().map_err(|error| Problem::from(error).at(&self.path))?;
        match is_named(&self.file, &self.path) {
            // The file was removed, but the ledger still has all of it.
            Err(error) if error.kind() == io::ErrorKind::NotFound => self.rewrite(),
            Ok(false) => Err(Problem::Replaced.at(&self.path)),
            _ if length > self.shortest + self.slack => self.rewrite(),
            _ => Ok(()),
        }
    }

    /// Replaces the file by the shortest form of the ledger.
    pub fn rewrite(&mut self) -> Result<(), CheckpointError> {
        let bytes;
        (bytes, self.seal) = self.ledger.to_bytes();
        let write = || -> Result<File, Problem> {
            let replacement = Replacement::new(&self.path)?;
            // Locked before it takes the name, so that the name is never free.
            lock(replacement.file())?;
            replacement.file().write_all(&bytes)?;
            Ok(replacement.commit()?)
        };
        self.file = write().map_err(|problem| problem.at(&self.path))?;
        self.shortest = bytes.len() as u64;
        Ok(())
    }
}

impl Claim {
    /// Readies the file for more work. `header` starts it, if it holds no job yet.
    pub fn into_store(self, header: &Header) -> Result<Store, CheckpointError> {
        let Self { path, mut file, is_clean, ledger, damaged_lines, .. } = self;
        let is_new = ledger.is_none();
        let ledger = ledger.unwrap_or_else(|| Ledger::new(header.clone()));
        let (bytes, seal) = ledger.to_bytes();
        if is_new {
            let mut start = || -> io::Result<()> {
                file.set_len(0)?;
                file.rewind()?;
                file.write_all(&bytes)
            };
            start().map_err(|error| Problem::from(error).at(&path))?;
            replace::sync_folder_of(&path);
        }
        let mut store =
            Store { path, file, seal, shortest: bytes.len() as u64, slack: SLACK_BYTES, ledger };
        if !is_new && (!is_clean || damaged_lines > 0) {
            store.rewrite()?;
        }
        Ok(store)
    }
}

fn is_named(file: &File, path: &Path) -> io::Result<bool> {
    Ok(Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?)
}

/// Says whether the file system could lock it.
fn lock(file: &File) -> Result<bool, Problem> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Err(Problem::InUse),
        Err(TryLockError::Error(_)) => Ok(false),
    }
}
