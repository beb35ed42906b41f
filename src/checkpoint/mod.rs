//! Counts that survive: checkpoint files, shards, and adding them up.
//!
//! `docs/checkpoint-format.md` defines the file. A [`Ledger`] is one in memory, a [`Store`] is
//! one being written, and a [`Survey`] is many taken together.

mod find;
mod format;
mod header;
mod ledger;
mod store;
mod survey;

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub(crate) use crate::plan::{Pieces, Shard};
pub(crate) use find::find_files;
pub(crate) use format::{Reading, Run};
pub(crate) use header::Header;
pub(crate) use ledger::Ledger;
pub(crate) use store::{Claim, Store};
pub(crate) use survey::{Survey, Whole};

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub(crate) struct CheckpointError {
    pub path: PathBuf,
    pub problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("this is not a queens checkpoint; name another file, or remove it if a crash wiped it")]
    Foreign,
    #[error("this was written by a newer queens ({0}); upgrade to read it")]
    Newer(String),
    #[error("line {line} is damaged ({reason}); {}", remedy(*line))]
    Damaged { line: usize, reason: String },
    #[error(
        "this holds another count ({found}), not this one ({wanted}); \
         give each count a folder of its own, and each shard a file (end the path with / for that)"
    )]
    OtherJob { found: String, wanted: String },
    #[error(
        "this was counted by plan {found}, but the other work by plan {wanted}, and the two never \
         add up; finish one of them, by running its missing shards with --plan {found} or \
         --plan {wanted}, and keep the other's files in another folder"
    )]
    OtherPlan { found: u32, wanted: u32 },
    #[error("another process is using this checkpoint; wait for it, or name another file")]
    InUse,
    #[error("another file took its place during the count")]
    Replaced,
    #[error(
        "piece {piece} comes to {here} here, but to {there} in {}; one of them is wrong. \
         Count that shard again elsewhere, and merge it with each to see which",
        other.display()
    )]
    Disagreement { piece: u64, here: u128, there: u128, other: PathBuf },
}

fn remedy(line: usize) -> &'static str {
    match line {
        ..=2 => "restore a copy of the file, or remove it and count again",
        _ => "`queens drop --damaged FILE` keeps the sound lines, so that only the rest is redone",
    }
}

impl Problem {
    pub fn other_job(found: &Header, wanted: &Header) -> Self {
        if found.job.differs_only_in_plan(&wanted.job) {
            let [found, wanted] = [found, wanted].map(|header| header.job.plan_version());
            return Self::OtherPlan { found, wanted };
        }
        let [here, there] = [found, wanted].map(|header| &header.job.board);
        let looks_alike = here != there && here.summary() == there.summary();
        let difference = if looks_alike { ", on other squares" } else { "" };
        Self::OtherJob { found: format!("{found}{difference}"), wanted: wanted.to_string() }
    }

    pub fn at(self, path: &Path) -> CheckpointError {
        CheckpointError { path: path.into(), problem: self }
    }
}
