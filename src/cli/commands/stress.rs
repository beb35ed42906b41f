//! `queens stress`.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::bench::{Rig, Trouble, Workload};
use crate::cli::failure::Outcome;
use crate::cli::options::{KernelChoice, Threads};
use crate::cli::output::print;
use crate::cli::stop::Stop;
use crate::cli::values::{self, plural, show_time};

/// Load every core with work whose answers are known, to find faults and throttling
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens stress --time 10m
  queens stress --time 2h --threads 8

It exits 4 at the first wrong answer.")]
pub struct Args {
    /// How long to run, like 90s, 10m or 2h
    #[arg(long, value_name = "DURATION", default_value = "1m", value_parser = values::duration, allow_hyphen_values = true)]
    time: Duration,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    kernel: KernelChoice,
    /// Print only the verdict
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(args: &Args) -> Outcome {
    let (threads, stop) = (args.threads.count()?, Stop::default());
    let rig = Rig::new(threads, args.kernel.vectors()?)?;
    stop.also_on_signals()?;
    let passed =
        stress(
            &rig,
            threads,
            args.time,
            &stop,
            |line| if args.quiet { Ok(()) } else { print(line) },
        )?;
    print(format_args!(
        "passed: {} on {}, all correct",
        plural(passed, "unit"),
        plural(threads, "thread")
    ))
}

/// Returns the number of units that came out right. The workloads take turns.
fn stress(
    rig: &Rig,
    threads: usize,
    time: Duration,
    stop: &Stop,
    tell: impl Fn(String) -> Outcome,
) -> Outcome<u64> {
    let (start, passed, halt) = (Instant::now(), AtomicU64::new(0), stop.cancel.child());
    let next = |unit| {
        (unit < threads as u64 || start.elapsed() < time)
            .then_some(Workload::ALL[unit as usize % Workload::ALL.len()])
    };
    let interval = (time / 10).clamp(Duration::from_secs(1), Duration::from_secs(10));
    let ended = std::thread::scope(|scope| {
        let load = scope.spawn(|| {
            rig.run(threads, &halt, next, |_| _ = passed.fetch_add(1, Ordering::Relaxed))
        });
        let (mut since, mut before, mut best) = (start, 0, f64::MIN_POSITIVE);
        while !load.is_finished() {
            std::thread::sleep(Duration::from_millis(10));
            if since.elapsed() >= interval {
                let now = passed.load(Ordering::Relaxed);
                let rate = (now - before) as f64 / since.elapsed().as_secs_f64();
                (since, before, best) = (Instant::now(), now, best.max(rate));
                let elapsed = show_time(start.elapsed().as_secs_f64());
                tell(format!(
                    "{elapsed:>8}  {rate:9.1} units/s  {:3.0}% of the best so far",
                    100.0 * rate / best
                ))
                .inspect_err(|_| halt.cancel())?;
            }
        }
        Outcome::Ok(load.join().expect("a pass panicked"))
    })?;
    match (ended, passed.into_inner()) {
        (Ok(_), passed) => Ok(passed),
        (Err(Trouble::Cancelled), passed) => {
            Err(stop.failure(&format!("{} so far, all correct", plural(passed, "unit"))))
        }
        (Err(wrong), _) => Err(wrong.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::failure::Failure;

    #[test]
    fn a_wrong_answer_names_its_thread_and_unit_and_is_exit_4() {
        let passes = AtomicU64::new(0);
        let flips_a_bit = move |workload: Workload, _: &_| {
            Ok(workload.answer() ^ u128::from(passes.fetch_add(1, Ordering::Relaxed) == 4))
        };
        let rig = Rig::with_pass(1, Box::new(flips_a_bit)).unwrap();
        let failure =
            stress(&rig, 1, Duration::from_secs(600), &Stop::default(), |_| Ok(())).unwrap_err();
        let text = "wrong result on thread 1, unit 5 (vector workload, n = 15): counted 2279185 solutions, but there are 2279184";
        assert_eq!((failure.code(), failure), (4, Failure::Verification(text.into())));
    }
}
