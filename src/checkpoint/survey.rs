//! Many checkpoints of one job, taken together.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::find::Found;
use super::opinion::{Author, Dispute, Opinion, Whole};
use super::{CheckpointError, Header, Ledger, Pieces, Problem, Reading, Run, Shard};
use crate::count::Job;
use crate::plan::UnitSet;
use crate::run::Driver;
use crate::{Board, Error};

/// The checkpoints of one count, as they were when it was opened. That is safe while they are
/// being written. They may be cut into shards in several ways, and may overlap.
pub struct Survey {
    pub(crate) job: Job,
    pub(super) driver: Box<dyn Driver>,
    pub(super) pieces: Pieces,
    /// The first path that it was given.
    pub(super) home: PathBuf,
    /// The files, but for rechecks.
    pub(super) files: Vec<Source>,
    /// For each finished piece, every separate count of it.
    pub(super) whole: BTreeMap<u64, Vec<Whole>>,
    pub(super) runs: BTreeMap<Arc<Author>, Effort>,
    pub(super) done: UnitSet,
}

/// A file of the survey.
pub(super) struct Source {
    pub path: PathBuf,
    pub shard: Shard,
    pub last_run: Option<Arc<Author>>,
}

/// What one run did.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Effort {
    pub units: u64,
    pub cpu_seconds: f64,
    /// By the driver's measure.
    pub cost: f64,
}

impl Survey {
    /// Reads checkpoint files, and folders of them to any depth. Where a folder has checkpoints of
    /// its own, those of other counts in the folders below it are passed over.
    pub fn open(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Result<Self, Error> {
        let paths: Vec<_> = paths.into_iter().map(Into::into).collect();
        let mut survey: Option<Self> = None;
        let mut rechecks = Vec::new();
        let found = Found::under(&paths)?;
        let named = found.named.len();
        let problem =
            if named + found.nested.len() == 0 { Problem::NoFiles } else { Problem::NoWork };
        for (index, path) in found.all().enumerate() {
            let Some(ledger) = Ledger::open(&path, Reading::Strict)?.ledger else { continue };
            if ledger.header.seed.is_some() {
                rechecks.push((path, ledger));
                continue;
            }
            let survey = match &mut survey {
                Some(survey) => survey,
                None => {
                    let first = Self::of(&ledger.header, &paths[0]);
                    survey.insert(first.map_err(|problem| problem.at(&path))?)
                }
            };
            let is_optional = named > 0 && index >= named;
            if !is_optional || ledger.header.job == survey.job {
                survey.add(path, &ledger)?;
            }
        }
        let mut survey = survey.ok_or_else(|| problem.at_first(&paths))?;
        // A recheck may outlive its count, and then says nothing of this one.
        rechecks.retain(|(_, recheck)| recheck.header.job == survey.job);
        for (path, recheck) in rechecks {
            survey.add(path, &recheck)?;
        }
        Ok(survey)
    }

    /// The board that is being counted.
    pub fn board(&self) -> &Board {
        &self.job.board
    }

    /// The number of solutions. It is [`Error::Unfinished`] unless every piece is there, and
    /// [`Error::Verification`] if pieces are in dispute or the total differs from the published one.
    pub fn total(&self) -> Result<u128, Error> {
        self.check_agreement()?;
        let pieces = self.pieces.all().end;
        match pieces - self.whole.len() as u64 {
            0 => {
                let sum = self
                    .whole
                    .values()
                    .fold(0u128, |sum, counts| sum.saturating_add(counts[0].subtotal));
                self.job.checked(self.driver.plan().total(sum)?)
            }
            missing => Err(Error::Unfinished { missing, pieces }),
        }
    }

    pub(super) fn disputes(&self) -> impl Iterator<Item = Dispute> {
        let disputed = self.whole.iter().filter(|(_, counts)| !Whole::agree(counts));
        disputed.map(|(&piece, counts)| Dispute {
            piece,
            opinions: counts.iter().map(Opinion::from).collect(),
        })
    }

    pub(super) fn check_agreement(&self) -> Result<(), Error> {
        self.disputes()
            .next()
            .map_or(Ok(()), |dispute| Err(Error::Verification(dispute.to_string())))
    }

    pub(super) fn header(&self, seed: Option<u64>) -> Header {
        Header { job: self.job.clone(), pieces: self.pieces, shard: Shard::WHOLE, seed }
    }

    fn of(header: &Header, home: &Path) -> Result<Self, Problem> {
        Ok(Self {
            job: header.job.clone(),
            driver: header.driver()?,
            pieces: header.pieces,
            home: home.into(),
            files: Vec::new(),
            whole: BTreeMap::new(),
            runs: BTreeMap::new(),
            done: UnitSet::default(),
        })
    }

    pub(super) fn add(&mut self, path: PathBuf, ledger: &Ledger) -> Result<(), CheckpointError> {
        let Header { job, pieces, shard, seed } = &ledger.header;
        if (job, pieces) != (&self.job, &self.pieces) {
            return Err(Problem::other_job(&ledger.header, &self.header(None)).at(&path));
        }
        ledger.done.ranges().for_each(|units| self.done.insert(units));
        let authors = self.add_runs(ledger);
        let file = Arc::<Path>::from(&*path);
        for (piece, subtotal) in ledger.whole_pieces() {
            let authors = ledger.parts_of(piece).map(|(run, _)| authors[&run].clone()).collect();
            let here = Whole { subtotal, file: file.clone(), authors };
            let counts = self.whole.entry(piece).or_insert_with(|| Vec::with_capacity(1));
            if counts.iter().all(|known| known.is_separate_from(&here)) {
                counts.push(here);
            }
        }
        let last_run = authors.values().last().cloned();
        self.files.extend(seed.is_none().then_some(Source { path, shard: *shard, last_run }));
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
            let Header { shard, seed, .. } = ledger.header;
            let author = Arc::new(Author { shard, seed, number, run: run.clone() });
            let units = units_by_run.remove(&number).unwrap_or_default();
            let known = self.runs.entry(author.clone()).or_default();
            // Of two copies, the later one knows more.
            if units.len() >= known.units {
                *known = Effort {
                    units: units.len(),
                    cpu_seconds: *cpu_seconds,
                    cost: self.driver.cost_of(&units),
                };
            }
            (number, author)
        };
        ledger.runs.iter().map(credit).collect()
    }
}

impl fmt::Debug for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Survey").field("job", &self.job).finish_non_exhaustive()
    }
}
