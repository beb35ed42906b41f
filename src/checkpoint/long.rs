//! A count that saves its work as it goes, and resumes.
//!
//! Before anything is counted, this module settles which job and which file the user means. Shards
//! add up only if they all use the same plan, and they may start months apart, on different
//! releases. So whatever the user left open is taken from the files that are already there, and
//! only then from today's defaults.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::header::{SECOND_OPINION, SECOND_OPINION_SUFFIX};
use super::saver::UnitsToCount;
use super::skip::Skipped;
use super::{Header, Notice, Pieces, Problem, Shard, Store, Survey, Verdict};
use crate::count::{Answer, Job, JobOptions};
use crate::replace::{folder_of, names_folder};
use crate::run::{Driver, Method};
use crate::{Board, Count, Counter, Error};

/// A count with a checkpoint. Finished work reaches the disk every two seconds, and running it
/// again resumes it: with any threads, kernel or memory, on any machine.
#[derive(Clone)]
#[must_use]
pub struct LongCount {
    board: Board,
    path: PathBuf,
    by_column: bool,
    is_second_opinion: bool,
    shard: Shard,
    skip: Vec<PathBuf>,
    listener: Arc<dyn Fn(Notice) + Send + Sync>,
}

/// A long count, or a shard of one, that is finished.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Saved {
    /// Its file.
    pub path: PathBuf,
    /// The result, unless it was one shard of several.
    pub count: Option<Count>,
    /// What was counted, and by which plan.
    pub job: Job,
    /// The units that this run counted: none, if earlier runs had finished them all.
    pub units_counted: u64,
}

impl LongCount {
    /// `path` is a file, or a folder that exists or is written with a `/` at its end.
    pub fn new(board: &Board, path: impl Into<PathBuf>) -> Self {
        Self {
            board: board.clone(),
            path: path.into(),
            by_column: false,
            is_second_opinion: false,
            shard: Shard::WHOLE,
            skip: Vec::new(),
            listener: Arc::new(drop),
        }
    }

    /// Keeps a count for each column of the top row's queen. It has a file of its own.
    pub fn by_column(self) -> Self {
        Self { by_column: true, ..self }
    }

    /// Counts by another route, at about the same cost, so that a fault is unlikely to repeat. It
    /// has files of its own beside the first count's, and any cut. It can run before, during or
    /// after that. Once both have every piece and agree, the count is
    /// [verified](Verdict::Verified).
    pub fn second_opinion(self) -> Self {
        Self { is_second_opinion: true, ..self }
    }

    /// Does only one part of the count. A [`Survey`] adds the parts up.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Leaves out the work that this file or folder already holds. So what remains of a count can
    /// be cut into another number of shards. The total then needs those files too.
    pub fn skip(mut self, path: impl Into<PathBuf>) -> Self {
        self.skip.push(path.into());
        self
    }

    /// Calls `listener` with warnings, and when earlier work is resumed.
    pub fn on_notice(self, listener: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// Whether it names its file itself, as it does in a folder.
    pub fn is_in_folder(&self) -> bool {
        names_folder(&self.path)
    }

    /// The file that it saves to. In a folder, it is named after the board and the shard.
    pub fn file(&self) -> PathBuf {
        let mut name = self.file_of_first_count().into_os_string();
        name.push(self.seed().map_or("", |_| SECOND_OPINION_SUFFIX));
        name.into()
    }

    fn seed(&self) -> Option<u64> {
        self.is_second_opinion.then_some(SECOND_OPINION)
    }

    fn file_of_first_count(&self) -> PathBuf {
        match self.is_in_folder() {
            true => self.path.join(Header::file_name(&self.board, self.by_column, self.shard)),
            false => self.path.clone(),
        }
    }

    /// Counts what is left. The file, the skipped files or the folder decide what `counter` leaves
    /// open, such as the engine and the plan. Progress includes what was done before.
    ///
    /// The total is what a [`Survey`] of the same paths gives, so work that a recheck has refuted
    /// is an [`Error::Verification`]. After [`Error::Cancelled`], all finished work is on disk.
    pub fn run(&self, counter: &Counter) -> Result<Saved, Error> {
        // Either of the two can ask for a count by column, since both need to know.
        match self.by_column || counter.options.by_column {
            true => self.clone().by_column().count_and_check(&counter.clone().by_column()),
            false => self.count_and_check(counter),
        }
    }

    fn count_and_check(&self, counter: &Counter) -> Result<Saved, Error> {
        counter.job(&self.board)?;
        let file = self.file();
        let is_resumed = file.exists();
        let (job, units_counted) = counter.in_pool(|| self.count(&file, counter))?;
        let mut count = None;
        if self.shard == Shard::WHOLE {
            // The first count's file need not be there yet.
            let own = if self.path.exists() { &self.path } else { &file };
            let survey = Survey::of(&job, &[std::slice::from_ref(own), &self.skip].concat())?;
            let answer =
                Answer { total: survey.checked_total(counter)?, by_column: survey.by_column()? };
            count = Some(counter.count_of(&job, answer)?);
            survey.caveats().for_each(&*self.listener);
        } else if is_resumed
            // A shard has no total, and may have very many siblings. It answers for its own file.
            && let failure @ (Verdict::Disputed(_) | Verdict::Refuted(_)) = Survey::of(&job, std::slice::from_ref(&file))?.verdict()
        {
            failure.total()?;
        }
        Ok(Saved { path: file, count, job, units_counted })
    }

    /// Counts what is left of the shard, and returns the job and how many units that was.
    fn count(&self, file: &Path, counter: &Counter) -> Result<(Job, u64), Error> {
        let mut skipped =
            Skipped::read(&self.skip, &self.board, file, self.shard.count, self.seed())?;
        let (mut store, driver) = self.open(file, &skipped, counter)?;
        store.warnings().for_each(&*self.listener);
        // An undone drop may have put more of this shard's work in its file.
        let mut restored = store.others.iter().filter(|other| other.header == store.ledger.header);
        restored.try_for_each(|ledger| skipped.add(file, ledger))?;
        let ours = store.ledger.header.pieces.units_of_shard(driver.numbering(), self.shard);
        let unskipped = ours.without(&skipped.whole);
        let lacking = unskipped.without(&store.ledger.done);
        skipped.hand_over(&mut store, &lacking)?;
        let to_count =
            UnitsToCount { driver: &*driver, ours, todo: unskipped.without(&store.ledger.done) };
        to_count.count(&mut store, counter, &*self.listener)?;
        Ok((store.ledger.header.job, to_count.todo.len()))
    }

    fn open(
        &self,
        file: &Path,
        skipped: &Skipped,
        counter: &Counter,
    ) -> Result<(Store, Box<dyn Driver>), Error> {
        let job = match (Header::read(file), &skipped.first) {
            (Some(found), _) if self.suits(&found.job, counter.options) => found.job,
            (None, Some((_, found))) if self.suits(&found.job, counter.options) => {
                found.job.clone()
            }
            (None, None) => self.like_its_neighbours(counter.options)?,
            _ => Job::new(&self.board, counter.options)?,
        };
        let driver = job.driver();
        let wanted = Header {
            job,
            pieces: Pieces::new(driver.numbering().units()),
            shard: self.shard,
            seed: self.seed(),
        };
        if let Some((path, found)) = &skipped.first
            && (&found.job, found.pieces) != (&wanted.job, wanted.pieces)
        {
            return Err(found.mismatch(&wanted).at(path).into());
        }
        if !file.exists() {
            // Leave no file behind for a count that cannot start.
            driver.memory_to_use(&counter.setup(Method::Fastest)?)?;
            if self.is_in_folder() {
                std::fs::create_dir_all(&self.path)
                    .map_err(|error| Problem::from(error).at(&self.path))?;
            }
        }
        Ok((Store::open(file, &wanted)?, driver))
    }

    fn suits(&self, job: &Job, options: JobOptions) -> bool {
        job.board == self.board && job.grants(options)
    }

    /// Shards add up only if they are of one job, so a new one follows those already in its folder.
    fn like_its_neighbours(&self, options: JobOptions) -> Result<Job, Error> {
        let job = Job::new(&self.board, options)?;
        if !self.is_in_folder() {
            let other_count = Self { is_second_opinion: !self.is_second_opinion, ..self.clone() };
            if let Some(other) =
                Header::read(&other_count.file()).filter(|other| self.suits(&other.job, options))
            {
                return Ok(other.job);
            }
            // The user names the files, and may keep several counts together.
            let may_follow = self.shard != Shard::WHOLE && options.plan.is_none();
            let sibling = may_follow
                .then(|| Header::find_sibling(folder_of(&self.path), &job, self.shard.count));
            let sibling = sibling.flatten().filter(|sibling| sibling.job.grants(options));
            return Ok(sibling.map_or(job, |sibling| sibling.job));
        }
        let find = |by_column| {
            let of_count =
                |is_second| Header::find_in(&self.path, &self.board, by_column, is_second);
            of_count(self.is_second_opinion).or_else(|| of_count(!self.is_second_opinion))
        };
        let Some(neighbour) = find(self.by_column).or_else(|| find(!self.by_column)) else {
            return Ok(job);
        };
        let folder = self.path.clone();
        let found = neighbour.to_string();
        if !neighbour.job.grants(options) {
            (self.listener)(Notice::OtherCount { folder, found });
            return Ok(job);
        }
        if neighbour.seed == self.seed()
            && neighbour.shard.count != self.shard.count
            && self.skip.is_empty()
        {
            (self.listener)(Notice::OtherCut { folder, found });
        }
        Ok(neighbour.job)
    }
}

impl fmt::Debug for LongCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("LongCount");
        out.field("board", &self.board).field("path", &self.path).field("shard", &self.shard);
        out.field("skip", &self.skip).finish_non_exhaustive()
    }
}
