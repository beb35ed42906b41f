//! `queens merge`.

mod export;

use std::path::PathBuf;
use std::time::SystemTime;

use serde::Serialize;

use crate::backtrack::turns;
use crate::checkpoint::{Rechecked, Status, Survey};
use crate::cli::failure::{Failure, Outcome, UNIQUE_NEEDS_EMPTY, refuse_any};
use crate::cli::meter::Meter;
use crate::cli::options::Resources;
use crate::cli::output::{print, print_json};
use crate::cli::stop::Stop;
use crate::cli::values::{plural, show_shards, show_time};
use crate::cli::verdict::Verdict;
use crate::cli::voice::Voice;
use crate::{Counter, Error};

/// The share of a count's CPU time that the symmetry check may add unasked.
const CHEAP: f64 = 0.01;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens merge q26/
  queens merge q26/ --recheck 100 --seed 7    first count 100 pieces again, another way
  queens merge q26/ --export q26.csv          a row for each piece, to publish

If work is missing it exits 3, and names the shards to run again.")]
pub struct Args {
    /// Checkpoint files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// First count K random pieces again in a different way, and save that with the first PATH
    #[arg(long, value_name = "K", default_value_t = 0, allow_negative_numbers = true)]
    recheck: usize,
    /// Picks the same pieces on any machine, and resumes their recheck [default: a new one]
    #[arg(long, value_name = "S", requires = "recheck", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Write each piece's exact subtotal, and who counted it, as CSV
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Leave out the check by the board's symmetry, which can add 1% of the count's CPU time
    #[arg(long, conflicts_with = "unique")]
    no_symmetry_check: bool,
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
    seed: Option<String>,
    rechecked_pieces: Vec<u64>,
    symmetry_checked: bool,
}

pub fn run(args: &Args) -> Outcome {
    let counter = args.resources.counter()?;
    let mut survey = Survey::open(&args.paths)?;
    refuse_any(&[(args.unique && !survey.board().is_empty(), UNIQUE_NEEDS_EMPTY)])?;
    args.export.as_deref().map_or(Ok(()), export::check_target)?;

    let stop = Stop::default();
    let counter = counter.cancel_with(stop.cancel.clone());
    let mut status = survey.status();
    // A recheck is as useful halfway through a count as at its end.
    let mut recheck = None;
    if args.recheck > 0 && status.pieces_missing < status.pieces {
        recheck = Some(args.recheck(&mut survey, &counter, &stop)?);
        status = survey.status();
    }
    if status.pieces_repeated > 0 && status.disputes.is_empty() {
        args.voice.note(format_args!(
            "{} counted more than once: all agree",
            plural(status.pieces_repeated, "piece")
        ));
    }

    let job = &survey.job;
    let total = survey.total().map_err(|error| with_remedy(error, &status))?;
    let verdict = Verdict::new(job, total);
    let is_cheap = turns::seconds(job.board.size()) < CHEAP * status.cpu_seconds;
    let checks_symmetry =
        args.unique || job.board.is_empty() && is_cheap && !args.no_symmetry_check;
    let unique = checks_symmetry.then(|| args.classes(job.board.size(), total, &counter, &stop));
    let solutions = unique.transpose()?.filter(|_| args.unique).unwrap_or(total);
    args.export.as_deref().map_or(Ok(()), |path| export::write(&survey, path))?;

    let (seed, rechecked_pieces) = recheck.unzip();
    let rechecked_pieces = rechecked_pieces.unwrap_or_default();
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
            rechecked: rechecked_pieces.len(),
            cpu_seconds,
            matches_published: verdict.matches,
            plan_version: job.plan_version(),
            seed: seed.map(|seed| seed.to_string()),
            rechecked_pieces,
            symmetry_checked: checks_symmetry,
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

impl Args {
    /// Returns the seed, and the pieces that it picked.
    fn recheck(
        &self,
        survey: &mut Survey,
        counter: &Counter,
        stop: &Stop,
    ) -> Outcome<(u64, Vec<u64>)> {
        let clock = || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_micros() as u64);
        let seed = self.seed.unwrap_or_else(|| clock() % 1_000_000_000);
        stop.also_on_signals()?;
        stop.insist();
        let meter = Meter::start(self.voice, "units");
        let counter = counter.clone().on_progress(meter.observer());
        let listener = meter.listener(self.voice);
        let aftermath = format!("run it again with --seed {seed} to resume the recheck");
        let Rechecked { pieces, among, catches, path } = self.resources.threads.install(|| {
            stop.explain(survey.recheck(&counter, self.recheck, seed, listener), &aftermath)
        })?;
        drop(meter);

        let saved = path.map_or(String::new(), |path| {
            format!(", with seed {seed}; saved in {}", path.display())
        });
        self.voice
            .note(format_args!("rechecked {}: all agree{saved}", plural(pieces.len(), "piece")));
        if (pieces.len() as u64) < among {
            let percent = (1000.0 * catches as f64 / among as f64).ceil() / 10.0;
            self.voice.note(format_args!(
                "had {catches} of {among} pieces been wrong ({percent}%), such a sample would catch \
                 one 19 times in 20; fewer may escape it"
            ));
        }
        Ok((seed, pieces))
    }

    /// The solutions up to symmetry. That they come to a whole number is one more check.
    fn classes(&self, size: usize, total: u128, counter: &Counter, stop: &Stop) -> Outcome<u128> {
        let threads = &self.resources.threads;
        let seconds = turns::seconds(size) / threads.count()? as f64;
        if seconds > 5.0 {
            self.voice.note(format_args!(
                "the total is {total}; counting its symmetric solutions may take {}",
                show_time(seconds)
            ));
        }
        let unfinished = "the symmetry check is unfinished";
        let classes = threads.install(|| stop.explain(counter.unique(size, total), unfinished))?;
        self.voice.note(
            "total + half-turn + 2 × quarter-turn solutions divides by 8, as it must; \
             but so it would after many faults",
        );
        Ok(classes)
    }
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
