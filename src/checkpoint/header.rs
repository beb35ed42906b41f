//! The header of a checkpoint, which says what it is a count of: the job, the pieces and the shard.
//!
//! Work may only be added to a file whose header matches, and subtotals may only be added up if
//! their jobs match. This module also names the files, and finds a header without reading the work
//! below it.

use std::fmt;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use strum::VariantArray;

use super::find::Found;
use super::format::{self, JobRecord};
use super::{Pieces, Problem, Shard};
use crate::count::{Job, JobOptions};
use crate::plan::Plan;
use crate::{Board, Engine, Error, Square, Symmetry};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub job: Job,
    pub pieces: Pieces,
    pub shard: Shard,
    /// Only a recheck has one.
    pub seed: Option<u64>,
}

/// A second opinion is stored as a recheck with this seed. It has shards, and takes every piece.
pub(super) const SECOND_OPINION: u64 = u64::MAX;
/// Its file is named like the first count's, with this at the end.
pub(super) const SECOND_OPINION_SUFFIX: &str = ".recheck-all";

impl Header {
    pub fn is_second_opinion(&self) -> bool {
        self.seed == Some(SECOND_OPINION)
    }

    /// Whether it is of a first or a second count, and not of a sample.
    pub fn is_count(&self) -> bool {
        self.seed.is_none() || self.is_second_opinion()
    }

    /// A file's name in a folder. It leaves the engine out, so that a resumed count finds its file
    /// whichever engine that names.
    pub fn file_name(board: &Board, by_column: bool, shard: Shard) -> String {
        let mut name = format!("q{}", board.size());
        if !board.is_empty() {
            let squares = format!("{:?}", [pairs(board.queens()), pairs(board.blocked())]);
            let digits: Vec<u8> = squares.bytes().filter(|byte| *byte != b' ').collect();
            name += &format!("-{:08x}", crc32fast::hash(&digits));
        }
        if by_column {
            name += "-by-column";
        }
        if shard != Shard::WHOLE {
            let width = shard.count.to_string().len();
            name += &format!("-{:0width$}-of-{}", shard.index, shard.count);
        }
        name + ".ckpt"
    }

    /// A file's header alone, if that is sound.
    pub fn read(path: &Path) -> Option<Self> {
        Self::from_record(&format::read_job(path)?).ok()
    }

    fn read_count(path: &Path) -> Option<Self> {
        Self::read(path).filter(Self::is_count)
    }

    /// The header of some checkpoint of this count in `folder`, or else in a folder below it: of
    /// the first count, or of the second.
    pub fn find_in(folder: &Path, board: &Board, by_column: bool, is_second: bool) -> Option<Self> {
        let whole_name = Self::file_name(board, by_column, Shard::WHOLE);
        let stem = whole_name.trim_end_matches(".ckpt");
        let header = |path: PathBuf| {
            path.file_name()?.to_str().filter(|name| {
                name.starts_with(stem) && name.ends_with(SECOND_OPINION_SUFFIX) == is_second
            })?;
            Self::read_count(&path)
                .filter(|found| found.job.board == *board && found.job.by_column == by_column)
        };
        // Each new shard asks, so the usual case must not list a folder of very many.
        let own = folder.read_dir().ok()?.flatten().map(|entry| entry.path()).find_map(header);
        let below = || Found::under(&[folder.into()]).ok().map(|found| found.files);
        own.or_else(|| below()?.into_iter().find_map(|(path, _)| header(path)))
    }

    /// The header of some shard in `folder`, whatever its name, that is of the same cut of `job`
    /// by any plan.
    pub fn find_sibling(folder: &Path, job: &Job, shards: u64) -> Option<Self> {
        let header = |entry: DirEntry| Self::read_count(&entry.path());
        folder.read_dir().ok()?.flatten().filter_map(header).find(|found| {
            found.shard.count == shards
                && (found.job == *job || found.job.differs_only_in_plan(job))
        })
    }

    pub(super) fn to_record(&self) -> JobRecord {
        let Job { board, symmetry, .. } = &self.job;
        JobRecord {
            n: board.size(),
            queens: pairs(board.queens()),
            blocked: pairs(board.blocked()),
            by_column: self.job.by_column,
            symmetry: symmetry.to_string(),
            plan: self.job.engine().to_string(),
            plan_version: self.job.plan_version(),
            split_depth: self.job.plan.split_depth(),
            units: self.pieces.units,
            units_per_piece: self.pieces.length,
            shard: [self.shard.index, self.shard.count],
            seed: self.seed.map(|seed| seed.to_string()),
        }
    }

    pub(super) fn from_record(record: &JobRecord) -> Result<Self, Problem> {
        let engine = record.plan.parse().unwrap_or(Engine::Auto);
        if Plan::numbered(engine, record.plan_version, || 0).is_err() {
            return Err(Problem::Newer(format!(
                "plan {:?}, version {}",
                record.plan, record.plan_version
            )));
        }
        let symmetry =
            Symmetry::VARIANTS.iter().copied().find(|known| known.to_string() == record.symmetry);
        let options = JobOptions {
            engine,
            symmetry,
            depth: record.split_depth,
            plan: Some(record.plan_version),
            by_column: record.by_column,
        };
        let header = || {
            let job = Job::new(&board(record).ok()?, options).ok()?;
            let shard = Shard::new(record.shard[0], record.shard[1]).ok()?;
            let seed = record.seed.as_deref().map(str::parse).transpose().ok()?;
            Some(Self { job, pieces: Pieces::new(record.units), shard, seed })
        };
        // Writing it back shows up anything that this release would never have written.
        header().filter(|header| header.to_record() == *record).ok_or_else(Self::impossible)
    }

    /// Why a file with this header cannot be taken for one of `wanted`.
    pub fn mismatch(&self, wanted: &Self) -> Problem {
        if (&self.job, self.shard, self.seed) == (&wanted.job, wanted.shard, wanted.seed) {
            return Self::impossible();
        } else if self.job.differs_only_in_plan(&wanted.job) {
            return Problem::OtherPlan {
                found: self.job.plan_version(),
                wanted: wanted.job.plan_version(),
            };
        }
        let [here, there] = [self, wanted].map(|header| &header.job.board);
        let looks_alike = here != there && here.summary() == there.summary();
        let difference = if looks_alike { ", on other squares" } else { "" };
        Problem::OtherJob { found: format!("{self}{difference}"), wanted: wanted.to_string() }
    }

    pub(super) fn impossible() -> Problem {
        Problem::Damaged { line: 2, reason: "it describes no possible count".into() }
    }

    /// Builds the plan, which must have the units that the file says.
    pub fn driver(&self) -> Result<Box<dyn crate::run::Driver>, Problem> {
        Some(self.job.driver())
            .filter(|driver| driver.numbering().units() == self.pieces.units)
            .ok_or_else(Self::impossible)
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.shard, self.seed) {
            (Shard::WHOLE, Some(SECOND_OPINION)) => write!(f, "{}, second opinion", self.job),
            (shard, Some(SECOND_OPINION)) => write!(f, "{}, second opinion, {shard}", self.job),
            (_, Some(seed)) => write!(f, "{}, rechecked with seed {seed}", self.job),
            (Shard::WHOLE, _) => write!(f, "{}", self.job),
            (shard, _) => write!(f, "{}, {shard}", self.job),
        }
    }
}

fn pairs(squares: impl Iterator<Item = Square>) -> Vec<[usize; 2]> {
    squares.map(|square| [square.row + 1, square.column + 1]).collect()
}

fn board(record: &JobRecord) -> Result<Board, Error> {
    let square =
        |&[row, column]: &[usize; 2]| Square::new(row.wrapping_sub(1), column.wrapping_sub(1));
    Board::new(record.n)?.given(record.queens.iter().map(square), record.blocked.iter().map(square))
}
