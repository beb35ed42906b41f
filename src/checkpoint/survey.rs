//! Many checkpoints of one job, taken together.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{CheckpointError, Header, Ledger, Pieces, Problem, Run, Shard};
use crate::count::Job;
use crate::plan::UnitSet;
use crate::run::Driver;

/// The work of one run, or of several.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contribution {
    pub runs: usize,
    pub units: u64,
    pub cpu_seconds: f64,
    weight: f64,
}

/// What tells a run from all others, but not from itself in a copy of its file.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Author {
    shard: Shard,
    number: u32,
    run: Run,
}

/// A finished piece, as the first file that has it tells.
pub(crate) struct Whole {
    pub subtotal: u128,
    pub file: usize,
    begun_by: Arc<Author>,
}

pub(crate) struct Survey {
    pub job: Job,
    pub driver: Box<dyn Driver>,
    pub pieces: Pieces,
    pub files: Vec<PathBuf>,
    pub whole: BTreeMap<u64, Whole>,
    /// The pieces that were counted more than once, with the same subtotal. A copy is no count.
    pub repeated: BTreeSet<u64>,
    runs: BTreeMap<Arc<Author>, Contribution>,
    /// The numbers of shards that the files were cut into. There is rarely more than one.
    shard_counts: BTreeSet<u64>,
    done: UnitSet,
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
            driver: header.driver()?,
            pieces: header.pieces,
            files: Vec::new(),
            whole: BTreeMap::new(),
            repeated: BTreeSet::new(),
            runs: BTreeMap::new(),
            shard_counts: BTreeSet::new(),
            done: UnitSet::default(),
        })
    }

    fn add(&mut self, path: &Path, ledger: &Ledger) -> Result<(), Problem> {
        let Header { job, pieces, shard } = &ledger.header;
        if (job, pieces) != (&self.job, &self.pieces) {
            let first = Header { job: self.job.clone(), pieces: self.pieces, shard: Shard::WHOLE };
            return Err(Problem::other_job(&ledger.header, &first));
        }
        self.files.push(path.into());
        self.shard_counts.insert(shard.count);
        ledger.done.ranges().for_each(|units| self.done.insert(units));

        let authors = self.add_runs(ledger);
        for (piece, here) in ledger.whole_pieces() {
            let ((_, run), _) = ledger.parts.range((piece, 0)..).next().expect("it has work");
            let (file, begun_by) = (self.files.len() - 1, authors[run].clone());
            let first = self.whole.entry(piece).or_insert(Whole { subtotal: here, file, begun_by });
            if first.subtotal != here {
                let other = self.files[first.file].clone();
                return Err(Problem::Disagreement { piece, here, there: first.subtotal, other });
            } else if first.begun_by != authors[run] {
                self.repeated.insert(piece);
            }
        }
        Ok(())
    }

    /// Credits each run with its work, and returns the runs by their numbers in the file.
    fn add_runs(&mut self, ledger: &Ledger) -> BTreeMap<u32, Arc<Author>> {
        let mut units_by_run = BTreeMap::<u32, UnitSet>::new();
        for ((_, run), part) in &ledger.parts {
            part.units
                .ranges()
                .for_each(|units| units_by_run.entry(*run).or_default().insert(units));
        }
        let credit = |(&number, (run, cpu_seconds)): (&u32, &(Run, f64))| {
            let author = Arc::new(Author { shard: ledger.header.shard, number, run: run.clone() });
            let units = units_by_run.remove(&number).unwrap_or_default();
            let known = self.runs.entry(author.clone()).or_default();
            // Of two copies, the later one knows more.
            if units.len() >= known.units {
                let weight = self.driver.cost_of(&units);
                *known =
                    Contribution { runs: 1, units: units.len(), cpu_seconds: *cpu_seconds, weight };
            }
            (number, author)
        };
        ledger.runs.iter().map(credit).collect()
    }

    /// The work by host, version and kernel.
    pub fn contributions(&self) -> BTreeMap<[&str; 3], Contribution> {
        let mut all = BTreeMap::<_, Contribution>::new();
        for (author, work) in &self.runs {
            let Run { host, version, kernel, .. } = &author.run;
            let sum = all.entry([host, version, kernel].map(String::as_str)).or_default();
            sum.runs += work.runs;
            sum.units += work.units;
            sum.cpu_seconds += work.cpu_seconds;
        }
        all
    }

    pub fn pieces_missing(&self) -> u64 {
        self.pieces.all().end - self.whole.len() as u64
    }

    /// The sum of all subtotals, only if every piece is there.
    pub fn sum(&self) -> Option<u128> {
        let sum =
            || self.whole.values().fold(0u128, |sum, piece| sum.saturating_add(piece.subtotal));
        (self.pieces_missing() == 0).then(sum)
    }

    /// The number of shards, and which of them have pieces missing. Where files disagree on the
    /// number, it is the greatest.
    pub fn shards_missing(&self) -> (u64, Vec<u64>) {
        let count = self.shard_counts.last().copied().unwrap_or(1);
        let missing = self.pieces.all().filter(|piece| !self.whole.contains_key(piece));
        let shards: BTreeSet<_> =
            missing.map(|piece| self.pieces.shard_of(self.driver.plan(), piece, count)).collect();
        (count, shards.into_iter().collect())
    }

    pub fn share_done(&self) -> f64 {
        match self.pieces_missing() {
            0 => 1.0,
            _ => (self.driver.cost_of(&self.done) / self.whole_cost()).clamp(0.0, 0.9999) + 0.0,
        }
    }

    pub fn cpu_seconds(&self) -> f64 {
        self.runs.values().fold(0.0, |sum, contribution| sum + contribution.cpu_seconds)
    }

    /// The CPU time that the rest should take, at the pace so far.
    pub fn cpu_seconds_left(&self) -> Option<f64> {
        let left = (1.0 - self.share_done()) * self.whole_cost();
        let effort: f64 = self.runs.values().map(|work| work.weight).sum();
        (effort > 0.0 || left == 0.0)
            .then(|| left * self.cpu_seconds() / effort.max(f64::MIN_POSITIVE))
    }

    fn whole_cost(&self) -> f64 {
        self.driver.whole_cost().max(f64::MIN_POSITIVE)
    }
}
