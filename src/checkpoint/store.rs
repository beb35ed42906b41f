//! The checkpoint that a count is writing.
//!
//! Rewriting the whole file at every save would be slow, and would put the old work at risk. So new
//! work is appended, and a crash or a full disk can only damage the last line. Now and then, the
//! file is replaced in one atomic step by a shorter one that holds the same work.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::format::{Record, Run, Seal};
use super::locked_file::LockedFile;
use super::{CheckpointError, Header, Ledger, Notice, OnDamage, Problem};
use crate::replace;
use crate::run::Finished;

/// The file is rewritten once it is this much longer than it need be. Rewriting 8 MB takes a
/// moment, and is needed at most every few minutes.
const SLACK_BYTES: u64 = 8 << 20;

pub(super) struct Store {
    locked_file: LockedFile,
    seal: Seal,
    shortest: u64,
    pub slack: u64,
    is_synced: bool,
    /// What else the file holds, if several were joined. It is kept ahead of the count's own
    /// ledger.
    pub others: Vec<Ledger>,
    pub ledger: Ledger,
}

impl Store {
    /// Locks a file, and readies it for more work on `wanted`. A file of anything else is left
    /// alone.
    pub fn open(path: &Path, wanted: &Header) -> Result<Self, CheckpointError> {
        let open = || {
            let (locked_file, bytes) = LockedFile::open(path)?;
            let loaded = Ledger::load(&bytes, OnDamage::Refuse)?;
            let mut others = loaded.ledgers;
            let own = others.iter().rposition(|ledger| ledger.header == *wanted);
            let ledger = match (own, others.first()) {
                (Some(index), _) => others.remove(index),
                (None, Some(found)) => return Err(found.header.mismatch(wanted)),
                (None, None) => Ledger::new(wanted.clone()),
            };
            let (shortest, seal) = ledger.to_bytes();
            let is_synced = own.is_some() || replace::sync_folder_of(path).is_ok();
            let (slack, length) = (SLACK_BYTES, shortest.len() as u64);
            let mut store =
                Self { locked_file, seal, shortest: length, slack, is_synced, others, ledger };
            if !store.locked_file.is_as_left() {
                std::fs::File::open(path)?;
                return Err(Problem::InUse);
            }
            let is_ready = own == Some(store.others.len()) && loaded.is_open_ended;
            // If the file cannot be tidied, a whole copy of the ledger is joined on at its end.
            if bytes.is_empty() || !is_ready && store.rewrite().is_err() {
                store.locked_file.append(&shortest)?;
            }
            Ok(store)
        };
        open().map_err(|problem| problem.at(path))
    }

    pub fn path(&self) -> &Path {
        &self.locked_file.path
    }

    /// What the file system could not do for it.
    pub fn warnings(&self) -> impl Iterator<Item = Notice> {
        let unlocked =
            (!self.locked_file.is_locked()).then(|| Notice::Unlocked(self.path().into()));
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
        let mut bytes = Vec::new();
        for record in records {
            self.ledger.apply(record).expect("the runner reports each unit once");
            self.seal.write(&mut bytes, record);
        }
        let is_long = self.locked_file.len() > self.shortest + self.slack;
        let written = if !self.locked_file.is_as_left() {
            self.restore()
        } else if is_long && self.rewrite().is_ok() {
            Ok(())
        } else {
            // Shortening the file is only tidying. If it failed, it is tried again much later.
            self.slack *= if is_long { 2 } else { 1 };
            self.locked_file.append(&bytes).map_err(Problem::unsaved)
        };
        written.map_err(|problem| problem.at(self.path()))
    }

    /// Writes the work again if the file was cut or removed. Anything else in its place is left
    /// alone, and the work is kept beside it.
    fn restore(&mut self) -> Result<(), Problem> {
        let is_ours = |found: &Ledger| found.is_within(self.others.iter().chain([&self.ledger]));
        match Ledger::open(self.path(), OnDamage::Refuse).map_err(|error| error.problem) {
            Ok(loaded) if loaded.ledgers.iter().all(is_ours) => self.rewrite(),
            Err(Problem::Io { kind: io::ErrorKind::NotFound, .. }) => self.rewrite(),
            Err(Problem::Io { kind, errno, message }) => {
                let kept = self
                    .rescue()
                    .map(|file| format!("; all this count's work is in {}", file.display()));
                let message =
                    format!("it can no longer be read: {message}{}", kept.unwrap_or_default());
                Err(Problem::Io { kind, errno, message })
            }
            _ => Err(self
                .rescue()
                .map_or(Problem::Replaced, |rescued| Problem::Displaced { rescued })),
        }
    }

    fn rescue(&self) -> io::Result<PathBuf> {
        let prefix = format!("{}.rescued-", self.path().file_name().unwrap_or_default().display());
        let mut names = tempfile::Builder::new();
        let create = |path: &Path| std::fs::File::create_new(path);
        let file = names.prefix(&prefix).make_in(replace::folder_of(self.path()), create)?;
        file.as_file().write_all(&self.to_bytes())?;
        replace::sync(file.as_file())?;
        Ok(file.keep()?.1)
    }

    /// The shortest file that says the same.
    pub fn to_bytes(&self) -> Vec<u8> {
        Ledger::joined(self.others.iter().chain([&self.ledger]))
    }

    fn rewrite(&mut self) -> Result<(), Problem> {
        let bytes = self.to_bytes();
        self.locked_file.replace(&bytes).map(|()| self.shortest = bytes.len() as u64)
    }
}
