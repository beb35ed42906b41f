//! Many checkpoints of one board, taken together.
//!
//! This module decides which job a user means by some paths. The modules `verdict`, `status`,
//! `recheck` and `export` add what can then be asked about that job.

use std::fmt;
use std::path::{Path, PathBuf};

use super::files::Files;
use super::find::{Found, FoundBy};
use super::job_summary::JobSummary;
use super::{CheckpointError, OnDamage, Problem};
use crate::{Board, Error, Job};

/// The checkpoints of one count, as they were when it was opened. That is safe while they are
/// being written. They may be cut into shards in several ways, and may overlap.
pub struct Survey {
    pub(super) main: JobSummary,
    /// Counts of the same board by other plans. Their work cannot be added, but their totals must
    /// agree.
    pub(super) other_plans: Vec<JobSummary>,
    /// The first path that it was given.
    pub(super) home: PathBuf,
    passed_over: usize,
}

impl Survey {
    /// Reads checkpoint files with the rechecks beside them, and folders of them to any depth.
    /// Where a folder has checkpoints of its own, those of other boards in the folders below are
    /// passed over.
    ///
    /// The files may be of several plans if one of those is finished. The survey is then of that
    /// one.
    pub fn open(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Result<Self, Error> {
        let paths: Vec<_> = paths.into_iter().map(Into::into).collect();
        let (files, job_summaries) = read(&paths)?;
        let job = only_job(&job_summaries)?;
        Ok(Self::new(&job, job_summaries, &files, &paths)?)
    }

    /// The survey that [`open`](Self::open) gives; or, where the files are of several jobs, one for
    /// each.
    pub fn each(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Result<Vec<Self>, Error> {
        let paths: Vec<_> = paths.into_iter().map(Into::into).collect();
        let (files, job_summaries) = read(&paths)?;
        if let Ok(job) = only_job(&job_summaries) {
            return Ok(vec![Self::new(&job, job_summaries, &files, &paths)?]);
        }
        let survey = |JobSummary { job, .. }: JobSummary| {
            Ok(Self::new(&job, JobSummary::all(&files, Some(&job.board))?, &files, &paths)?)
        };
        job_summaries.into_iter().map(survey).collect()
    }

    /// What the same paths show of one job, whatever other boards they hold.
    pub(super) fn of(job: &Job, paths: &[PathBuf]) -> Result<Self, CheckpointError> {
        let mut found = Found::under(paths)?;
        // The job says which board is meant, so no file has a say in that.
        found.files.iter_mut().for_each(|(_, found_by)| *found_by = FoundBy::Below);
        let files = Files::read(found, Some(&job.board), OnDamage::Refuse)?;
        Self::new(job, JobSummary::all(&files, Some(&job.board))?, &files, paths)
    }

    fn new(
        job: &Job,
        mut job_summaries: Vec<JobSummary>,
        files: &Files,
        paths: &[PathBuf],
    ) -> Result<Self, CheckpointError> {
        job_summaries.retain(|job_summary| job_summary.job.board == job.board);
        let own = job_summaries.iter().position(|job_summary| job_summary.job == *job);
        let main = job_summaries.remove(own.ok_or_else(|| Problem::NoWork.at_first(paths))?);
        Ok(Self {
            main,
            other_plans: job_summaries,
            home: paths[0].clone(),
            passed_over: files.passed_over,
        })
    }

    /// The board that is being counted.
    pub fn board(&self) -> &Board {
        &self.main.job.board
    }

    /// The files that hold this job's work, but for sampled rechecks.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.main.files.iter().map(|file| file.path.as_path())
    }

    /// How many files in the folders below were passed over, as being of other boards.
    pub fn passed_over(&self) -> usize {
        self.passed_over
    }

    /// The board, and the plan that counts it.
    pub fn job(&self) -> &Job {
        &self.main.job
    }
}

/// The files under some paths, and a summary of each job in them. There is at least one.
fn read(paths: &[PathBuf]) -> Result<(Files, Vec<JobSummary>), CheckpointError> {
    let files = Files::read(Found::under(paths)?, None, OnDamage::Refuse)?;
    let job_summaries = JobSummary::all(&files, None)?;
    if job_summaries.is_empty() {
        let is_cut_short = files.all.iter().any(|file| file.loaded.ledgers.is_empty());
        return Err(if is_cut_short { Problem::NoWork } else { Problem::NoFiles }.at_first(paths));
    }
    Ok((files, job_summaries))
}

/// The job that the user means. A folder's own files decide that before those below it do. They may
/// ask one question by several plans, if one of those is finished.
fn only_job(job_summaries: &[JobSummary]) -> Result<Job, CheckpointError> {
    let found_by = job_summaries[0].found_by;
    let meant = &job_summaries
        [..job_summaries.partition_point(|job_summary| job_summary.found_by == found_by)];
    let finished = meant.iter().find(|job_summary| job_summary.missing() == 0);
    let is_stray =
        |other: &&JobSummary| finished.is_none() || !other.job.asks_the_same(&meant[0].job);
    match meant[1..].iter().find(is_stray) {
        Some(stray) => {
            Err(stray.header(None).mismatch(&meant[0].header(None)).at(&stray.files[0].path))
        }
        None => Ok(finished.unwrap_or(&meant[0]).job.clone()),
    }
}

impl fmt::Debug for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Survey").field("job", self.job()).finish_non_exhaustive()
    }
}
