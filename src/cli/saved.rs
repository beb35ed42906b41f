//! Opening the checkpoints that a command is pointed at.

use std::path::PathBuf;

use super::failure::{Failure, Outcome};
use super::voice::Voice;
use crate::checkpoint::{Claim, Survey, find_files};

/// There is at least one.
pub(super) fn files(paths: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    Some(find_files(paths)?).filter(|files| !files.is_empty()).ok_or_else(|| {
        let place = paths[0].display();
        Failure::usage(format!(
            "there are no checkpoints in {place}; folders inside it must be named too"
        ))
    })
}

pub(super) fn survey(paths: &[PathBuf]) -> Outcome<Survey> {
    Survey::new(&files(paths)?)?.ok_or_else(|| {
        let place = paths[0].display();
        Failure::Unfinished(format!(
            "{place} is empty or cut short, and holds no work; run the count again"
        ))
    })
}

pub(super) fn warn_unless_locked(claim: &Claim, voice: Voice) {
    if !claim.is_locked {
        let file = claim.path.display();
        voice.warn(format_args!("{file} cannot be locked; see that no other process uses it"));
    }
}
