//! Finding the files that some paths stand for, without reading them.
//!
//! A file that is overlooked may be the one that refutes a count. So whatever is named like one of
//! our files is found even if it cannot be read, and a folder that cannot be searched is an error.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{CheckpointError, Problem, format};
use crate::replace::{folder_of, follow_links};

/// Stands between a file's name and a seed, in the name of a recheck.
pub(super) const RECHECK_OF: &str = ".recheck-";

/// How a file came to be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FoundBy {
    /// The user named it, or its folder.
    Named,
    /// The user named a folder further up.
    Below,
    /// The user did not name it, but it lies beside a named file and bears on it, as a recheck
    /// does.
    Beside,
}

/// The files under some paths. In a folder, hidden files are passed over, and so are those, like
/// job logs, that are neither named like ours nor start like ours.
#[derive(Default)]
pub(super) struct Found {
    /// Each file once, in order of [`FoundBy`].
    pub files: Vec<(PathBuf, FoundBy)>,
    /// The folders that were searched.
    pub folders: Vec<PathBuf>,
}

impl Found {
    pub fn under(paths: &[PathBuf]) -> Result<Self, CheckpointError> {
        let mut found = Self::default();
        let mut folders_of_files = BTreeSet::new();
        for path in paths {
            if path.metadata().map_err(|error| Problem::from(error).at(path))?.is_dir() {
                found.search(path)?;
            } else {
                found.files.push((path.clone(), FoundBy::Named));
                folders_of_files.insert(folder_of(path).to_owned());
            }
        }
        // A link stands for its target, and that is where rechecks and dropped work are kept.
        for (link, _) in found.files.iter_mut().filter(|(path, _)| path.is_symlink()) {
            *link = follow_links(link).map_err(|error| Problem::from(error).at(link))?;
            folders_of_files.insert(folder_of(link).to_owned());
        }
        for folder in &folders_of_files {
            let rechecks = rechecks_in(folder).map_err(|error| Problem::from(error).at(folder))?;
            found.files.extend(rechecks.into_iter().map(|path| (path, FoundBy::Beside)));
        }

        found.files.sort_by_key(|&(_, found_by)| found_by);
        let mut seen = HashSet::new();
        found.files.retain(|(path, _)| seen.insert(path.canonicalize().unwrap_or(path.clone())));
        Ok(found)
    }

    fn search(&mut self, folder: &Path) -> Result<(), CheckpointError> {
        let is_visible = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_visible) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => self.folders.push(entry.into_path()),
                Ok(entry) if entry.file_type().is_file() && is_checkpoint(entry.path()) => {
                    let found_by = if entry.depth() == 1 { FoundBy::Named } else { FoundBy::Below };
                    self.files.push((entry.into_path(), found_by));
                }
                Ok(_) => {}
                Err(error) if error.depth() > 0 && hides_nothing(&error) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                    return Err(Problem::from(cause).at(&path));
                }
            }
        }
        Ok(())
    }
}

/// Whether a folder's file of this name and content would be read as a checkpoint.
pub fn is_checkpoint(path: &Path) -> bool {
    is_named_like_ours(path) || format::starts_like_checkpoint(path)
}

fn is_named_like_ours(path: &Path) -> bool {
    let is_ours =
        |end: &str| end == "ckpt" || ["recheck-", "rescued-"].iter().any(|s| end.starts_with(s));
    path.extension().and_then(|extension| extension.to_str()).is_some_and(is_ours)
}

/// Whether an entry that cannot be entered is harmless: a loop of links, a stray link that leads
/// nowhere, a folder that has just been removed, or the file system's own `lost+found`.
fn hides_nothing(error: &walkdir::Error) -> bool {
    let (Some(path), Some(cause)) = (error.path(), error.io_error()) else { return true };
    let is_dangling = path.is_symlink() && !path.is_dir();
    path.ends_with("lost+found")
        || (is_dangling || cause.kind() == io::ErrorKind::NotFound) && !is_named_like_ours(path)
}

fn rechecks_in(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    let is_recheck = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().contains(RECHECK_OF))
            && !path.is_dir()
            && is_checkpoint(path)
    };
    let paths = folder.read_dir()?.map(|entry| Ok(entry?.path()));
    paths.filter(|path| path.as_ref().map_or(true, is_recheck)).collect()
}
