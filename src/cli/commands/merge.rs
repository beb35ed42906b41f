//! `queens merge`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::SystemTime;

use oorandom::Rand64;
use serde::Serialize;

use crate::checkpoint::{Survey, Whole};
use crate::cli::failure::{Failure, Outcome, UNIQUE_NEEDS_EMPTY, refuse_any};
use crate::cli::meter::Meter;
use crate::cli::options::Resources;
use crate::cli::output::{print, print_json};
use crate::cli::saved;
use crate::cli::values::{plural, show_runs, show_time};
use crate::cli::verdict::Verdict;
use crate::cli::voice::Voice;
use crate::run::{self, Finished, Method};
use crate::{Cancel, Counter, Progress};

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
    pieces: usize,
    repeated: usize,
    rechecked: usize,
    cpu_seconds: f64,
    matches_published: Option<bool>,
    plan_version: u32,
}

pub fn run(args: &Args) -> Outcome {
    let (counter, survey) = (args.resources.counter()?, saved::survey(&args.paths)?);
    let job = &survey.job;
    refuse_any(&[(args.unique && !job.board.is_empty(), UNIQUE_NEEDS_EMPTY)])?;

    let repeated = survey.repeated.len();
    if repeated > 0 {
        args.voice
            .note(format_args!("{} counted more than once: all agree", plural(repeated, "piece")));
    }
    // A recheck is as useful halfway through a count as at its end.
    let rechecked = args.recheck.min(survey.whole.len());
    if rechecked > 0 {
        args.resources.threads.install(|| recheck(&survey, rechecked, &counter, args.voice))?;
        args.voice.note(format_args!("rechecked {}: all agree", plural(rechecked, "piece")));
    }
    let mut solutions =
        job.checked(survey.driver.plan().total(survey.sum().ok_or_else(|| unfinished(&survey))?)?)?;
    let verdict = Verdict::new(job, solutions);
    if args.unique {
        solutions =
            args.resources.threads.install(|| Ok(counter.unique(job.board.size(), solutions)?))?;
    }

    let (files, pieces, cpu_seconds) =
        (survey.files.len(), survey.whole.len(), survey.cpu_seconds());
    if args.json {
        let (n, engine, solutions) =
            (job.board.size(), job.engine().to_string(), solutions.to_string());
        let (unique, matches_published) = (args.unique, verdict.matches);
        print_json(&Json {
            n,
            solutions,
            unique,
            engine,
            files,
            pieces,
            repeated,
            rechecked,
            cpu_seconds,
            matches_published,
            plan_version: job.plan_version(),
        })?;
    } else {
        print(solutions)?;
    }
    let (files, pieces, time) =
        (plural(files, "file"), plural(pieces, "piece"), show_time(cpu_seconds));
    args.voice
        .note(format_args!("{job}: {pieces} in {files}, {time} of CPU time; {}", verdict.text));
    Ok(())
}

fn unfinished(survey: &Survey) -> Failure {
    let (missing, all) = (survey.pieces_missing(), plural(survey.pieces.all().end, "piece"));
    let remedy = match survey.shards_missing() {
        (1, _) => "resume the count".into(),
        (count, shards) => {
            format!("of the {count} shards, run these again: --array={}", show_runs(&shards))
        }
    };
    Failure::Unfinished(format!("no total yet, with {missing} of {all} missing; {remedy}"))
}

/// Other pieces each time, so that repeated rechecks add up. Most of a backtracker's pieces come to
/// 0, and say little, so they get at most a quarter of the draws while there are others.
fn draw(survey: &Survey, count: usize) -> Vec<u64> {
    let mut random =
        Rand64::new(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos()));
    let mut pieces: Vec<u64> = survey.whole.keys().copied().collect();
    pieces.sort_by_cached_key(|_| random.rand_u64());
    let (mut empty, full): (Vec<_>, Vec<_>) =
        pieces.into_iter().partition(|piece| survey.whole[piece].subtotal == 0);
    let spare = empty.split_off(empty.len().min(count / 4));
    empty.into_iter().chain(full).chain(spare).take(count).collect()
}

fn recheck(survey: &Survey, count: usize, counter: &Counter, voice: Voice) -> Outcome {
    let chosen = draw(survey, count);
    let meter = Meter::start(voice, "units", Progress::default());
    let (show, sums) = (meter.observer(), Mutex::new(BTreeMap::<u64, u128>::new()));
    let add = |Finished { units, subtotal }: &Finished, progress| {
        *sums
            .lock()
            .expect("a worker panicked")
            .entry((units.end - 1) / survey.pieces.length)
            .or_default() += subtotal;
        show(progress);
    };
    let todo = chosen.iter().map(|&piece| survey.pieces.units_of(piece)).collect();
    run::run(&*survey.driver, &todo, &counter.setup(Method::SecondOpinion)?, &Cancel::new(), &add)?;

    let sums = sums.into_inner().expect("a worker panicked");
    chosen.into_iter().try_for_each(|piece| {
        let Whole { subtotal: saved, file, .. } = survey.whole[&piece];
        let again = sums.get(&piece).copied().unwrap_or(0);
        let file = survey.files[file].display();
        let wrong = format!(
            "{file}: piece {piece} was saved as {saved}, but comes to {again} when rechecked; \
             `queens status {file}` shows who counted it, and `queens drop` removes their work"
        );
        if saved == again { Ok(()) } else { Err(Failure::Verification(wrong)) }
    })
}
