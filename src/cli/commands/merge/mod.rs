//! `queens merge`.

mod export;

use std::path::PathBuf;

use queens::Counter;
use queens::checkpoint::{Hosts, Notice, Rechecked, Status, Survey, Verdict};
use serde::Serialize;

use crate::cli::advice;
use crate::cli::comparison::Comparison;
use crate::cli::failure::{Outcome, UNIQUE_NEEDS_EMPTY, refuse_any};
use crate::cli::givens::GivensJson;
use crate::cli::meter::Meter;
use crate::cli::options::Resources;
use crate::cli::output::{decimals, print, print_by_column, print_json};
use crate::cli::stop::Stop;
use crate::cli::values::{new_seed, plural, printable, show_time};
use crate::cli::verbosity::Verbosity;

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
    /// Before adding up, count K random pieces of the work again in a different way. The results
    /// are saved beside the first PATH
    #[arg(long, value_name = "K", default_value_t = 0, allow_negative_numbers = true)]
    recheck: usize,
    /// The seed that picks those pieces. On the same host and kernel, the same seed resumes the
    /// recheck [default: a new one]
    #[arg(long, value_name = "S", requires = "recheck", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Write each piece's exact subtotal as CSV, with the hosts as host-1, host-2 and so on
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Give the hosts' own names in the export
    #[arg(long, requires = "export")]
    name_hosts: bool,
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
    verbosity: Verbosity,
}

#[derive(Serialize)]
struct Json {
    n: usize,
    solutions: String,
    verdict: &'static str,
    unique: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_column: Option<Vec<String>>,
    engine: String,
    files: usize,
    pieces: u64,
    repeated: u64,
    /// In two different ways.
    pieces_counted_twice: u64,
    /// By this run, and by an earlier one that it resumed.
    rechecked: usize,
    rechecked_earlier: usize,
    cpu_seconds: f64,
    matches_published: Option<bool>,
    plan_version: u32,
    #[serde(flatten)]
    givens: GivensJson,
    seed: Option<String>,
    rechecked_pieces: Vec<u64>,
    symmetry_checked: bool,
    /// How many finished counts by other plans have the same total.
    other_plans_agreeing: usize,
}

pub fn run(args: &Args) -> Outcome {
    let stop = Stop::default();
    let counter = args.resources.counter()?.cancel_with(stop.cancel.clone());
    let mut survey = advice::survey(&args.paths, args.verbosity)?;
    refuse_any(&[(args.unique && !survey.board().is_empty(), UNIQUE_NEEDS_EMPTY)])?;
    // The path is tried before the work, but holds no draft while that can be interrupted.
    args.export.as_deref().map(export::open).transpose()?;

    let mut status = survey.status();
    let seed = args.seed.unwrap_or_else(new_seed);
    // A recheck is as useful halfway through a count as at its end.
    let mut recheck = None;
    if args.recheck > 0 && status.pieces_missing < status.pieces {
        recheck = Some(args.recheck(&mut survey, seed, &counter, &stop)?);
        status = survey.status();
    }
    if status.pieces_repeated > 0 && status.disputes.is_empty() {
        let repeated = plural(status.pieces_repeated, "piece");
        args.verbosity
            .note(format_args!("the files hold {repeated} counted more than once, and {} of {} in two different ways: all agree", status.pieces_counted_twice, status.pieces));
    }

    let total = advice::total(&status)?;
    let other_plans_agreeing = args.compare_plans(&survey);
    let symmetry_checked =
        args.unique || survey.is_symmetry_check_cheap() && !args.no_symmetry_check;
    let unique = symmetry_checked.then(|| args.unique(&survey, &counter, &stop)).transpose()?;
    let solutions = unique.filter(|_| args.unique).unwrap_or(total);
    let by_column = survey.by_column()?.filter(|_| !args.unique);
    let hosts = if args.name_hosts { Hosts::Named } else { Hosts::Numbered };
    args.export.as_deref().map_or(Ok(()), |path| export::write(&survey, path, hosts))?;

    let (job, comparison) =
        (survey.job(), Comparison::new(survey.board(), total, by_column.is_some()));
    let Status { files, pieces, cpu_seconds, .. } = status;
    if args.json {
        let seed = recheck.is_some().then(|| seed.to_string());
        let (rechecked_pieces, earlier) =
            recheck.map(|sample| (sample.pieces, sample.earlier)).unwrap_or_default();
        print_json(&Json {
            n: job.board().size(),
            solutions: solutions.to_string(),
            verdict: (&status.verdict).into(),
            unique: args.unique,
            by_column: by_column.as_deref().map(decimals),
            engine: job.engine().to_string(),
            files,
            pieces,
            repeated: status.pieces_repeated,
            pieces_counted_twice: status.pieces_counted_twice,
            rechecked: rechecked_pieces.len() - earlier,
            rechecked_earlier: earlier,
            cpu_seconds,
            matches_published: comparison.matches,
            plan_version: job.plan_version(),
            givens: job.board().into(),
            seed,
            rechecked_pieces,
            symmetry_checked,
            other_plans_agreeing,
        })?;
    } else if let Some(counts) = &by_column {
        print_by_column(counts)?;
    } else {
        print(solutions)?;
    }
    let [pieces, files, time] =
        [plural(pieces, "piece"), plural(files, "file"), show_time(cpu_seconds)];
    args.verbosity
        .note(format_args!("{job}: {pieces} in {files}, {time} of CPU time; {comparison}"));
    let is_told = args.unique || args.no_symmetry_check;
    for caveat in survey.caveats() {
        if !(is_told && matches!(caveat, Notice::NoSymmetryCheck { .. })) {
            advice::tell(&caveat, args.verbosity);
        }
    }
    if args.no_symmetry_check {
        args.verbosity.note("the check by the board's symmetry was skipped, as asked");
    }
    Ok(())
}

impl Args {
    fn recheck(
        &self,
        survey: &mut Survey,
        seed: u64,
        counter: &Counter,
        stop: &Stop,
    ) -> Outcome<Rechecked> {
        stop.also_on_signals()?;
        stop.insist();
        let meter = Meter::start(self.verbosity, "units");
        let counter = counter.clone().on_progress(meter.observer());
        let outcome = survey.recheck(&counter, self.recheck, seed, meter.listener(self.verbosity));
        drop(meter);
        if let (Err(error), Verdict::Disputed(_)) = (&outcome, survey.verdict()) {
            return Err(advice::failure(error, &survey.status()));
        }
        let sample = stop
            .explain(outcome, &format!("run it again with --seed {seed} to resume the recheck"))?;

        let Rechecked { pieces, earlier, host, kernel, among, catches, path, .. } = &sample;
        if *earlier > 0 {
            let (earlier, host) = (plural(earlier, "piece"), printable(host));
            self.verbosity.note(format_args!(
                "{earlier} of seed {seed} had been rechecked earlier, on {host} with {kernel}; \
                 another seed, kernel or host counts afresh"
            ));
        }
        if let now @ 1.. = pieces.len() - earlier {
            let saved = path
                .as_ref()
                .map(|path| format!(", with seed {seed}; saved in {}", path.display()));
            self.verbosity.note(format_args!(
                "rechecked {}: all agree{}",
                plural(now, "piece"),
                saved.unwrap_or_default()
            ));
        }
        if (pieces.len() as u64) < *among {
            let percent = (1000.0 * *catches as f64 / *among as f64).ceil() / 10.0;
            self.verbosity.note(format_args!(
                "had {catches} of {among} pieces been wrong ({percent}%), such a sample would catch \
                 one 19 times in 20; fewer may escape it"
            ));
        }
        Ok(sample)
    }

    /// Tells of the counts by other plans, and returns how many bear the total out.
    fn compare_plans(&self, survey: &Survey) -> usize {
        let tell = |(job, verdict): (_, Verdict)| {
            let agrees = verdict.total().is_ok();
            let finding =
                if agrees { "has the same total" } else { "is unfinished, so was not compared" };
            self.verbosity.note(format_args!("the count by another plan ({job}) {finding}"));
            usize::from(agrees)
        };
        survey.rivals().map(tell).sum()
    }

    /// The solutions up to symmetry. That they come to a whole number is one more check.
    fn unique(&self, survey: &Survey, counter: &Counter, stop: &Stop) -> Outcome<u128> {
        let cpu_time = survey.symmetry_check_time().unwrap_or_default();
        let seconds = cpu_time.as_secs_f64() / self.resources.threads.count()? as f64;
        if seconds > 5.0 {
            self.verbosity.note(format_args!(
                "counting the symmetric solutions may take {}",
                show_time(seconds)
            ));
        }
        let unique = stop.explain(survey.unique(counter), "the symmetry check is unfinished")?;
        self.verbosity.note(
            "total + half-turn + 2 × quarter-turn solutions divides by 8, as it must; \
             it is a weak check",
        );
        Ok(unique)
    }
}
