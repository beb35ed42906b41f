//! A checkpoint file, locked and being written.
//!
//! Work is appended, so a crash or a full disk can only tear the last line. Now and then the file
//! is replaced whole by a shorter one that says the same.
//!
//! A lock does not stop `rm`, and on some clusters it does not reach other nodes. So before each
//! write, the file must be as the last one left it.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use same_file::Handle;

use super::format::{self, Reading, Record, Run, Seal};
use super::lock::Lock;
use super::{CheckpointError, Header, Ledger, Notice, Problem};
use crate::replace::{self, Replacement};
use crate::run::Finished;

/// How far a file may outgrow its shortest form.
const SLACK_BYTES: u64 = 8 << 20;

/// A file that is held, but has not been changed.
pub(super) struct Claim {
    held: Held,
    is_clean: bool,
    pub ledger: Option<Ledger>,
    pub damaged_lines: usize,
}

pub(super) struct Store {
    held: Held,
    seal: Seal,
    shortest: u64,
    pub slack: u64,
    is_synced: bool,
    pub ledger: Ledger,
}

struct Held {
    path: PathBuf,
    file: File,
    lock: Option<Lock>,
    /// Its length and time of change when it was last read or written.
    mark: (u64, SystemTime),
}

impl Held {
    fn is_named(&self) -> io::Result<bool> {
        Ok(Handle::from_file(self.file.try_clone()?)? == Handle::from_path(&self.path)?)
    }

    fn is_as_left(&self) -> bool {
        self.is_named().unwrap_or(false) && mark(&self.file).is_ok_and(|mark| mark == self.mark)
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.write_all(bytes)?;
        self.file.sync_data()?;
        // If another writer got in meanwhile, the length will give it away.
        self.mark = (offset + bytes.len() as u64, mark(&self.file)?.1);
        Ok(())
    }
}

fn mark(file: &File) -> io::Result<(u64, SystemTime)> {
    let metadata = file.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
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
            let lock = Lock::take(&file, path)?;
            let held = Held { path: path.into(), lock, mark: mark(&file)?, file };
            // Its holder may have replaced the file between the opening and the locking.
            if !held.is_named()? {
                return Err(Problem::InUse);
            }
            let loaded = Ledger::load(&format::read_bytes(&held.file)?, reading)?;
            Ok(Claim {
                held,
                is_clean: loaded.is_clean,
                ledger: loaded.ledger,
                damaged_lines: loaded.damaged_lines,
            })
        };
        claim().map_err(|problem| problem.at(path))
    }

    pub fn path(&self) -> &Path {
        &self.held.path
    }

    /// What the file system could not do for it.
    pub fn warnings(&self) -> impl Iterator<Item = Notice> {
        let unlocked = self.held.lock.is_none().then(|| Notice::Unlocked(self.path().into()));
        unlocked.into_iter().chain((!self.is_synced).then(|| Notice::Unsynced(self.path().into())))
    }

    /// Starts a run, and returns its number.
    pub fn begin(&mut self, by: Run) -> Result<u32, CheckpointError> {
        let id = self.ledger.next_run();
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

    pub fn append(&mut self, records: &[Record]) -> Result<(), CheckpointError> {
        if !self.held.is_as_left() {
            self.restore().map_err(|problem| problem.at(self.path()))?;
        }
        let mut bytes = Vec::new();
        for record in records {
            self.ledger.apply(record).expect("the runner reports each unit once");
            self.seal.write(&mut bytes, record);
        }
        let length = self.held.mark.0;
        self.held.write_at(length, &bytes).map_err(|error| {
            Problem::Unsaved { kind: error.kind(), message: error.to_string() }.at(self.path())
        })?;
        if length > self.shortest + self.slack { self.rewrite() } else { Ok(()) }
    }

    /// Writes the work again if the file was cut or removed, and leaves anything else alone.
    fn restore(&mut self) -> Result<(), Problem> {
        let found = match Ledger::open(self.path(), Reading::Strict).map_err(|error| error.problem)
        {
            Ok(loaded) => loaded.ledger,
            Err(Problem::Io { kind: io::ErrorKind::NotFound, .. }) => None,
            Err(problem @ Problem::Io { .. }) => return Err(problem),
            Err(_) => return Err(Problem::Replaced),
        };
        if let Some(found) = found {
            if found.header != self.ledger.header {
                return Err(Problem::Replaced);
            }
            if !found.is_earlier_than(&self.ledger) {
                return Err(Problem::InUse);
            }
        }
        std::fs::create_dir_all(replace::folder_of(self.path()))?;
        self.rewrite().map_err(|error| error.problem)
    }

    /// Replaces the file by the shortest form of the ledger.
    pub fn rewrite(&mut self) -> Result<(), CheckpointError> {
        let (bytes, seal) = self.ledger.to_bytes();
        let held = &mut self.held;
        let mut write = || -> Result<(), Problem> {
            let replacement = Replacement::new(&held.path)?;
            // Locked before it takes the name, so that the name is never free.
            let lock = if Lock::GOES_BY_NAME {
                held.lock.take()
            } else {
                Lock::take(replacement.file(), &held.path)?
            };
            replacement.file().write_all(&bytes)?;
            held.file = replacement.commit()?;
            held.lock = lock;
            held.mark = mark(&held.file)?;
            Ok(())
        };
        write().map_err(|problem| problem.at(&self.held.path))?;
        self.seal = seal;
        self.shortest = bytes.len() as u64;
        Ok(())
    }
}

impl Claim {
    /// Readies the file for more work. `header` starts it, if it holds no job yet.
    pub fn into_store(self, header: &Header) -> Result<Store, CheckpointError> {
        let Self { mut held, is_clean, ledger, damaged_lines } = self;
        if !held.is_as_left() {
            return Err(Problem::InUse.at(&held.path));
        }
        let is_new = ledger.is_none();
        let ledger = ledger.unwrap_or_else(|| Ledger::new(header.clone()));
        let (bytes, seal) = ledger.to_bytes();
        if is_new {
            let started = held.file.set_len(0).and_then(|()| held.write_at(0, &bytes));
            started.map_err(|error| Problem::from(error).at(&held.path))?;
        }
        let is_synced = !is_new || replace::sync_folder_of(&held.path).is_ok();
        let mut store = Store {
            held,
            seal,
            shortest: bytes.len() as u64,
            slack: SLACK_BYTES,
            is_synced,
            ledger,
        };
        if !is_new && (!is_clean || damaged_lines > 0) {
            store.rewrite()?;
        }
        Ok(store)
    }
}
