//! Reading the checkpoints and rechecks that were found.
//!
//! Every command reads them through this module. If each had its own rules for which files to skip,
//! one could print a total that another knows to be wrong. A file is either read or reported as an
//! error. The only exception is a file that is known to be of another board.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::find::{Found, FoundBy};
use super::ledger::Loaded;
use super::{CheckpointError, Ledger, OnDamage};
use crate::replace::folder_of;
use crate::{Board, Job};

/// The checkpoints and rechecks under some paths, with their contents.
#[derive(Default)]
pub(super) struct Files {
    /// The named ones come first.
    pub all: Vec<File>,
    /// How many checkpoints were passed over, as being of other boards.
    pub passed_over: usize,
}

pub(super) struct File {
    pub path: PathBuf,
    pub found_by: FoundBy,
    pub loaded: Loaded,
}

impl Files {
    /// A named file is always read. Any other is passed over if it has no work on `board` or on the
    /// board of a named checkpoint. If there is no such board, every file is read.
    pub fn read(
        found: Found,
        board: Option<&Board>,
        on_damage: OnDamage,
    ) -> Result<Self, CheckpointError> {
        let (mut files, mut boards) = (Self::default(), HashSet::from_iter(board.cloned()));
        for (path, found_by) in found.files {
            let loaded = Ledger::open(&path, on_damage);
            if found_by != FoundBy::Named
                && let Some(others) = ledgers_of_other_boards(&path, &loaded, &boards)
            {
                files.passed_over +=
                    usize::from(others == Kind::Counts && found_by == FoundBy::Below);
                continue;
            }
            let loaded = loaded?;
            if found_by == FoundBy::Named {
                let counts = loaded.ledgers.iter().filter(|ledger| ledger.is_count());
                boards.extend(counts.map(|ledger| ledger.header.job.board.clone()));
            }
            files.all.push(File { path, found_by, loaded });
        }
        Ok(files)
    }

    /// A recheck that is named by itself disputes nothing until its count is read too. This adds
    /// what can be read of the folders that such rechecks are in.
    pub fn add_counts_beside_rechecks(&mut self) {
        let has_count =
            |job: &Job| self.ledgers().any(|(_, one)| one.is_count() && one.header.job == *job);
        let lone = self.ledgers().filter(|(file, one)| {
            file.found_by == FoundBy::Named && !one.is_count() && !has_count(&one.header.job)
        });
        let folders = BTreeSet::from_iter(lone.map(|(file, _)| folder_of(&file.path).to_owned()));
        let known =
            HashSet::<_>::from_iter(self.all.iter().flat_map(|file| file.path.canonicalize()));
        for (path, _) in Found::under(&Vec::from_iter(folders)).unwrap_or_default().files {
            if path.canonicalize().is_ok_and(|real| !known.contains(&real))
                && let Ok(loaded) = Ledger::open(&path, OnDamage::Skip)
            {
                self.all.push(File { path, found_by: FoundBy::Beside, loaded });
            }
        }
    }

    /// Every ledger with its file. A file has several if checkpoints were joined into it.
    pub fn ledgers(&self) -> impl Iterator<Item = (&File, &Ledger)> {
        self.all.iter().flat_map(|file| file.loaded.ledgers.iter().map(move |one| (file, one)))
    }
}

#[derive(PartialEq)]
enum Kind {
    Counts,
    Rechecks,
}

/// What a file holds, if it is sure to hold nothing on the wanted `boards`. Damage to its work does
/// not hide which boards it is of. If a header cannot be read, we assume that it has work we need.
fn ledgers_of_other_boards(
    path: &Path,
    loaded: &Result<Loaded, CheckpointError>,
    boards: &HashSet<Board>,
) -> Option<Kind> {
    let salvaged;
    let ledgers = match loaded {
        Ok(loaded) => &loaded.ledgers,
        Err(_) => {
            salvaged = Ledger::open(path, OnDamage::Skip).ok()?;
            &salvaged.ledgers
        }
    };
    let is_wanted = |ledger: &Ledger| boards.contains(&ledger.header.job.board);
    if boards.is_empty() || ledgers.is_empty() || ledgers.iter().any(is_wanted) {
        return None;
    }
    Some(if ledgers.iter().any(Ledger::is_count) { Kind::Counts } else { Kind::Rechecks })
}
