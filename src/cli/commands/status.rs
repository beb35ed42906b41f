//! `queens status`.

use std::path::PathBuf;

use serde::Serialize;

use crate::cli::failure::Outcome;
use crate::cli::output::{print, print_json};
use crate::cli::saved;
use crate::cli::table::Table;
use crate::cli::values::{plural, show_runs, show_time};
use crate::cli::voice::Voice;

/// Units differ in cost, so the first few say little about the rest.
const FAIR_SHARE: f64 = 0.02;

/// Show how far a saved count has come; safe while it runs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens status q26/
  queens status q26/ --json | jq -r .array     the shards to run again, for sbatch --array=")]
pub struct Args {
    /// Checkpoint files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    /// Print nothing but the result and errors
    #[arg(short, long)]
    quiet: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    n: usize,
    engine: String,
    complete: bool,
    fraction: f64,
    pieces: u64,
    pieces_missing: u64,
    cpu_seconds: f64,
    cpu_seconds_left: Option<f64>,
    files: usize,
    shards: u64,
    shards_missing: &'a [u64],
    array: String,
    work: Vec<Work<'a>>,
    plan_version: u32,
}

#[derive(Serialize)]
struct Work<'a> {
    host: &'a str,
    version: &'a str,
    kernel: &'a str,
    runs: usize,
    units: String,
    cpu_seconds: f64,
}

pub fn run(args: &Args) -> Outcome {
    let survey = saved::survey(&args.paths)?;
    let (shards, missing) = survey.shards_missing();
    let work = survey.contributions().into_iter().map(|([host, version, kernel], work)| Work {
        host,
        version,
        kernel,
        runs: work.runs,
        units: work.units.to_string(),
        cpu_seconds: work.cpu_seconds,
    });
    if !missing.is_empty() && survey.share_done() < FAIR_SHARE {
        Voice::without_progress(args.quiet).warn(
            "so early in a count, the time left can be far off; `queens estimate` samples all of it",
        );
    }
    let status = Json {
        n: survey.job.board.size(),
        engine: survey.job.engine().to_string(),
        complete: missing.is_empty(),
        fraction: survey.share_done(),
        pieces: survey.pieces.all().end,
        pieces_missing: survey.pieces_missing(),
        cpu_seconds: survey.cpu_seconds(),
        cpu_seconds_left: survey.cpu_seconds_left(),
        files: survey.files.len(),
        shards,
        shards_missing: &missing,
        array: show_runs(&missing),
        work: work.collect(),
        plan_version: survey.job.plan_version(),
    };
    if args.json {
        return print_json(&status);
    }

    let mut table = Table::new(&["host", "version", "kernel", "runs", "units", "CPU time"]);
    for Work { host, version, kernel, runs, units, cpu_seconds } in &status.work {
        table.0.push(
            [*host, version, kernel, &runs.to_string(), units, &show_time(*cpu_seconds)]
                .map(String::from)
                .into(),
        );
    }
    let left = match status.cpu_seconds_left {
        _ if status.complete => "none; `queens merge` prints the total".into(),
        Some(seconds) => format!("about {} of CPU time", show_time(seconds)),
        None => "unknown so far".into(),
    };
    let missing = match status.complete {
        true => format!("none of {}", plural(shards, "shard")),
        false => {
            format!("{} of {}: --array={}", missing.len(), plural(shards, "shard"), status.array)
        }
    };
    print(format_args!(
        "job      {}\n\
         done     {:.2}%: {} of {}, in {}\n\
         spent    {} of CPU time\n\
         left     {left}\n\
         missing  {missing}\n\n{}",
        survey.job,
        100.0 * status.fraction,
        survey.whole.len(),
        plural(status.pieces, "piece"),
        plural(status.files, "file"),
        show_time(status.cpu_seconds),
        table.aligned(),
    ))
}
