//! Why a checkpoint cannot be used.

use std::io;
use std::path::{Path, PathBuf};

/// A file or folder, and what is wrong with it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {problem}{}", path.display(), self.lock_advice())]
#[non_exhaustive]
pub struct CheckpointError {
    /// The file or folder.
    pub path: PathBuf,
    /// What is wrong.
    pub problem: Problem,
}

/// What is wrong with a checkpoint.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum Problem {
    /// The system refused.
    #[error("{message}")]
    #[non_exhaustive]
    Io { kind: io::ErrorKind, errno: Option<i32>, message: String },
    /// The system refused to add to a file that is otherwise sound.
    #[error("cannot save: {message}; what was saved before is safe")]
    #[non_exhaustive]
    Unsaved { kind: io::ErrorKind, errno: Option<i32>, message: String },
    /// The folder has no checkpoints.
    #[error("there are no checkpoints in this folder")]
    NoFiles,
    /// The files end before they say what they count.
    #[error("this is empty or cut short, and holds no work; run the count again")]
    NoWork,
    /// It is some other kind of file.
    #[error(
        "this is not a queens checkpoint, or its first line is damaged; restore a copy, name another file, or move this one away"
    )]
    Foreign,
    /// It has a format or a plan that this release does not know.
    #[error("this was written by a newer queens ({0}); upgrade to read it")]
    Newer(String),
    /// A line fails its checks.
    #[error("line {line} is damaged ({reason})")]
    #[non_exhaustive]
    Damaged { line: usize, reason: String },
    /// Of checkpoints that were joined into one file, a later one does not say what it counts.
    #[error(
        "line {line} is damaged, and names the job of the lines after it; restore a copy, or move those lines to another file"
    )]
    #[non_exhaustive]
    DamagedJoin { line: usize },
    /// It is of another board, engine or shard.
    #[error(
        "this holds another count ({found}), not this one ({wanted}); \
         give each count a folder of its own, and each shard a file (end the path with / for that)"
    )]
    #[non_exhaustive]
    OtherJob { found: String, wanted: String },
    /// It is of the same count by another plan, and neither is finished.
    #[error(
        "this was counted by plan {found}, but the other work by plan {wanted}, and the two never add up"
    )]
    #[non_exhaustive]
    OtherPlan { found: u32, wanted: u32 },
    /// Another process holds it, or has written to it.
    #[error("another process is using this checkpoint; wait for it, or name another file")]
    InUse,
    /// It was overwritten during the count, and the work could not be kept anywhere else.
    #[error("something else took its place during the count, so the work in it is lost")]
    Replaced,
    /// It was overwritten during the count. It is left alone, and the work is kept beside it.
    #[error("something else wrote to it during the count; all this count's work is in {}", rescued.display())]
    #[non_exhaustive]
    Displaced { rescued: PathBuf },
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        Self::Io { kind: error.kind(), errno: error.raw_os_error(), message: error.to_string() }
    }
}

impl CheckpointError {
    /// On some network file systems, such as NFSv3, a dead machine's lock stays until it restarts.
    fn lock_advice(&self) -> String {
        if self.problem != Problem::InUse {
            return String::new();
        }
        let target = self.path.is_symlink().then(|| self.path.canonicalize().ok()).flatten();
        format!(
            ". If that process or its machine has died, and the checkpoint has not changed for a minute, it is safe to remove the lock file {}",
            lock_file_of(target.as_ref().unwrap_or(&self.path)).display()
        )
    }
}

/// The hidden file on which a checkpoint's writer holds its lock.
pub(crate) fn lock_file_of(checkpoint: &Path) -> PathBuf {
    checkpoint
        .with_file_name(format!(".{}.lock", checkpoint.file_name().unwrap_or_default().display()))
}

impl Problem {
    pub(crate) fn unsaved(error: io::Error) -> Self {
        Self::Unsaved {
            kind: error.kind(),
            errno: error.raw_os_error(),
            message: error.to_string(),
        }
    }

    pub(crate) fn at_first(self, paths: &[PathBuf]) -> CheckpointError {
        self.at(paths.first().map_or(Path::new(""), |path| path))
    }

    pub(crate) fn at(self, path: &Path) -> CheckpointError {
        CheckpointError { path: path.into(), problem: self }
    }
}
