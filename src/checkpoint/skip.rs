//! Leaving out the work that other files already hold, for `--skip`.
//!
//! A piece enters the total only if one file has all of it. So a piece that another file has only
//! begun cannot simply be skipped. Its finished units are copied into this count's file, still
//! under the runs that made them, and then the rest of it is counted.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::files::Files;
use super::find::Found;
use super::format::Record;
use super::header::SECOND_OPINION_SUFFIX;
use super::ledger::PieceWork;
use super::{CheckpointError, Header, Ledger, OnDamage, Run, Store};
use crate::Board;
use crate::plan::UnitSet;

#[derive(Default)]
pub(super) struct Skipped {
    /// The first file, and what it is of. All are of the same job.
    pub first: Option<(PathBuf, Header)>,
    /// The units of the pieces that some file has whole.
    pub whole: UnitSet,
    /// For the other pieces, the parts from the file that has come furthest.
    begun: BTreeMap<u64, Vec<(Run, PieceWork)>>,
}

impl Skipped {
    /// A first count skips only the first count's work, and a second opinion, by its `seed`, only
    /// the second's. It passes over the count's `own` file, and those of the other `shards` of its
    /// cut, which hold none of its work and may be very many.
    pub fn read(
        paths: &[PathBuf],
        board: &Board,
        own: &Path,
        shards: u64,
        seed: Option<u64>,
    ) -> Result<Self, CheckpointError> {
        let sibling = format!("-of-{shards}.ckpt{}", seed.map_or("", |_| SECOND_OPINION_SUFFIX));
        let is_sibling = |path: &Path| path.to_string_lossy().ends_with(&sibling);
        let mut found = Found::under(paths)?;
        let before = found.files.len();
        found.files.retain(|(path, _)| match path.file_name() == own.file_name() {
            true => !same_file::is_same_file(path, own).unwrap_or(false),
            false => !(is_sibling(own) && is_sibling(path)),
        });
        // Those files would have said which board the folder is for.
        let board = (found.files.len() < before).then_some(board);
        let (files, mut skipped) = (Files::read(found, board, OnDamage::Refuse)?, Self::default());
        for (file, ledger) in files.ledgers().filter(|(_, ledger)| ledger.header.seed == seed) {
            skipped.add(&file.path, ledger)?;
        }
        Ok(skipped)
    }

    pub fn add(&mut self, path: &Path, ledger: &Ledger) -> Result<(), CheckpointError> {
        let Header { job, pieces, .. } = &ledger.header;
        let (_, first) = self.first.get_or_insert_with(|| (path.into(), ledger.header.clone()));
        if (job, pieces) != (&first.job, &first.pieces) {
            return Err(ledger.header.mismatch(first).at(path));
        }
        ledger.whole_pieces().for_each(|(piece, _)| self.whole.insert(pieces.units_of(piece)));
        let size = |parts: &[(Run, PieceWork)]| {
            parts.iter().map(|(_, part)| part.units.len()).sum::<u64>()
        };
        for &(piece, _) in ledger.parts.keys() {
            if self.whole.within(pieces.units_of(piece)).next().is_none() {
                let copy =
                    |(run, part): (u32, &PieceWork)| (ledger.runs[&run].0.clone(), part.clone());
                let parts: Vec<_> = ledger.parts_of(piece).map(copy).collect();
                let known = self.begun.entry(piece).or_default();
                if size(&parts) > size(known) {
                    *known = parts;
                }
            }
        }
        Ok(())
    }

    /// Copies the begun pieces that lie in `todo`, unless the store has begun them itself.
    pub fn hand_over(&self, store: &mut Store, todo: &UnitSet) -> Result<(), CheckpointError> {
        let mut numbers = BTreeMap::new();
        let mut records = Vec::new();
        for (&piece, parts) in &self.begun {
            let units = store.ledger.header.pieces.units_of(piece);
            for (run, part) in
                parts.iter().filter(|_| todo.within(units.clone()).eq([units.clone()]))
            {
                let next = store.ledger.next_run() + numbers.len() as u32;
                let id = *numbers.entry(run).or_insert_with(|| {
                    records.push(Record::Run { id: next, by: run.clone() });
                    next
                });
                records.push(part.record(piece, id));
            }
        }
        if records.is_empty() { Ok(()) } else { store.append(&records) }
    }
}
