//! `queens merge`.

use std::path::PathBuf;

use serde::Serialize;

use crate::Error;
use crate::checkpoint::{Status, Survey};
use crate::cli::failure::{Failure, Outcome, UNIQUE_NEEDS_EMPTY, refuse_any};
use crate::cli::meter::Meter;
use crate::cli::options::Resources;
use crate::cli::output::{print, print_json};
use crate::cli::values::{plural, show_shards, show_time};
use crate::cli::verdict::Verdict;
use crate::cli::voice::Voice;

/// Add up checkpoints and print the total
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens merge q26/
  queens merge q26/ --recheck 100      first recompute 100 random pieces another way

If work is missing it exits 3, and names the shards to run again.")]
pub struct Args {
    /// Checkpoint files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// First recompute K random pieces in a different way
    #[arg(long, value_name = "K", default_value_t = 0, allow_negative_numbers = true)]
    recheck: usize,
    /// Print the number of solutions up to rotation and reflection
    #[arg(long)]
    unique: bool,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    voice: Voice,
}

#[derive(Serialize)]
struct Json {
    n: usize,
    solutions: String,
    unique: bool,
    engine: String,
    files: usize,
    pieces: u64,
    repeated: u64,
    rechecked: usize,
    cpu_seconds: f64,
    matches_published: Option<bool>,
    plan_version: u32,
}

pub fn run(args: &Args) -> Outcome {
    let counter = args.resources.counter()?;
    let threads = &args.resources.threads;
    let survey = Survey::open(&args.paths)?;
    let job = &survey.job;
    refuse_any(&[(args.unique && !job.board.is_empty(), UNIQUE_NEEDS_EMPTY)])?;

    let status = survey.status();
    if status.pieces_repeated > 0 && status.disputes.is_empty() {
        args.voice.note(format_args!(
            "{} counted more than once: all agree",
            plural(status.pieces_repeated, "piece")
        ));
    }
    // A recheck is as useful halfway through a count as at its end.
    let mut rechecked = 0;
    if args.recheck > 0 && status.pieces_missing < status.pieces {
        let meter = Meter::start(args.voice, "units");
        let counter = counter.clone().on_progress(meter.observer());
        rechecked = threads.install(|| Ok(survey.recheck(&counter, args.recheck)?))?;
        drop(meter);
        args.voice.note(format_args!("rechecked {}: all agree", plural(rechecked, "piece")));
    }
    let mut solutions = survey.total().map_err(|error| with_remedy(error, &status))?;
    let verdict = Verdict::new(job, solutions);
    if args.unique {
        solutions = threads.install(|| Ok(counter.unique(job.board.size(), solutions)?))?;
    }

    let Status { files, pieces, cpu_seconds, .. } = status;
    if args.json {
        print_json(&Json {
            n: job.board.size(),
            solutions: solutions.to_string(),
            unique: args.unique,
            engine: job.engine().to_string(),
            files,
            pieces,
            repeated: status.pieces_repeated,
            rechecked,
            cpu_seconds,
            matches_published: verdict.matches,
            plan_version: job.plan_version(),
        })?;
    } else {
        print(solutions)?;
    }
    let [pieces, files, time] =
        [plural(pieces, "piece"), plural(files, "file"), show_time(cpu_seconds)];
    args.voice
        .note(format_args!("{job}: {pieces} in {files}, {time} of CPU time; {}", verdict.text));
    Ok(())
}

fn with_remedy(error: Error, status: &Status) -> Failure {
    if !matches!(error, Error::Unfinished { .. }) {
        return error.into();
    }
    let how = if status.cuts.len() > 1 { ", with --skip" } else { "" };
    Failure::Unfinished(match status.shards.len() {
        1 => format!("{error}; resume the count{how}"),
        count => {
            let shards = show_shards(&status.shards_missing().collect::<Vec<_>>());
            format!("{error}; of the {count} shards, run these again{how}: {shards}")
        }
    })
}
