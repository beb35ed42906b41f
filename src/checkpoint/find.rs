//! Finding the checkpoints that a user means.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{CheckpointError, Problem, format};

/// The files that `paths` name, each once. Of a folder's files, the hidden ones are passed over,
/// and so are those, like job logs, that neither end in `.ckpt` nor start like a checkpoint.
pub(crate) fn find_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, CheckpointError> {
    let in_folder = |folder: &Path| -> Result<Vec<PathBuf>, Problem> {
        let mut files = Vec::new();
        for entry in folder.read_dir()? {
            let (path, is_hidden) = entry.map(|entry| {
                (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."))
            })?;
            let is_ours = || {
                path.extension().is_some_and(|extension| extension == "ckpt")
                    || format::starts_like_checkpoint(&path)
            };
            if !is_hidden && path.is_file() && is_ours() {
                files.push(path);
            }
        }
        files.sort();
        Ok(files)
    };
    let (mut files, mut seen) = (Vec::new(), BTreeSet::new());
    for path in paths {
        let found = if path.is_dir() { in_folder(path) } else { Ok(vec![path.clone()]) };
        for file in found.map_err(|problem| problem.at(path))? {
            if seen.insert(file.canonicalize().map_err(|error| Problem::from(error).at(&file))?) {
                files.push(file);
            }
        }
    }
    Ok(files)
}
