//! Finding the checkpoints that a user means.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::{CheckpointError, Problem, format};
use crate::replace::folder_of;

/// Stands between a file's name and a seed, in the name of a recheck of it.
const RECHECK_OF: &str = ".recheck-";

/// Where the recheck of `file` with that seed is kept.
pub(super) fn recheck_of(file: &Path, seed: u64) -> PathBuf {
    let mut path = file.as_os_str().to_owned();
    path.push(format!("{RECHECK_OF}{seed}"));
    path.into()
}

/// The checkpoints that some paths name, each once. Of a folder's files, the hidden ones are passed
/// over, and so are those, like job logs, that neither end in `.ckpt` nor start like a checkpoint.
#[derive(Default)]
pub(super) struct Found {
    /// Those that are named, or are in a folder that is.
    pub named: Vec<PathBuf>,
    /// Those in the folders below, to any depth.
    pub nested: Vec<PathBuf>,
    /// Paths with their links resolved, so that no loop of links is followed.
    seen: HashSet<PathBuf>,
}

impl Found {
    pub fn under(paths: &[PathBuf]) -> Result<Self, CheckpointError> {
        let mut found = Self::default();
        let mut below = Vec::new();
        for path in paths {
            let real = path.canonicalize().map_err(|error| Problem::from(error).at(path))?;
            found.visit(path, real, path.is_dir(), &mut below)?;
        }
        found.add_rechecks_of(paths.iter().filter(|path| path.is_file()).collect());
        let named = found.named.len();
        while let Some((path, real)) = below.pop() {
            found.visit(&path, real, true, &mut below)?;
        }
        found.nested = found.named.split_off(named);
        Ok(found)
    }

    pub fn all(self) -> impl Iterator<Item = PathBuf> {
        self.named.into_iter().chain(self.nested)
    }

    /// A file that is named brings its rechecks with it.
    fn add_rechecks_of(&mut self, files: BTreeSet<&PathBuf>) {
        let names =
            HashSet::<_>::from_iter(files.iter().map(|file| (folder_of(file), file.file_name())));
        for folder in BTreeSet::from_iter(files.iter().map(|file| folder_of(file))) {
            let is_wanted = |path: &PathBuf| {
                let name = path.file_name().and_then(|name| name.to_str()?.rsplit_once(RECHECK_OF));
                name.is_some_and(|(of, _)| names.contains(&(folder, Some(of.as_ref()))))
                    && format::starts_like_checkpoint(path)
                    && path.canonicalize().is_ok_and(|real| self.seen.insert(real))
            };
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let rechecks = BTreeSet::from_iter(entries.map(|entry| entry.path()).filter(is_wanted));
            self.named.extend(rechecks);
        }
    }

    /// Leaves a folder's own folders in `below`.
    fn visit(
        &mut self,
        path: &Path,
        real: PathBuf,
        is_folder: bool,
        below: &mut Vec<(PathBuf, PathBuf)>,
    ) -> Result<(), CheckpointError> {
        if !self.seen.insert(real.clone()) {
            return Ok(());
        }
        if !is_folder {
            self.named.push(path.into());
            return Ok(());
        }
        let entries = path.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entries = entries.map_err(|error| Problem::from(error).at(path))?;
        entries.sort_by_cached_key(|entry| entry.file_name());
        for entry in
            entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        {
            let path = entry.path();
            let look = || match entry.file_type()? {
                kind if kind.is_symlink() => {
                    Ok((path.canonicalize()?, path.metadata()?.file_type()))
                }
                kind => io::Result::Ok((real.join(entry.file_name()), kind)),
            };
            // A link to nothing is no checkpoint.
            let Ok((real, kind)) = look() else { continue };
            let is_ours = || {
                path.extension().is_some_and(|extension| extension == "ckpt")
                    || format::starts_like_checkpoint(&path)
            };
            // Such as lost+found.
            let is_barred = || {
                path.read_dir().is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
            };
            if kind.is_file() && is_ours() {
                self.visit(&path, real, false, below)?;
            } else if kind.is_dir() && !is_barred() {
                below.push((path, real));
            }
        }
        Ok(())
    }
}
