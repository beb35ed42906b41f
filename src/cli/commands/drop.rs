//! `queens drop`.

use std::path::PathBuf;

use crate::checkpoint::{Dropped, Notice, Suspects, drop_work};
use crate::cli::failure::Outcome;
use crate::cli::output::print;
use crate::cli::values::plural;
use crate::cli::voice::Voice;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens status q26/                             lists the work by host, version and kernel
  queens drop q26/ --host node17 --dry-run
  queens drop q26/ --version 0.1.0 --kernel avx2 only the runs that match both
  queens drop q26/q26-007-of-100.ckpt --damaged")]
#[command(group = clap::ArgGroup::new("what").required(true).multiple(true))]
pub struct Args {
    /// Checkpoint files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Drop the runs on this host
    #[arg(long, group = "what")]
    host: Option<String>,
    /// Drop the runs of this version of queens
    #[arg(long, group = "what")]
    version: Option<String>,
    /// Drop the runs with this kernel
    #[arg(long, group = "what")]
    kernel: Option<String>,
    /// Drop the lines that fail their checks
    #[arg(long, group = "what")]
    damaged: bool,
    /// Only say what would be dropped
    #[arg(long)]
    dry_run: bool,
    /// Print nothing but the result and errors
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(args: &Args) -> Outcome {
    let voice = Voice::without_progress(args.quiet);
    let [host, version, kernel] = [&args.host, &args.version, &args.kernel].map(Option::clone);
    let suspects = Suspects { host, version, kernel, damaged: args.damaged, dry_run: args.dry_run };
    let verb = if args.dry_run { "would drop" } else { "dropped" };
    let mut lines = Vec::new();
    for Dropped { path, runs, units, damaged_lines, was_unlocked } in
        drop_work(&args.paths, &suspects)?
    {
        let [runs, units, damaged] =
            [plural(runs, "run"), plural(units, "unit"), plural(damaged_lines, "damaged line")];
        lines.push(format!("{}: {verb} {runs} with {units}, and {damaged}", path.display()));
        if was_unlocked {
            voice.warn(Notice::Unlocked(path));
        }
    }
    if lines.is_empty() {
        voice.note("`queens status` lists the hosts, versions and kernels that did the work");
    }
    print(if lines.is_empty() { "nothing matches".into() } else { lines.join("\n") })
}
