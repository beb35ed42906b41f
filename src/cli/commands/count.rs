//! `queens count`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use queens::checkpoint::{LongCount, Notice, Shard};
use queens::notation::heat_map;
use queens::{Board, BySquare, Count, Counter, Engine, Error, Job, Turn};
use serde::Serialize;

use crate::cli::comparison::Comparison;
use crate::cli::failure::{Failure, Outcome, UNIQUE_NEEDS_EMPTY, refuse_any};
use crate::cli::givens::{Givens, GivensJson};
use crate::cli::launcher;
use crate::cli::meter::{Meter, units_noun};
use crate::cli::options::{Resources, Strategy};
use crate::cli::output::{Output, decimals, print, print_by_column, print_by_square, print_json};
use crate::cli::stop::Stop;
use crate::cli::values::{self, ShardChoice, Sizes, plural, show_time};
use crate::cli::verbosity::Verbosity;

/// A count expected to take longer than this deserves a checkpoint.
const LONG: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
#[group(id = "count")]
#[command(after_help = "\
Examples:
  queens count 18                      666090624
  queens count 4..12 --unique          a line for each size, up to symmetry
  queens count 8 --place b4,d5         the completions of a partial board
  queens count 12 --by-square --plot heat.svg
  queens count 24 --checkpoint q24/    save as it goes; run it again to resume
  queens count 26 --checkpoint q26/ --shard 3/100
  queens count 26 --checkpoint q26/ --shard 3/100 --second-opinion")]
pub struct Args {
    /// The size of the board, 0 to 32, or a range like 4..12
    #[arg(value_name = "N", value_parser = values::sizes, allow_negative_numbers = true)]
    sizes: Option<Sizes>,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    strategy: Strategy,
    /// Count the fundamental solutions: those that differ by a rotation or reflection count as one
    #[arg(long)]
    unique: bool,
    /// Print a count for each column of the first row's queen
    #[arg(long)]
    by_column: bool,
    /// Print, for every square, how many solutions have a queen there
    #[arg(long)]
    by_square: bool,
    /// Also draw the counts by square as a heat map
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Count only the solutions that this turn of the board leaves unchanged
    #[arg(long, value_name = "TURN", ignore_case = true, value_parser = values::one_of::<Turn>())]
    symmetric: Option<Turn>,
    /// Print a JSON object for each count
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    verbosity: Verbosity,
    /// Save as work finishes, and resume if PATH exists. If PATH is a folder (end it with /), the
    /// file in it is named after the board and the shard
    #[arg(long, value_name = "PATH", help_heading = "Long counts")]
    checkpoint: Option<PathBuf>,
    /// Stop, save and exit 3 after this long, like 90s, 10m or 1h30m
    #[arg(long, value_name = "DURATION", value_parser = values::duration, allow_hyphen_values = true, help_heading = "Long counts")]
    time_limit: Option<Duration>,
    /// Cut the count into K parts, and do only part I, from 1. With auto, srun or mpirun decides
    /// both. Add the parts up with `queens merge`
    #[arg(long, value_name = "I/K", value_parser = values::shard, help_heading = "Long counts")]
    shard: Option<ShardChoice>,
    /// Leave out the work that these checkpoints, or folders of them, already hold; may be repeated
    #[arg(long, value_name = "PATH", help_heading = "Long counts")]
    skip: Vec<PathBuf>,
    /// Count everything again in a different way, and save that beside the first count. If the two
    /// agree throughout, the total is verified
    #[arg(long, help_heading = "Long counts")]
    second_opinion: bool,
    #[command(flatten)]
    givens: Givens,
}

#[derive(Serialize)]
struct Json {
    n: usize,
    solutions: String,
    unique: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_column: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_square: Option<Vec<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symmetric: Option<String>,
    engine: String,
    kernel: String,
    symmetry: String,
    threads: usize,
    seconds: f64,
    plan_version: u32,
    #[serde(flatten)]
    givens: GivensJson,
    /// False if a checkpoint held it all, so that the kernel, threads and seconds did no counting.
    counted_now: bool,
    matches_published: Option<bool>,
}

struct Answer {
    run: Count,
    by_square: Option<BySquare>,
    counted_now: bool,
}

pub fn run(args: &Args) -> Outcome {
    args.refuse_contradictions()?;
    let stop = Stop::default();
    let counter = args.strategy.apply(args.resources.counter()?).cancel_with(stop.cancel.clone());
    let counter = if args.by_column { counter.by_column() } else { counter };
    let shard = match args.shard {
        None => None,
        Some(ShardChoice::Given(shard)) => Some(shard),
        Some(ShardChoice::Auto) => Some(launcher::own_shard()?),
    };
    let boards = match &args.sizes {
        Some(Sizes::Range(sizes)) => sizes.clone().map(Board::new).collect::<Result<_, _>>()?,
        Some(Sizes::One(size)) => vec![args.givens.board(Some(*size), args.verbosity)?],
        None => vec![args.givens.board(None, args.verbosity)?],
    };

    stop.also_on_signals()?;
    stop.insist();
    args.time_limit.inspect(|&limit| stop.also_after(limit));
    for board in &boards {
        let start = Instant::now();
        let answer = match &args.checkpoint {
            None if args.by_square => Some(args.count_by_square(board, &counter, &stop)?),
            None => Some(args.count_in_memory(board, &counter, &stop)?),
            Some(path) => args.count_durably(board, path, shard, &counter, &stop)?,
        };
        let Some(answer) = answer else { continue };
        let total = answer.run.solutions;
        let solutions = match args.unique && args.symmetric.is_none() {
            true => stop.explain(
                counter.unique_of(board.size(), total),
                "the unique count is unfinished",
            )?,
            false => total,
        };
        args.report(board, solutions, &answer, start.elapsed())?;
    }
    Ok(())
}

impl Args {
    fn is_range(&self) -> bool {
        matches!(self.sizes, Some(Sizes::Range(_)))
    }

    fn refuse_contradictions(&self) -> Outcome {
        let (is_range, is_partial) = (self.is_range(), self.givens.is_any());
        let (saves, is_shard) = (self.checkpoint.is_some(), self.shard.is_some());
        refuse_any(&[
            (self.unique && is_partial, UNIQUE_NEEDS_EMPTY),
            (
                self.unique && self.by_column,
                "--unique and --by-column do not combine, since a class spans several columns",
            ),
            (
                self.unique && is_shard,
                "--unique does not apply to a shard; use `queens merge --unique`",
            ),
            (is_range && self.by_column, "--by-column takes one size, not a range"),
            (is_range && self.by_square, "--by-square takes one size, not a range"),
            (
                self.by_square && self.unique,
                "--unique and --by-square do not combine, since a class spans several squares",
            ),
            (
                self.by_square && self.by_column,
                "--by-square includes --by-column, as its first line; leave one of them out",
            ),
            (
                self.by_square && self.symmetric.is_some(),
                "--symmetric has a search of its own, which does not count by square",
            ),
            (
                self.by_square && (saves || is_shard),
                "--by-square is made of many counts, so it cannot be checkpointed or sharded; \
                 for a long count of one square, use --place",
            ),
            (
                self.plot.is_some() && !self.by_square,
                "--plot needs --by-square, since it draws the counts by square",
            ),
            (is_range && is_partial, "a partial board takes one size, not a range"),
            (
                is_range && (saves || is_shard),
                "--checkpoint and --shard take one size, not a range",
            ),
            (
                self.symmetric.is_some() && (saves || is_shard),
                "--symmetric cannot be checkpointed or sharded, since its search has no pieces to save",
            ),
            (
                is_shard && !saves,
                "--shard needs --checkpoint, to keep the shard's work for `queens merge`",
            ),
            (
                self.second_opinion && !saves,
                "--second-opinion needs --checkpoint, to compare the two counts piece by piece",
            ),
            (
                !self.skip.is_empty() && !saves,
                "--skip needs --checkpoint, to keep the rest of the work",
            ),
        ])
    }

    fn count_in_memory(&self, board: &Board, counter: &Counter, stop: &Stop) -> Outcome<Answer> {
        let job = self.symmetric.is_none().then(|| counter.job(board)).transpose()?;
        // No small board takes that long, and it should not wait for a plan to be weighed.
        let may_be_long =
            |job: &Job| board.size() > if job.engine() == Engine::Backtrack { 18 } else { 20 };
        if job.as_ref().is_some_and(may_be_long) && counter.guess_time(board)? > LONG {
            self.verbosity.note(
                "hint: this may take over ten minutes; \
                 with --checkpoint FILE it can be stopped and resumed",
            );
        }
        let meter = Meter::start(self.verbosity, job.as_ref().map_or("subtrees", units_noun));
        let counter = counter.clone().on_progress(meter.observer());
        let counted = match self.symmetric {
            Some(turn) if self.unique => counter.count_unique_symmetric(board.size(), turn),
            Some(turn) => counter.count_symmetric(board, turn),
            None => counter.count(board),
        };
        let loss = match job {
            Some(_) => "nothing was saved (--checkpoint FILE would keep the work)",
            None => "nothing was saved",
        };
        Ok(Answer { run: stop.explain(counted, loss)?, by_square: None, counted_now: true })
    }

    fn count_by_square(&self, board: &Board, counter: &Counter, stop: &Stop) -> Outcome<Answer> {
        let open = |plot| Output::plot(plot, self.givens.files());
        let plot = self.plot.as_deref().map(open).transpose()?;
        let meter = Meter::start(self.verbosity, "counts");
        let counted = counter.clone().on_progress(meter.observer()).count_by_square(board);
        let counted = stop.explain(counted, "nothing was saved")?;
        if let Some(mut plot) = plot {
            plot.put(heat_map(&counted.solutions, 1).as_bytes())?;
            plot.finish()?;
        }
        let run = counted.with(counted.solutions.total);
        Ok(Answer { run, by_square: Some(counted.solutions), counted_now: true })
    }

    /// A shard has no answer of its own.
    fn count_durably(
        &self,
        board: &Board,
        path: &Path,
        shard: Option<Shard>,
        counter: &Counter,
        stop: &Stop,
    ) -> Outcome<Option<Answer>> {
        let long = LongCount::new(board, path).shard(shard.unwrap_or(Shard::WHOLE));
        let long = if self.by_column { long.by_column() } else { long };
        let long = if self.second_opinion { long.second_opinion() } else { long };
        let long = self.skip.iter().fold(long, LongCount::skip);
        refuse_any(&[(
            self.shard == Some(ShardChoice::Auto) && !long.is_in_folder(),
            "--shard auto needs a folder for --checkpoint; end its path with /",
        )])?;
        let file = long.file().display().to_string();
        let meter = Meter::start(self.verbosity, units_noun(&counter.job(board)?));
        let (listener, is_unique) = (meter.listener(self.verbosity), self.unique);
        let long = long.on_notice(move |notice| match notice {
            // A unique count makes that check next.
            Notice::NoSymmetryCheck { .. } if is_unique => {}
            notice => listener(notice),
        });
        let saved = long.run(&counter.clone().on_progress(meter.observer()));
        let aftermath = match meter.newly_finished() {
            0 => format!(
                "this run finished no unit, so it added no work to {file}; give the next run more time"
            ),
            _ => format!("the work is saved in {file}; run the same command to resume"),
        };
        drop(meter);
        if let Err(error @ Error::Verification(_)) = saved {
            let skipped: String =
                self.skip.iter().map(|path| format!(" {}", path.display())).collect();
            let advice = format!("`queens status {}{skipped}` says how to go on", path.display());
            return Err(Failure::Verification(format!("{error}. {advice}")));
        }
        let saved = stop.explain(saved, &aftermath)?;
        let counted_now = saved.units_counted > 0;
        if let Some(shard) = shard {
            let state =
                if counted_now { "is finished in" } else { "had nothing left to count for" };
            self.verbosity
                .note(format_args!("{shard} {state} {file}; `queens merge` adds the shards up"));
            return Ok(None);
        }
        Ok(saved.count.map(|run| Answer { run, by_square: None, counted_now }))
    }

    fn report(&self, board: &Board, solutions: u128, answer: &Answer, time: Duration) -> Outcome {
        let Answer { run, by_square, counted_now } = answer;
        let rows = by_square.as_ref().map(|by_square| &by_square.rows);
        let size = board.size();
        let comparison = self.symmetric.map_or_else(
            || Comparison::new(board, run.solutions, self.by_column || self.by_square),
            |_| Comparison::UNCOMPARED,
        );
        if self.json {
            print_json(&Json {
                n: size,
                solutions: solutions.to_string(),
                unique: self.unique,
                by_column: run.by_column.as_deref().map(decimals),
                by_square: rows.map(|rows| rows.iter().map(|row| decimals(row)).collect()),
                symmetric: self.symmetric.map(|turn| turn.to_string()),
                engine: run.engine.to_string(),
                kernel: run.kernel.to_string(),
                symmetry: run.symmetry.to_string(),
                threads: run.threads,
                seconds: time.as_secs_f64(),
                plan_version: run.plan_version,
                givens: board.into(),
                matches_published: comparison.matches,
                counted_now: *counted_now,
            })?;
        } else if let Some(rows) = rows {
            print_by_square(rows)?;
        } else if let Some(counts) = &run.by_column {
            print_by_column(counts)?;
        } else if self.is_range() {
            print(format_args!("{size} {solutions}"))?;
        } else {
            print(solutions)?;
        }

        if self.verbosity.is_heard() || self.givens.is_any() {
            let board =
                if self.givens.is_any() { board.summary() } else { format!("{size}×{size}") };
            let (time, threads) = (show_time(time.as_secs_f64()), plural(run.threads, "thread"));
            let how = match counted_now {
                true => format!("{time}, {}, {}, {threads}", run.engine, run.kernel),
                false => "added up from work that was saved earlier".into(),
            };
            self.verbosity.note(format_args!("{board}: {how}; {comparison}"));
        }
        Ok(())
    }
}
