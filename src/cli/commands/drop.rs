//! `queens drop`.

use std::path::PathBuf;

use crate::checkpoint::{Reading, Run, Store};
use crate::cli::failure::Outcome;
use crate::cli::output::print;
use crate::cli::saved;
use crate::cli::values::plural;
use crate::cli::voice::Voice;

/// Remove suspect or damaged work from checkpoints, so that it is counted again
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

impl Args {
    fn suspects(&self, run: &Run) -> bool {
        let tests =
            [(&self.host, &run.host), (&self.version, &run.version), (&self.kernel, &run.kernel)];
        tests
            .iter()
            .filter_map(|&(wanted, found)| Some(wanted.as_ref()?.eq_ignore_ascii_case(found)))
            .reduce(|a, b| a && b)
            == Some(true)
    }
}

pub fn run(args: &Args) -> Outcome {
    let reading = if args.damaged { Reading::SkipDamage } else { Reading::Strict };
    let (files, voice) = (saved::files(&args.paths)?, Voice::without_progress(args.quiet));
    let verb = if args.dry_run { "would drop" } else { "dropped" };
    // All files are tried first, so that a refusal changes none of them.
    files.iter().try_for_each(|file| Store::claim(file, reading).map(drop))?;

    let mut lines = Vec::new();
    for file in &files {
        let mut claim = Store::claim(file, reading)?;
        saved::warn_unless_locked(&claim, voice);
        let Some(ledger) = &mut claim.ledger else { continue };
        let (runs, units) = (ledger.runs.len(), ledger.done.len());
        ledger.drop_runs(|run| args.suspects(run));
        let (runs, units, header) =
            (runs - ledger.runs.len(), units - ledger.done.len(), ledger.header.clone());
        if runs + claim.damaged_lines > 0 {
            let (runs, units, damaged) = (
                plural(runs, "run"),
                plural(units, "unit"),
                plural(claim.damaged_lines, "damaged line"),
            );
            lines.push(format!("{}: {verb} {runs} with {units}, and {damaged}", file.display()));
            if !args.dry_run {
                claim.into_store(&header)?.rewrite()?;
            }
        }
    }
    if lines.is_empty() {
        voice.note("`queens status` lists the hosts, versions and kernels that did the work");
    }
    print(if lines.is_empty() { "nothing matches".into() } else { lines.join("\n") })
}
