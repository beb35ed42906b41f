//! Keeping the evidence of a dispute where every later command will find it.
//!
//! A recheck is saved in one folder, but the piece that it refutes may lie in another, which
//! someone may later merge without the first. Or the disk may have filled before the recheck was
//! saved. So the findings on the disputed pieces, which take little room, are copied beside each
//! file that they contradict.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::find::RECHECK_OF;
use super::locked_file::join_into;
use super::{Header, Shard, Store, Survey};
use crate::Error;
use crate::replace::folder_of;

impl Survey {
    /// Fails with the first dispute, if there is one. If the evidence cannot be left where it
    /// belongs, the error also says where it is, and where to send it.
    pub(super) fn leave_evidence(&self, recheck: &Store, is_saved: bool) -> Result<(), Error> {
        let Some(first) = self.main.disputes().next() else { return Ok(()) };
        let disputed = BTreeSet::from_iter(self.main.disputes().map(|dispute| dispute.piece));
        let mut findings = recheck.ledger.clone();
        findings.keep_pieces(|piece| disputed.contains(&piece));
        let name = Header::file_name(self.board(), self.job().by_column, Shard::WHOLE);
        let name = format!("{name}{RECHECK_OF}{}-disputed", findings.header.seed.unwrap_or(0));
        let copy_to = |folder: &Path| {
            let copy = folder.join(&name);
            join_into(&copy, &findings.to_bytes().0).ok().map(|()| copy)
        };

        let has_recheck = |folder: &Path| {
            is_saved && same_file::is_same_file(folder, folder_of(recheck.path())).unwrap_or(false)
        };
        let mut lacking = self.folders_holding(&disputed);
        lacking.retain(|folder| {
            !findings.parts.is_empty() && !has_recheck(folder) && copy_to(folder).is_none()
        });
        if lacking.is_empty() {
            return Err(Error::Verification(first.to_string()));
        }
        let folders = Vec::from_iter(lacking.iter().map(|folder| folder.display().to_string()));
        let folders = folders.join(" and ");
        let kept = if is_saved { Some(recheck.path().into()) } else { in_a_spare_folder(copy_to) };
        Err(Error::Verification(match kept {
            Some(file) => format!(
                "{first}. The evidence cannot be written to {folders}, so it is in {}; send that file to whoever can put it there",
                file.display()
            ),
            None => format!(
                "{first}. The evidence cannot be saved anywhere; make room in {folders}, and recheck again with the same seed"
            ),
        }))
    }

    /// The folders of the shards that these pieces belong to.
    fn folders_holding(&self, pieces: &BTreeSet<u64>) -> BTreeSet<&Path> {
        let holds_one = |Shard { index, count }| {
            let numbering = self.main.driver.numbering();
            pieces.iter().any(|&piece| self.main.pieces.shard_of(numbering, piece, count) == index)
        };
        let files = self.main.files.iter().filter(|file| holds_one(file.shard));
        files.map(|file| folder_of(&file.path)).collect()
    }
}

/// Tries to `save` in the current folder, and then in a new temporary one, which is kept.
pub(super) fn in_a_spare_folder<T>(save: impl Fn(&Path) -> Option<T>) -> Option<T> {
    save(&PathBuf::from(".")).or_else(|| {
        let folder = tempfile::Builder::new().prefix("queens-").tempdir().ok()?;
        save(folder.path()).inspect(|_| _ = folder.keep())
    })
}
