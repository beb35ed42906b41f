//! Flags that several commands share.

use queens::{Counter, Engine, Job, Kernel, Symmetry, machine};

use super::failure::{Failure, Outcome};
use super::values::{self, one_of};

#[derive(clap::Args)]
pub(super) struct Threads {
    /// Worker threads [default: RAYON_NUM_THREADS, else this process's share of the cores]
    #[arg(short, long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<usize>,
}

impl Threads {
    pub fn given(&self) -> Option<usize> {
        self.threads
    }

    pub fn count(&self) -> Outcome<usize> {
        // Rayon reads 0 as "all cores" too.
        let variable =
            std::env::var("RAYON_NUM_THREADS").ok().filter(|text| !matches!(text.trim(), "" | "0"));
        match (self.threads, variable) {
            (Some(threads), _) => Ok(threads),
            (None, Some(text)) => values::threads(&text).map_err(|reason| {
                Failure::usage(format!("RAYON_NUM_THREADS is '{text}': {reason}"))
            }),
            (None, None) => Ok(machine::cores()),
        }
    }

    pub fn counter(&self) -> Outcome<Counter> {
        let threads = self.count()?;
        // The command starts threads of its own before the count does.
        machine::check_ulimit(threads)?;
        Ok(Counter::new().threads(threads))
    }
}

#[derive(clap::Args)]
pub(super) struct KernelChoice {
    /// The vector instructions to use; auto takes the widest that this CPU has
    #[arg(long, default_value_t = Kernel::Auto, ignore_case = true, hide_short_help = true, help_heading = "Tuning")]
    #[arg(value_parser = one_of::<Kernel>())]
    kernel: Kernel,
}

impl KernelChoice {
    pub fn resolve(&self) -> Outcome<Kernel> {
        Ok(self.kernel.resolve()?)
    }
}

// What a count may use. None of it changes the plan.
#[derive(clap::Args)]
pub(super) struct Resources {
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    kernel: KernelChoice,
    /// The most memory that the checkerboard engine may use, like 512M or 4G [default: 3.9G and
    /// 112M a thread, but at most half of what this process may use]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes, allow_hyphen_values = true, hide_short_help = true, help_heading = "Tuning")]
    pub memory: Option<u64>,
}

impl Resources {
    pub fn counter(&self) -> Outcome<Counter> {
        let counter = self.threads.counter()?.kernel(self.kernel.resolve()?);
        Ok(self.memory.into_iter().fold(counter, Counter::memory))
    }
}

// How to count.
#[derive(clap::Args)]
pub(super) struct Strategy {
    /// How to count; auto takes the faster engine for the board
    #[arg(long, default_value_t = Engine::Auto, ignore_case = true, hide_short_help = true, help_heading = "Tuning")]
    #[arg(value_parser = one_of::<Engine>())]
    engine: Engine,
    /// How the engine cuts the count into units of work, by number: 1 for any board, 2 for a large
    /// empty one, 3 for a partial one, 4 by column. 2 and 4 imply --engine checkerboard [default:
    /// the checkpoint's, else the fastest]
    #[arg(
        long,
        value_name = "V",
        allow_negative_numbers = true,
        hide_short_help = true,
        help_heading = "Tuning"
    )]
    plan: Option<u32>,
    /// How many rows are filled before the rest of the search is handed to a worker, 1 to 8;
    /// implies --engine backtrack [default: 2, more from n = 21]
    #[arg(
        long,
        value_name = "D",
        allow_negative_numbers = true,
        hide_short_help = true,
        help_heading = "Tuning"
    )]
    #[arg(value_parser = |text: &str| values::whole_number(text, Job::DEPTHS))]
    split_depth: Option<usize>,
    /// Which rotations and reflections to skip. The total is the same; more symmetry is faster
    /// [default: full, or none on a partial board]
    #[arg(long, ignore_case = true, value_parser = one_of::<Symmetry>(), hide_short_help = true, help_heading = "Tuning")]
    symmetry: Option<Symmetry>,
}

impl Strategy {
    pub fn apply(&self, counter: Counter) -> Counter {
        let counter = self.plan.into_iter().fold(counter.engine(self.engine), Counter::plan);
        let counter = self.split_depth.into_iter().fold(counter, Counter::split_depth);
        self.symmetry.into_iter().fold(counter, Counter::symmetry)
    }
}
