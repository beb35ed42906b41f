//! `queens bench`.

pub mod views;

use std::path::PathBuf;
use std::time::Duration;

use queens::{Cancel, Error, Kernel, Progress};

use crate::bench::{self, Machine, Measurement, Report, ThreadTeams, Workload};
use crate::cli::failure::{Failure, Outcome, refuse_any};
use crate::cli::meter::Meter;
use crate::cli::options::KernelChoice;
use crate::cli::output::print;
use crate::cli::results::{self, View};
use crate::cli::stop::Stop;
use crate::cli::table::Table;
use crate::cli::values;
use crate::cli::verbosity::Verbosity;

/// A run starts passes for this long, whatever the machine.
const RUN: Duration = Duration::from_millis(600);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens bench                                       ends on a score for one thread, and for all
  queens bench --label \"old server\" --json > a.json  saves a result, for `queens compare`
  queens bench --compare a.json --fail-under 0.95    exits 1 if this machine is slower
  queens bench --count 21 --runs 1                   how well does one count use this machine's cores?
  queens bench --workload vector --threads 1,8,64 --plot scaling.svg")]
pub struct Args {
    /// What to run: the textbook search, the vector backtracker, the checkerboard engine on a small
    /// board, or on a piece of a large one
    #[arg(long, default_value = "all", value_delimiter = ',', value_parser = ["scalar", "vector", "checkerboard", "shared", "all"])]
    workload: Vec<String>,
    /// Instead, time one real count of the N×N board on all of those threads together, to see its
    /// speed-up
    #[arg(long, value_name = "N", conflicts_with = "workload", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| values::whole_number(text, Workload::SIZES))]
    count: Option<usize>,
    /// The thread counts to try [default: 1,2,4 and so on, up to all]
    #[arg(short, long, value_name = "T,…", value_delimiter = ',', value_parser = values::threads, allow_negative_numbers = true)]
    threads: Vec<usize>,
    #[command(flatten)]
    kernel: KernelChoice,
    /// Timed runs of each measurement, after a warm-up
    #[arg(long, value_name = "R", default_value_t = 7, allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| values::whole_number(text, 1..=1000))]
    runs: usize,
    /// A name for this result, which is saved with it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    label: Option<String>,
    #[command(flatten)]
    view: View,
    /// Give each rate as a ratio to an earlier --json result
    #[arg(long, value_name = "OLD.json")]
    compare: Option<PathBuf>,
    /// Exit 1 if a rate is under RATIO times the earlier one, and 2 if none is comparable
    #[arg(long, value_name = "RATIO", requires = "compare", value_parser = results::least_ratio, allow_hyphen_values = true)]
    fail_under: Option<f64>,
    #[command(flatten)]
    verbosity: Verbosity,
}

/// A measurement under way.
struct Trial {
    workload: Workload,
    threads: usize,
    rates: Vec<f64>,
}

pub fn run(args: &Args, words: Vec<String>) -> Outcome {
    let kernel = args.kernel.resolve()?;
    let machine = Machine::detect(kernel);
    let threads = args.thread_counts(machine.usable_cores);
    refuse_any(&[(
        args.view.plot.is_some() && threads[0] != 1,
        "--plot shows speed-up over one thread; add 1 to --threads",
    )])?;
    let stop = Stop::default();
    stop.also_on_signals()?;
    let plot = args.view.open_plot(args.compare.as_slice())?;
    let old = args.compare.as_deref().map(results::read).transpose()?;

    let is_wanted = |workload: &Workload| {
        args.workload.iter().any(|name| name == "all" || *name == workload.name())
    };
    let trials_of = |workload| {
        threads.iter().map(move |&threads| Trial { workload, threads, rates: Vec::new() })
    };
    let workloads = match args.count {
        Some(size) => vec![Workload::Count(size)],
        None => Workload::ALL.into_iter().filter(is_wanted).collect(),
    };
    let mut trials: Vec<_> = workloads.into_iter().flat_map(trials_of).collect();
    let complete = match args.measure(&mut trials, kernel, &stop.cancel) {
        Err(Error::Cancelled) => false,
        measured => measured.map(|()| true)?,
    };

    let timed = trials.into_iter().filter(|trial| !trial.rates.is_empty());
    let results = timed.map(|trial| Measurement::new(trial.workload, trial.threads, trial.rates));
    let mut report =
        Report::new(bench::command_line(words.into_iter()), machine, complete, results.collect());
    report.label = args.label.clone();
    let report = args.view.publishable(report);
    // Warnings go first, so that the score is the last line on a terminal.
    if let Some(old) = &old {
        let own =
            views::warnings(old).into_iter().map(|warning| format!("in the old result: {warning}"));
        bench::caveats(&report, old)
            .into_iter()
            .chain(own)
            .for_each(|warning| args.verbosity.warn(values::printable(&warning)));
    }
    views::warnings(&report).iter().for_each(|warning| args.verbosity.warn(warning));
    // The rates are printed first, so that a plot that cannot be saved does not cost them.
    let printed = args.print(&report, old.as_ref());
    if args.view.json || args.view.csv {
        args.verbosity.note(views::headline(&report, old.as_ref()));
    }
    if let Some(mut plot) = plot.filter(|_| !report.results.is_empty()) {
        plot.put(bench::speedup_plot(&report).as_bytes())?;
        plot.finish()?;
    }
    let gate = |(old, least)| results::gate(&[("this run", &report)], old, least);
    match complete {
        true => old.as_ref().zip(args.fail_under).map_or(Ok(()), gate).and(printed),
        false => printed.and(Err(stop.failure("the runs that finished are reported"))),
    }
}

impl Args {
    fn thread_counts(&self, cores: usize) -> Vec<usize> {
        let doubling = (0..).map(|power| 1 << power).take_while(|&threads| threads < cores);
        let mut threads = if self.threads.is_empty() {
            doubling.chain([cores]).collect()
        } else {
            self.threads.clone()
        };
        threads.sort_unstable();
        threads.dedup();
        threads
    }

    /// Each round times every trial once, so that a drift in the machine's speed shows in every
    /// spread instead of favouring some trials. Round 0 is one pass, to warm up, which a whole
    /// count is long enough to do without.
    fn measure(&self, trials: &mut [Trial], kernel: Kernel, cancel: &Cancel) -> Result<(), Error> {
        let rounds = usize::from(self.count.is_some())..=self.runs;
        let total = (rounds.clone().count() * trials.len()) as u64;
        let meter = Meter::start(self.verbosity, "runs");
        let (show, mut finished) = (meter.observer(), 0);
        show(Progress::new(finished, total));
        for round in rounds {
            for Trial { workload, threads, rates } in trials.iter_mut() {
                let thread_teams = ThreadTeams::new(*threads, workload.largest_team(), kernel)?;
                let time = if round == 0 { Duration::ZERO } else { RUN };
                let run = thread_teams.run(&[*workload], time, cancel, |_| {});
                run.end?;
                let passes_a_second: f64 = run.paces.iter().map(|pace| pace.rate()).sum();
                rates.extend((round > 0).then(|| workload.answer() as f64 * passes_a_second));
                finished += 1;
                show(Progress::new(finished, total));
            }
        }
        Ok(())
    }

    fn print(&self, report: &Report, old: Option<&Report>) -> Outcome {
        if self.view.json {
            return print(
                serde_json::to_string_pretty(&bench::Compared::new(report, old))
                    .map_err(Failure::usage)?,
            );
        } else if self.view.csv {
            return print(views::spreadsheet(report, old).csv());
        }
        let known = report.facts().into_iter().filter_map(|(heading, fact)| Some((heading, fact?)));
        let facts = known.chain(old.map(|old| ("Old CPU", old.machine.cpu.clone())));
        let mut facts = Table(facts.map(|(heading, fact)| vec![heading.into(), fact]).collect());
        if self.view.markdown {
            facts.0.insert(0, vec![String::new(); 2]);
        }
        let [facts, rates] =
            [facts, views::readable(report, old)].map(|table| self.view.lay_out(&table));
        print(format_args!("{facts}\n\n{rates}\n\n{}", views::headline(report, old)))
    }
}
