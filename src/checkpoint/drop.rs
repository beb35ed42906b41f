//! Removing work from checkpoints, so that it is counted again.

use std::path::PathBuf;

use super::find::Found;
use super::{Ledger, Problem, Reading, Run, Store};
use crate::Error;

/// What [`drop_work`] removes: the runs that match all of the names given, if any is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Suspects {
    /// The host that ran it.
    pub host: Option<String>,
    /// The version of this crate.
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
    /// Whether it had to be changed without a lock, as its file system has none.
    pub was_unlocked: bool,
}

impl Suspects {
    fn include(&self, run: &Run) -> bool {
        let names =
            [(&self.host, &run.host), (&self.version, &run.version), (&self.kernel, &run.kernel)];
        let matches = names
            .iter()
            .filter_map(|&(wanted, found)| Some(wanted.as_ref()?.eq_ignore_ascii_case(found)));
        matches.reduce(|a, b| a && b) == Some(true)
    }

    fn drop_from(
        &self,
        ledger: &mut Ledger,
        path: PathBuf,
        damaged_lines: usize,
    ) -> Option<Dropped> {
        let runs = ledger.runs.len();
        let units = ledger.done.len();
        ledger.drop_runs(|run| self.include(run));
        let runs = runs - ledger.runs.len();
        let units = units - ledger.done.len();
        (runs + damaged_lines > 0).then_some(Dropped {
            path,
            runs,
            units,
            damaged_lines,
            was_unlocked: false,
        })
    }
}

/// Removes suspect work from checkpoint files, or folders of them. If one is in use or cannot be
/// read, none is changed. Folders inside a folder, which may be backups, are left alone.
pub fn drop_work(
    paths: impl IntoIterator<Item = impl Into<PathBuf>>,
    suspects: &Suspects,
) -> Result<Vec<Dropped>, Error> {
    let reading = if suspects.damaged { Reading::SkipDamage } else { Reading::Strict };
    let paths: Vec<_> = paths.into_iter().map(Into::into).collect();
    let files = Found::under(&paths)?.named;
    if files.is_empty() {
        return Err(Problem::NoFiles.at_first(&paths).into());
    }
    let mut all = Vec::new();
    if suspects.dry_run {
        for path in files {
            let loaded = Ledger::open(&path, reading)?;
            all.extend(loaded.ledger.and_then(|mut ledger| {
                suspects.drop_from(&mut ledger, path, loaded.damaged_lines)
            }));
        }
        return Ok(all);
    }
    files.iter().try_for_each(|path| Store::claim(path, reading).map(drop))?;
    for path in files {
        let mut claim = Store::claim(&path, reading)?;
        let Some(ledger) = &mut claim.ledger else { continue };
        let Some(dropped) = suspects.drop_from(ledger, path, claim.damaged_lines) else { continue };
        let header = ledger.header.clone();
        let mut store = claim.into_store(&header)?;
        store.rewrite()?;
        all.push(Dropped { was_unlocked: store.warnings().next().is_some(), ..dropped });
    }
    Ok(all)
}
