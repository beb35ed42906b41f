//! Finding the checkpoints that a user means.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use super::{CheckpointError, Problem, format};

/// The files that `paths` name, each once. Folders are searched to any depth, passing over what is
/// hidden, and files, like job logs, that neither end in `.ckpt` nor start like a checkpoint.
pub(super) fn find_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, CheckpointError> {
    let mut search = Search::default();
    for path in paths {
        let real = path.canonicalize().map_err(|error| Problem::from(error).at(path))?;
        search.visit(path, real, path.is_dir())?;
    }
    Ok(search.files)
}

/// The same, and at least one.
pub(super) fn find_some(paths: &[PathBuf]) -> Result<Vec<PathBuf>, CheckpointError> {
    let none = || Problem::NoFiles.at(paths.first().map_or(Path::new(""), |path| path));
    Some(find_files(paths)?).filter(|files| !files.is_empty()).ok_or_else(none)
}

#[derive(Default)]
struct Search {
    files: Vec<PathBuf>,
    /// Paths with their links resolved, so that no loop of links is followed.
    seen: HashSet<PathBuf>,
}

impl Search {
    fn visit(
        &mut self,
        path: &Path,
        real: PathBuf,
        is_folder: bool,
    ) -> Result<(), CheckpointError> {
        if !self.seen.insert(real.clone()) {
            return Ok(());
        }
        if !is_folder {
            self.files.push(path.into());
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
            if kind.is_dir() && !is_barred() || kind.is_file() && is_ours() {
                self.visit(&path, real, kind.is_dir())?;
            }
        }
        Ok(())
    }
}
