//! Counts, short and long.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use queens::Counter;
use queens::checkpoint::{LongCount, Shard, Survey};

use crate::boards::Board;
use crate::worker::{Mailbox, Worker};

#[derive(IntoPyObject)]
pub enum Answer {
    Total(u128),
    ByColumn(Vec<u128>),
}

impl Answer {
    fn new(
        board: &queens::Board,
        total: u128,
        by_column: Option<Vec<u128>>,
        mailbox: &Mailbox,
    ) -> Self {
        queens::published::dissent(board, total)
            .into_iter()
            .for_each(|dissent| mailbox.warn(dissent));
        by_column.map_or(Self::Total(total), Self::ByColumn)
    }
}

fn counter_for(counter: &Counter, by_column: bool) -> Counter {
    if by_column { counter.clone().by_column() } else { counter.clone() }
}

fn survey(paths: Vec<PathBuf>, mailbox: &Mailbox) -> Result<Survey, queens::Error> {
    let survey = Survey::open(paths)?;
    if survey.passed_over() > 0 {
        mailbox.warn("passed over files of other boards in the folders below".into());
    }
    Ok(survey)
}

#[pyfunction]
pub fn count(py: Python<'_>, worker: &Worker, board: &Board, by_column: bool) -> PyResult<Answer> {
    worker.run(py, |counter, mailbox| {
        let count = counter_for(counter, by_column).count(&board.0)?;
        Ok(Answer::new(&board.0, count.solutions, count.by_column, mailbox))
    })
}

/// The rows of counts, and their heat map.
#[pyfunction]
pub fn count_by_square(
    py: Python<'_>,
    worker: &Worker,
    board: &Board,
) -> PyResult<(Vec<Vec<u128>>, String)> {
    let by_square = worker.run(py, |counter, _| counter.count_by_square(&board.0))?.solutions;
    let picture = queens::notation::heat_map(&by_square, 0);
    Ok((by_square.rows, picture))
}

#[pyfunction]
pub fn count_symmetric(
    py: Python<'_>,
    worker: &Worker,
    board: &Board,
    turn: &str,
    unique: bool,
) -> PyResult<u128> {
    let count = worker.run(py, |counter, _| match unique {
        true => counter.count_unique_symmetric(board.0.size(), turn.parse()?),
        false => counter.count_symmetric(&board.0, turn.parse()?),
    });
    Ok(count?.solutions)
}

#[pyfunction]
pub fn unique_of(py: Python<'_>, worker: &Worker, size: usize, total: u128) -> PyResult<u128> {
    worker.run(py, |counter, _| counter.unique_of(size, total))
}

/// The arguments that make a count a long one.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Saving {
    path: PathBuf,
    shard: (u64, u64),
    skip: Vec<PathBuf>,
    second_opinion: bool,
}

/// A shard of several has no total.
#[pyfunction]
pub fn count_long(
    py: Python<'_>,
    worker: &Worker,
    board: &Board,
    by_column: bool,
    saving: Saving,
) -> PyResult<Option<Answer>> {
    let Saving { path, shard, skip, second_opinion } = saving;
    worker.run(py, |counter, mailbox| {
        let long = LongCount::new(&board.0, path).shard(Shard::new(shard.0, shard.1)?);
        let long = if second_opinion { long.second_opinion() } else { long };
        let long = skip.into_iter().fold(long, LongCount::skip).on_notice(mailbox.listener());
        let count = long.run(&counter_for(counter, by_column))?.count;
        Ok(count.map(|count| Answer::new(&board.0, count.solutions, count.by_column, mailbox)))
    })
}

#[pyfunction]
pub fn merge(
    py: Python<'_>,
    worker: &Worker,
    paths: Vec<PathBuf>,
    recheck: usize,
    seed: u64,
    unique: bool,
) -> PyResult<Answer> {
    worker.run(py, |counter, mailbox| {
        let mut survey = survey(paths, mailbox)?;
        if recheck > 0 {
            survey.recheck(counter, recheck, seed, mailbox.listener())?;
        }
        let answer = Answer::new(survey.board(), survey.total()?, survey.by_column()?, mailbox);
        match unique {
            true => survey.unique(counter).map(Answer::Total),
            false => {
                survey.checked_total(counter)?;
                survey.caveats().for_each(mailbox.listener());
                Ok(answer)
            }
        }
    })
}

/// The fields of Python's `Status`.
#[derive(IntoPyObject)]
pub struct Status {
    n: usize,
    job: String,
    verdict: &'static str,
    fraction: f64,
    pieces: u64,
    pieces_missing: u64,
    shards: usize,
    shards_missing: Vec<u64>,
    cpu_seconds: f64,
    cpu_seconds_left: Option<f64>,
    seconds_left: Option<f64>,
    disputes: Vec<String>,
    pieces_counted_twice: u64,
    second_shards_missing: Option<Vec<u64>>,
}

#[pyfunction]
pub fn status(py: Python<'_>, worker: &Worker, paths: Vec<PathBuf>) -> PyResult<Status> {
    worker.run(py, |_, mailbox| {
        let survey = survey(paths, mailbox)?;
        let status = survey.status();
        Ok(Status {
            n: survey.board().size(),
            job: survey.job().to_string(),
            verdict: (&status.verdict).into(),
            fraction: status.fraction,
            pieces: status.pieces,
            pieces_missing: status.pieces_missing,
            shards: status.shards.len(),
            shards_missing: status.shards_missing().collect(),
            cpu_seconds: status.cpu_seconds,
            cpu_seconds_left: status.cpu_seconds_left,
            seconds_left: status.seconds_left,
            disputes: status.disputes.iter().map(ToString::to_string).collect(),
            pieces_counted_twice: status.pieces_counted_twice,
            second_shards_missing: status
                .second_opinion
                .as_ref()
                .map(|second| second.shards_missing().collect()),
        })
    })
}

/// The fields of Python's `Estimate`.
#[derive(IntoPyObject)]
pub struct Estimate {
    core_seconds: f64,
    error: f64,
    seconds: f64,
    threads: usize,
    memory: u64,
    least_memory: u64,
    samples: usize,
    solutions: Option<f64>,
    shards: Option<u64>,
    wall_seconds: Option<f64>,
    disk: Option<u64>,
}

#[pyfunction]
pub fn estimate(
    py: Python<'_>,
    worker: &Worker,
    board: &Board,
    by_column: bool,
    seconds: f64,
    nodes: Option<u64>,
    shard_seconds: f64,
) -> PyResult<Estimate> {
    let [time, shard_time] = [seconds, shard_seconds]
        .map(|time| Duration::try_from_secs_f64(time).unwrap_or(Duration::MAX));
    let (found, allocation) = worker.run(py, |counter, mailbox| {
        let counter = counter_for(counter, by_column);
        let least = counter.least_estimate_time(&board.0)?;
        if least > time.max(Duration::from_secs(5)) {
            mailbox.warn(format!(
                "the least sample of this count takes about {} seconds",
                least.as_secs()
            ));
        }
        let found = counter.estimate(&board.0, time)?;
        if let Some(bytes) = found.sampled_memory {
            mailbox.warn(format!(
                "this machine could time only a budget of {}, so the time is on the high side",
                queens::Bytes(bytes)
            ));
        }
        let allocation = nodes.map(|nodes| found.on_nodes(nodes, shard_time)).transpose()?;
        Ok((found, allocation))
    })?;
    let queens::Estimate { core_seconds, error, memory, least_memory, samples, .. } = found;
    let threads = found.setup.threads;
    Ok(Estimate {
        core_seconds,
        error,
        seconds: core_seconds / threads as f64,
        threads,
        memory,
        least_memory,
        samples,
        solutions: found.solutions.map(|about| about.solutions),
        shards: allocation.map(|one| one.shards),
        wall_seconds: allocation.map(|one| one.seconds),
        disk: allocation.map(|one| one.disk_bytes),
    })
}
