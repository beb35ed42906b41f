//! Many checkpoints of one job, taken together.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{CheckpointError, Header, Ledger, Pieces, Problem, format};
use crate::count::Job;
use crate::run::{Plan, UnitSet};

/// The files that `paths` name, each once. Of a folder's files, the hidden ones and those that
/// are no checkpoints, such as job logs, are passed over.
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

/// The work of the runs on one host, with one version and kernel.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contribution {
    pub runs: usize,
    pub units: u64,
    pub cpu_seconds: f64,
}

pub(crate) struct Survey {
    pub job: Job,
    pub plan: Box<dyn Plan>,
    pub pieces: Pieces,
    pub files: Vec<PathBuf>,
    /// Each finished piece's subtotal, and the first file that has it.
    pub whole: BTreeMap<u64, (u128, usize)>,
    /// The pieces that several files have, with the same subtotal.
    pub repeated: BTreeSet<u64>,
    /// By host, version and kernel.
    pub contributions: BTreeMap<[String; 3], Contribution>,
    /// The numbers of shards that the files were cut into. There is rarely more than one.
    shard_counts: BTreeSet<u64>,
    done: UnitSet,
    /// The weight of all the work in all the files, repeats included.
    effort: f64,
}

impl Survey {
    /// `None` if no file holds a job yet.
    pub fn new(files: &[PathBuf]) -> Result<Option<Self>, CheckpointError> {
        let mut survey: Option<Self> = None;
        for path in files {
            let Some(ledger) = Ledger::open(path)? else { continue };
            let survey = match &mut survey {
                Some(survey) => survey,
                None => {
                    survey.insert(Self::of(&ledger.header).map_err(|problem| problem.at(path))?)
                }
            };
            survey.add(path, &ledger).map_err(|problem| problem.at(path))?;
        }
        Ok(survey)
    }

    fn of(header: &Header) -> Result<Self, Problem> {
        Ok(Self {
            job: header.job.clone(),
            plan: header.plan()?,
            pieces: header.pieces,
            files: Vec::new(),
            whole: BTreeMap::new(),
            repeated: BTreeSet::new(),
            contributions: BTreeMap::new(),
            shard_counts: BTreeSet::new(),
            done: UnitSet::default(),
            effort: 0.0,
        })
    }

    fn add(&mut self, path: &Path, ledger: &Ledger) -> Result<(), Problem> {
        let Header { job, pieces, shard } = &ledger.header;
        if (job, pieces) != (&self.job, &self.pieces) {
            let wanted = format!("{}, as in {}", self.job, self.files[0].display());
            return Err(Problem::OtherJob { found: job.to_string(), wanted });
        }
        self.files.push(path.into());
        for (piece, here) in ledger.whole_pieces() {
            match self.whole.entry(piece) {
                Entry::Vacant(entry) => drop(entry.insert((here, self.files.len() - 1))),
                Entry::Occupied(entry) if entry.get().0 == here => {
                    self.repeated.insert(piece);
                }
                Entry::Occupied(entry) => {
                    let (there, file) = *entry.get();
                    return Err(Problem::Disagreement {
                        piece,
                        here,
                        there,
                        other: self.files[file].clone(),
                    });
                }
            }
        }
        self.shard_counts.insert(shard.count);
        self.effort += self.plan.weight_of(&ledger.done);
        ledger.done.ranges().for_each(|units| self.done.insert(units));

        let mut units_by_run = BTreeMap::new();
        ledger.parts.iter().for_each(|(&(_, run), part)| {
            *units_by_run.entry(run).or_insert(0) += part.units.len()
        });
        for (id, (run, cpu_seconds)) in &ledger.runs {
            let key = [&run.host, &run.version, &run.kernel].map(String::clone);
            let contribution = self.contributions.entry(key).or_default();
            contribution.runs += 1;
            contribution.units += units_by_run.get(id).unwrap_or(&0);
            contribution.cpu_seconds += cpu_seconds;
        }
        Ok(())
    }

    pub fn pieces_missing(&self) -> u64 {
        self.pieces.all().end - self.whole.len() as u64
    }

    /// The sum of all subtotals, only if every piece is there.
    pub fn sum(&self) -> Option<u128> {
        let sum =
            || self.whole.values().fold(0u128, |sum, (subtotal, _)| sum.saturating_add(*subtotal));
        (self.pieces_missing() == 0).then(sum)
    }

    /// The number of shards, and which of them have pieces missing. Where files disagree on the
    /// number, it is the greatest.
    pub fn shards_missing(&self) -> (u64, Vec<u64>) {
        let count = self.shard_counts.last().copied().unwrap_or(1);
        let missing = self.pieces.all().filter(|piece| !self.whole.contains_key(piece));
        let shards: BTreeSet<_> =
            missing.map(|piece| self.pieces.shard_of(&*self.plan, piece, count)).collect();
        (count, shards.into_iter().collect())
    }

    pub fn share_done(&self) -> f64 {
        match self.pieces_missing() {
            0 => 1.0,
            _ => (self.plan.weight_of(&self.done) / self.whole_weight()).clamp(0.0, 0.9999) + 0.0,
        }
    }

    pub fn cpu_seconds(&self) -> f64 {
        self.contributions.values().fold(0.0, |sum, contribution| sum + contribution.cpu_seconds)
    }

    /// The CPU time that the rest should take, at the pace so far.
    pub fn cpu_seconds_left(&self) -> Option<f64> {
        let left = (1.0 - self.share_done()) * self.whole_weight();
        (self.effort > 0.0 || left == 0.0)
            .then(|| left * self.cpu_seconds() / self.effort.max(f64::MIN_POSITIVE))
    }

    fn whole_weight(&self) -> f64 {
        self.plan.whole_weight().max(f64::MIN_POSITIVE)
    }
}
