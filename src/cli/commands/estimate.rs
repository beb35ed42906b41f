//! `queens estimate`.

use std::time::Duration;

use serde::Serialize;

use crate::Cancel;
use crate::cli::failure::Outcome;
use crate::cli::options::{Givens, Resources, Strategy};
use crate::cli::output::{print, print_json};
use crate::cli::values::{self, plural, show_time};
use crate::cli::voice::Voice;
use crate::count::{Estimate, Job};
use crate::error::Bytes;
use crate::run::Method;

/// Time a random sample of a count, to see what all of it would take
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens estimate 26
  queens estimate 22 --engine backtrack --json
  queens estimate 28 --time 5m         a longer sample, for a tighter range")]
pub struct Args {
    /// The size of the board, 0 to 32
    #[arg(value_name = "N", value_parser = values::size, allow_negative_numbers = true)]
    size: Option<usize>,
    /// About how long to sample for
    #[arg(long, value_name = "DURATION", default_value = "45s", value_parser = values::duration)]
    time: Duration,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    strategy: Strategy,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    /// Print nothing but the result and errors
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    givens: Givens,
}

#[derive(Serialize)]
struct Json {
    n: usize,
    engine: String,
    kernel: String,
    threads: usize,
    core_seconds: f64,
    core_seconds_low: f64,
    core_seconds_high: f64,
    /// On this machine, with these threads.
    seconds: f64,
    memory_bytes: u64,
    memory_bytes_per_thread: u64,
    units: String,
    samples: usize,
    plan_version: u32,
}

pub fn run(args: &Args) -> Outcome {
    let voice = Voice::without_progress(args.quiet);
    let counter = args.strategy.apply(args.resources.counter()?);
    let job = Job::new(&args.givens.board(args.size, voice)?, counter.options)?;
    let (driver, setup, threads) =
        (job.driver(), counter.setup(Method::Fastest)?, args.resources.threads.count()?);
    driver.memory_to_use(&setup, threads)?;
    if voice.is_heard() {
        voice.note(format_args!("sampling for about {}", show_time(args.time.as_secs_f64())));
    }
    let estimate = args
        .resources
        .threads
        .install(|| Ok(Estimate::new(&*driver, &setup, args.time, &Cancel::new())?))?;

    let (core_seconds, [low, high]) = (estimate.core_seconds, estimate.range());
    let (memory, seconds) = (driver.memory_needed(threads), core_seconds / threads as f64);
    let per_thread = driver.memory_needed(threads + 1) - memory;
    if args.json {
        return print_json(&Json {
            n: job.board.size(),
            engine: job.engine().to_string(),
            kernel: setup.vectors.kernel.to_string(),
            threads,
            core_seconds,
            core_seconds_low: low,
            core_seconds_high: high,
            seconds,
            memory_bytes: memory,
            memory_bytes_per_thread: per_thread,
            units: driver.plan().units().to_string(),
            samples: estimate.samples,
            plan_version: job.plan_version(),
        });
    }
    let [core_hours, low, high] =
        [core_seconds, low, high].map(|seconds| three_figures(seconds / 3600.0));
    let basis = if estimate.samples == 0 {
        "a whole run".into()
    } else {
        plural(estimate.samples, "sample")
    };
    let threads = plural(threads, "thread");
    print(format_args!(
        "job     {job}, {}\n\
         work    {core_hours} core-hours ({low} to {high}), projected from {basis}\n\
         time    {} on {threads} here\n\
         memory  {} for {threads}, and {} for each one more",
        setup.vectors.kernel,
        show_time(seconds),
        Bytes(memory),
        Bytes(per_thread),
    ))
}

fn three_figures(value: f64) -> String {
    let magnitude = value.max(1e-9).log10().floor() as i32 - 2;
    let step = 10f64.powi(magnitude);
    format!("{:.*}", (-magnitude).max(0) as usize, (value / step).round() * step)
}
