//! `queens estimate`.

use std::time::Duration;

use queens::checkpoint::Shard;
use queens::{Allocation, Bytes, Count, Estimate};
use serde::Serialize;

use crate::cli::failure::Outcome;
use crate::cli::givens::{Givens, GivensJson};
use crate::cli::meter::Meter;
use crate::cli::options::{Resources, Strategy};
use crate::cli::output::{print, print_json};
use crate::cli::values::{self, plural, show_time};
use crate::cli::verbosity::{ProgressMode, Verbosity};

/// Short enough for most queues, and long enough that a shard's tiles are as large as a whole
/// count's.
const USUAL_SHARD_TIME: Duration = Duration::from_secs(2 * 3600);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens estimate 26
  queens estimate 22 --engine backtrack --json
  queens estimate 28 --time 5m         a longer sample, for a tighter range
  queens estimate 28 -t 32 --shard-time 2h   how many shards to cut it into
  queens estimate 30 -t 64 --memory 64G --nodes 32   what would 32 such nodes take?")]
pub struct Args {
    /// The size of the board, 0 to 32
    #[arg(value_name = "N", value_parser = values::size, allow_negative_numbers = true)]
    size: Option<usize>,
    /// About how long to sample for
    #[arg(long, value_name = "DURATION", default_value = "45s", value_parser = values::duration)]
    time: Duration,
    /// Also suggest a number of shards that take about this long each, on this many threads
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    shard_time: Option<Duration>,
    /// Also project the count onto this many nodes, each with these threads and this memory
    /// [default --shard-time: 2h]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| values::whole_number(text, 1..=Shard::MAX_COUNT as usize))]
    nodes: Option<usize>,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    strategy: Strategy,
    /// Estimate a count for each column of the first row's queen
    #[arg(long)]
    by_column: bool,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    /// How to show progress
    #[arg(long, value_name = "MODE", default_value = "none", ignore_case = true)]
    progress: ProgressMode,
    /// Print nothing but the result and errors
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    givens: Givens,
}

#[derive(Serialize)]
struct Json {
    n: usize,
    is_by_column: bool,
    engine: String,
    kernel: String,
    threads: usize,
    core_seconds: f64,
    core_seconds_low: f64,
    core_seconds_high: f64,
    /// With a core like this machine's for each thread.
    seconds: f64,
    /// What the time assumes.
    memory_bytes: u64,
    /// The smaller budget that was timed, if this machine is too small for the other.
    sampled_memory_bytes: Option<u64>,
    least_memory_bytes: u64,
    memory_bytes_per_thread: u64,
    /// From random samples, and only for an empty board.
    approximate_solutions: Option<f64>,
    /// Two standard errors, as a share of that.
    approximate_error: Option<f64>,
    units: String,
    samples: usize,
    plan_version: u32,
    #[serde(flatten)]
    givens: GivensJson,
    #[serde(flatten)]
    cut: Option<Cut>,
    #[serde(flatten)]
    cluster: Option<Cluster>,
}

/// Of one count. A second opinion adds as much again.
#[derive(Serialize)]
struct Cluster {
    nodes: u64,
    wall_seconds: f64,
    disk_bytes: u64,
    second_opinion_core_seconds: f64,
}

#[derive(Serialize)]
struct Cut {
    shards: u64,
    shard_seconds: f64,
    /// As a share of the whole.
    shard_overhead: f64,
}

pub fn run(args: &Args) -> Outcome {
    let verbosity = Verbosity { progress: args.progress, quiet: args.quiet };
    let counter = args.strategy.apply(args.resources.counter()?);
    let counter = if args.by_column { counter.by_column() } else { counter };
    let board = args.givens.board(args.size, verbosity)?;
    let least = counter.least_estimate_time(&board)?;
    if least > args.time {
        verbosity.note(format_args!(
            "the least sample of this count takes about {}",
            show_time(least.as_secs_f64())
        ));
    } else if verbosity.is_heard() {
        verbosity.note(format_args!("sampling for about {}", show_time(args.time.as_secs_f64())));
    }
    let meter = Meter::start(verbosity, "samples");
    let estimate = counter.on_progress(meter.observer()).estimate(&board, args.time)?;
    drop(meter);
    let Estimate {
        core_seconds,
        error,
        samples,
        memory,
        least_memory,
        memory_per_thread,
        ref job,
        ..
    } = estimate;
    let Count { engine, kernel, threads, plan_version, .. } = estimate.setup;
    let low = core_seconds * (1.0 - error).max(0.0);
    let high = core_seconds * (1.0 + error);
    let seconds = core_seconds / threads as f64;
    let on_nodes =
        |nodes| estimate.on_nodes(nodes as u64, args.shard_time.unwrap_or(USUAL_SHARD_TIME));
    let allocation = args.nodes.map(on_nodes).transpose()?;
    let cut = match allocation {
        Some(Allocation { shards, extra_work, .. }) => Some((shards, extra_work)),
        None => args.shard_time.map(|time| estimate.shards_of(time)).transpose()?,
    };
    let cluster =
        allocation.map(|Allocation { nodes, seconds, disk_bytes, extra_work, .. }| Cluster {
            nodes,
            wall_seconds: seconds,
            disk_bytes,
            second_opinion_core_seconds: core_seconds * (1.0 + extra_work),
        });
    let cut = cut.map(|(shards, extra)| Cut {
        shards,
        shard_seconds: seconds * (1.0 + extra) / shards as f64,
        shard_overhead: extra,
    });
    if args.json {
        return print_json(&Json {
            n: board.size(),
            is_by_column: args.by_column,
            engine: engine.to_string(),
            kernel: kernel.to_string(),
            threads,
            core_seconds,
            core_seconds_low: low,
            core_seconds_high: high,
            seconds,
            memory_bytes: memory,
            sampled_memory_bytes: estimate.sampled_memory,
            least_memory_bytes: least_memory,
            memory_bytes_per_thread: memory_per_thread,
            approximate_solutions: estimate.solutions.map(|about| about.solutions),
            approximate_error: estimate.solutions.map(|about| about.error),
            units: estimate.units().to_string(),
            samples,
            plan_version,
            givens: (&board).into(),
            cut,
            cluster,
        });
    }
    let [core_hours, low, high] =
        [core_seconds, low, high].map(|seconds| three_figures(seconds / 3600.0));
    let basis = if samples == 0 { "a whole run".into() } else { plural(samples, "sample") };
    let threads = plural(threads, "thread");
    let slower = if least_memory < memory { "; a large count is then much slower" } else { "" };
    estimate.solutions.map_or(Ok(()), |about| print(format_args!("solutions  {about}")))?;
    print(format_args!(
        "job        {job}, {kernel}\n\
         work       {core_hours} core-hours ({low} to {high}), projected from {basis}\n\
         time       {} on {threads}, each with a core like these\n\
         memory     a budget of {}, which that time assumes\n\
         least      {} for {threads}, and {} for each one more{slower}",
        show_time(seconds),
        Bytes(memory),
        Bytes(least_memory),
        Bytes(memory_per_thread),
    ))?;
    if let Some(sampled) = estimate.sampled_memory {
        print(format_args!(
            "assumed    a budget of {} when timing, as this machine cannot hold larger trees; the time is on the high side",
            Bytes(sampled)
        ))?;
    }
    cut.map_or(Ok(()), |Cut { shards, shard_seconds, shard_overhead }| {
        let finest = if shards == estimate.most_shards() { ", the finest cut there is" } else { "" };
        print(format_args!(
            "shards     {shards}{finest}, of about {} each on {threads}; cutting so fine adds about {:.0}% to the work",
            show_time(shard_seconds),
            100.0 * shard_overhead
        ))
    })?;
    cluster.map_or(
        Ok(()),
        |Cluster { nodes, wall_seconds, disk_bytes, second_opinion_core_seconds }| {
            let (time, nodes, disk) =
                (show_time(wall_seconds), plural(nodes, "such node"), Bytes(disk_bytes));
            print(format_args!(
                "nodes      {time} on {nodes}, without the wait in a queue\n\
             disk       about {disk} of checkpoints\n\
             second     a second opinion adds as much again: {} core-hours, {time} and {disk}",
                three_figures(second_opinion_core_seconds / 3600.0)
            ))
        },
    )
}

fn three_figures(value: f64) -> String {
    let magnitude = value.max(1e-9).log10().floor() as i32 - 2;
    let step = 10f64.powi(magnitude);
    format!("{:.*}", (-magnitude).max(0) as usize, (value / step).round() * step)
}
