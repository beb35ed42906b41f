//! Many checkpoints of one job, taken together.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::find::Found;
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
    pub(super) files: Vec<Source>,
    pub(super) whole: BTreeMap<u64, Whole>,
    /// The pieces that separate runs counted, to the same subtotal.
    pub(super) repeated: BTreeSet<u64>,
    pub(super) disputes: Vec<Dispute>,
    pub(super) runs: BTreeMap<Arc<Author>, Effort>,
    pub(super) done: UnitSet,
}

/// A file of the survey.
pub(super) struct Source {
    pub path: PathBuf,
    pub shard: Shard,
    pub last_run: Option<Arc<Author>>,
}

/// What tells a run from all others, but not from itself in a copy of its file.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Author {
    shard: Shard,
    number: u32,
    pub run: Run,
}

/// What one run did.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Effort {
    pub units: u64,
    pub cpu_seconds: f64,
    /// By the driver's measure.
    pub cost: f64,
}

/// A finished piece, as one file tells.
pub(super) struct Whole {
    pub subtotal: u128,
    file: usize,
    /// The runs that counted its parts.
    authors: Vec<Arc<Author>>,
}

/// A piece whose subtotal differs between two counts of it. It shows as what to do next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dispute {
    /// Its number, from 0.
    pub piece: u64,
    /// At least one of them is wrong.
    pub opinions: [Opinion; 2],
}

/// What one file says of a piece.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opinion {
    /// The file.
    pub path: PathBuf,
    /// The hosts that counted the piece.
    pub hosts: Vec<String>,
    /// As the file has it.
    pub subtotal: u128,
}

impl Survey {
    /// Reads checkpoint files, and folders of them to any depth. Where a folder has checkpoints of
    /// its own, those of other counts in the folders below it are passed over.
    pub fn open(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Result<Self, Error> {
        let paths: Vec<_> = paths.into_iter().map(Into::into).collect();
        let mut survey: Option<Self> = None;
        let found = Found::under(&paths)?;
        let named = found.named.len();
        let problem =
            if named + found.nested.len() == 0 { Problem::NoFiles } else { Problem::NoWork };
        for (index, path) in found.all().enumerate() {
            let Some(ledger) = Ledger::open(&path, Reading::Strict)?.ledger else { continue };
            let survey = match &mut survey {
                Some(survey) => survey,
                None => {
                    survey.insert(Self::of(&ledger.header).map_err(|problem| problem.at(&path))?)
                }
            };
            let is_optional = named > 0 && index >= named;
            if !is_optional || ledger.header.job == survey.job {
                survey.add(path, &ledger)?;
            }
        }
        Ok(survey.ok_or_else(|| problem.at_first(&paths))?)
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
                    .fold(0u128, |sum, piece| sum.saturating_add(piece.subtotal));
                self.job.checked(self.driver.plan().total(sum)?)
            }
            missing => Err(Error::Unfinished { missing, pieces }),
        }
    }

    pub(super) fn check_agreement(&self) -> Result<(), Error> {
        self.disputes
            .first()
            .map_or(Ok(()), |dispute| Err(Error::Verification(dispute.to_string())))
    }

    fn of(header: &Header) -> Result<Self, Problem> {
        Ok(Self {
            job: header.job.clone(),
            driver: header.driver()?,
            pieces: header.pieces,
            files: Vec::new(),
            whole: BTreeMap::new(),
            repeated: BTreeSet::new(),
            disputes: Vec::new(),
            runs: BTreeMap::new(),
            done: UnitSet::default(),
        })
    }

    fn add(&mut self, path: PathBuf, ledger: &Ledger) -> Result<(), CheckpointError> {
        let Header { job, pieces, shard } = &ledger.header;
        if (job, pieces) != (&self.job, &self.pieces) {
            let first = Header { job: self.job.clone(), pieces: self.pieces, shard: Shard::WHOLE };
            return Err(Problem::other_job(&ledger.header, &first).at(&path));
        }
        ledger.done.ranges().for_each(|units| self.done.insert(units));
        let authors = self.add_runs(ledger);
        let file = self.files.len();
        self.files.push(Source { path, shard: *shard, last_run: authors.values().last().cloned() });

        for (piece, subtotal) in ledger.whole_pieces() {
            let authors = ledger.parts_of(piece).map(|(run, _)| authors[&run].clone()).collect();
            let here = Whole { subtotal, file, authors };
            match self.whole.get(&piece) {
                None => _ = self.whole.insert(piece, here),
                Some(first) if first.subtotal != subtotal => {
                    let opinions = [first, &here].map(|whole| self.opinion(whole));
                    self.disputes.push(Dispute { piece, opinions });
                }
                Some(first) => self.repeated.extend(first.is_separate_from(&here).then_some(piece)),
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

    pub(super) fn opinion(&self, whole: &Whole) -> Opinion {
        let hosts = BTreeSet::from_iter(whole.authors.iter().map(|author| author.run.host.clone()));
        Opinion {
            path: self.files[whole.file].path.clone(),
            hosts: Vec::from_iter(hosts),
            subtotal: whole.subtotal,
        }
    }
}

impl Whole {
    /// A copy is no second count. Nor is a piece finished from a part that `--skip` took over,
    /// which keeps its run but not the run's number.
    fn is_separate_from(&self, other: &Self) -> bool {
        let is_in_parts = self.authors.len().max(other.authors.len()) > 1;
        let [one, other] = [self, other].map(|whole| &whole.authors[0]);
        one != other && !(is_in_parts && one.run == other.run)
    }
}

impl fmt::Debug for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Survey").field("job", &self.job).finish_non_exhaustive()
    }
}

impl fmt::Display for Opinion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hosts = self.hosts.join(" and ");
        write!(
            f,
            "{} in {}, counted on {}",
            self.subtotal,
            self.path.display(),
            hosts.escape_debug()
        )
    }
}

impl fmt::Display for Dispute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { piece, opinions: [one, other] } = self;
        write!(
            f,
            "piece {piece} comes to {one}, but to {other}; one of them is wrong. Count either shard \
             again on a third machine, and merge it with each to see which; then `queens drop --host` \
             removes the faulty host's work"
        )
    }
}
