//! Removing work from checkpoints, so that it is counted again; and putting it back.
//!
//! A mistyped host name could throw away weeks of work. So before a file is changed, it is copied
//! to a hidden folder beside it, where no command looks for checkpoints. All the copies of one drop
//! have the same number, and a later drop has a greater one, so drops can be undone in order.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::files::{File, Files};
use super::find::{Found, FoundBy};
use super::job_summary::JobSummary;
use super::ledger::Loaded;
use super::locked_file::{LockedFile, join_into};
use super::{CheckpointError, Header, Ledger, OnDamage, Problem, Run};
use crate::Error;
use crate::replace::{Replacement, folder_of};

/// The hidden folder for the copies.
const BACKUP_FOLDER: &str = ".dropped";

/// What [`drop_work`] removes: the runs that match all of the names given, if any is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Suspects {
    /// The host that ran it.
    pub host: Option<String>,
    /// The build of this crate, like `0.2.0 (384d0d8)`; or only its version, or only its commit.
    pub version: Option<String>,
    /// The name of the kernel.
    pub kernel: Option<String>,
    /// Whether to remove the lines that fail their checks, too.
    pub damaged: bool,
    /// Whether only to tell what would be removed. That needs no right to write.
    pub dry_run: bool,
}

/// What was removed from one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dropped {
    /// The file.
    pub path: PathBuf,
    /// The runs removed.
    pub runs: usize,
    /// Their units of work.
    pub units: u64,
    /// The lines that were damaged or missing.
    pub damaged_lines: usize,
    /// The seed, if it is a recheck. One that lost lines may have lost a refutation, so run it
    /// again.
    pub seed: Option<u64>,
    /// The pieces on which this file took part in a dispute that the drop has ended.
    pub ended_disputes: Vec<u64>,
    /// Whether it had to be changed without a lock, as its file system has none.
    pub was_unlocked: bool,
}

impl Suspects {
    fn include(&self, run: &Run) -> bool {
        let is_build = |wanted: &String| {
            *wanted == run.version
                || run.version.split([' ', '(', ')']).any(|word| {
                    !word.is_empty()
                        && [word, word.trim_end_matches("-changed")].contains(&&**wanted)
                })
        };
        let matches = [
            self.host.as_ref().map(|host| host.eq_ignore_ascii_case(&run.host)),
            self.version.as_ref().map(is_build),
            self.kernel.as_ref().map(|kernel| kernel.eq_ignore_ascii_case(&run.kernel)),
        ];
        matches.into_iter().flatten().reduce(|a, b| a && b) == Some(true)
    }

    fn on_damage(&self) -> OnDamage {
        if self.damaged { OnDamage::Skip } else { OnDamage::Refuse }
    }

    /// Takes the suspect work out of a file's contents, and tells what that was, if anything.
    fn sift(&self, path: &Path, loaded: &mut Loaded) -> Option<Dropped> {
        let (mut runs, mut units, damaged_lines) = (0, 0, loaded.damaged_lines);
        for ledger in &mut loaded.ledgers {
            let before = (ledger.runs.len(), ledger.done.len());
            ledger.drop_runs(|run| self.include(run));
            runs += before.0 - ledger.runs.len();
            units += before.1 - ledger.done.len();
        }
        (runs + damaged_lines > 0).then(|| Dropped {
            path: path.into(),
            runs,
            units,
            damaged_lines,
            seed: loaded
                .ledgers
                .iter()
                .find_map(|ledger| ledger.header.seed.filter(|_| !ledger.is_count())),
            ended_disputes: Vec::new(),
            was_unlocked: false,
        })
    }

    /// What would be removed from each file. No file is changed.
    fn preview(&self, paths: &[PathBuf]) -> Result<Vec<Dropped>, CheckpointError> {
        let mut files = Files::read(Found::under(paths)?, None, self.on_damage())?;
        files.all.first().ok_or_else(|| Problem::NoFiles.at_first(paths))?;
        files.add_counts_beside_rechecks();
        let before = JobSummary::all(&files, None)?;
        let mut previews = Vec::new();
        // A recheck that the user did not name may be all that refutes some other file.
        for File { path, loaded, .. } in
            files.all.iter_mut().filter(|one| one.found_by != FoundBy::Beside)
        {
            if !self.dry_run {
                LockedFile::open(path).map_err(|problem| problem.at(path))?;
            }
            previews.extend(self.sift(path, loaded));
        }
        for (before, after) in before.iter().zip(JobSummary::all(&files, None)?) {
            let still_disputed = BTreeSet::from_iter(after.disputes().map(|dispute| dispute.piece));
            for ended in before.disputes().filter(|one| !still_disputed.contains(&one.piece)) {
                let took_part =
                    |file: &&mut Dropped| ended.opinions.iter().any(|one| one.path == file.path);
                previews
                    .iter_mut()
                    .filter(took_part)
                    .for_each(|file| file.ended_disputes.push(ended.piece));
            }
        }
        Ok(previews)
    }

    /// The file is read again under its lock, since it may have grown since the `preview`.
    fn remove(&self, preview: &Dropped, number: u128) -> Result<Option<Dropped>, Problem> {
        let (mut locked_file, bytes) = LockedFile::open(&preview.path)?;
        let mut loaded = Ledger::load(&bytes, self.on_damage())?;
        let Some(dropped) = self.sift(&preview.path, &mut loaded) else { return Ok(None) };
        let kept = Backup { file: preview.path.clone(), number }.path();
        fs::create_dir_all(folder_of(&kept))?;
        let copy = Replacement::new(&kept)?;
        copy.file().write_all(&bytes)?;
        copy.commit()?;
        locked_file.replace(&Ledger::joined(&loaded.ledgers))?;
        let ended_disputes = preview.ended_disputes.clone();
        Ok(Some(Dropped { ended_disputes, was_unlocked: !locked_file.is_locked(), ..dropped }))
    }
}

/// Removes suspect work from these files, and from those in these folders to any depth. A recheck
/// beside a file is left alone unless it is named too. If a file is in use or cannot be read, none
/// is changed. [`undo_drop`] puts the work back.
pub fn drop_work(
    paths: impl IntoIterator<Item = impl Into<PathBuf>>,
    suspects: &Suspects,
) -> Result<Vec<Dropped>, Error> {
    let paths: Vec<_> = paths.into_iter().map(Into::into).collect();
    let previews = suspects.preview(&paths)?;
    if suspects.dry_run {
        return Ok(previews);
    }
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    let earlier = Backup::all(&Found::under(&paths)?);
    let number = earlier.iter().fold(now, |number, kept| number.max(kept.number + 1));
    let remove = |preview: &Dropped| {
        suspects
            .remove(preview, number)
            .map_err(|problem| problem.at(&preview.path).into())
            .transpose()
    };
    previews.iter().filter_map(remove).collect()
}

/// Undoes the latest [`drop_work`] on these paths that is not undone yet, and returns the files
/// that got their work back. Work that was counted since stays too.
pub fn undo_drop(
    paths: impl IntoIterator<Item = impl Into<PathBuf>>,
) -> Result<Vec<PathBuf>, Error> {
    let paths: Vec<_> = paths.into_iter().map(Into::into).collect();
    let all = Backup::all(&Found::under(&paths)?);
    let latest = all.iter().map(|kept| kept.number).max();
    let restore = |kept: Backup| {
        kept.restore().map_err(|problem| problem.at(&kept.file))?;
        Ok(kept.file)
    };
    all.into_iter().filter(|kept| Some(kept.number) == latest).map(restore).collect()
}

/// A file as it was before a drop.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Backup {
    file: PathBuf,
    number: u128,
}

impl Backup {
    fn path(&self) -> PathBuf {
        let mut name = self.file.file_name().unwrap_or_default().to_owned();
        name.push(format!(".{}", self.number));
        self.file.with_file_name(BACKUP_FOLDER).join(name)
    }

    /// Those in the folders that were searched, and those of the files that were found.
    fn all(found: &Found) -> Vec<Self> {
        let whole: BTreeSet<_> = found.folders.iter().map(PathBuf::as_path).collect();
        let files: BTreeSet<_> =
            found.files.iter().map(|(file, _)| (folder_of(file), file.file_name())).collect();
        let folders: BTreeSet<_> =
            files.iter().map(|file| file.0).chain(whole.iter().copied()).collect();
        let mut all = Vec::new();
        for folder in folders {
            for copy in folder
                .join(BACKUP_FOLDER)
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
            {
                if let Some(number) =
                    copy.extension().and_then(|number| number.to_str()?.parse::<u64>().ok())
                    && let Some(name) = copy.file_stem()
                    && (whole.contains(folder) || files.contains(&(folder, Some(name))))
                {
                    all.push(Self { file: folder.join(name), number: number.into() });
                }
            }
        }
        all.sort();
        all
    }

    fn restore(&self) -> Result<(), Problem> {
        let copy = self.path();
        if let Some((now, then)) = Header::read(&self.file).zip(Header::read(&copy))
            && now.job != then.job
        {
            let message = format!(
                "this now holds another count ({now}); move it away, to get back the one that was here"
            );
            return Err(std::io::Error::new(std::io::ErrorKind::AlreadyExists, message).into());
        }
        join_into(&self.file, &fs::read(&copy)?)?;
        fs::remove_file(&copy)?;
        // This fails while the folder holds other copies.
        let _ = fs::remove_dir(folder_of(&copy));
        Ok(())
    }
}
