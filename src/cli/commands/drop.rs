//! `queens drop`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use queens::checkpoint::{Dropped, Notice, Survey, Suspects, drop_work, undo_drop};

use crate::cli::advice;
use crate::cli::failure::Outcome;
use crate::cli::output::print;
use crate::cli::values::{plural, show_runs};
use crate::cli::verbosity::Verbosity;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens status q26/                             lists the work by host, version and kernel
  queens drop q26/ --host node17 --dry-run
  queens drop q26/ --version 0.2.0 --kernel avx2 only the runs that match both
  queens drop q26/q26-007-of-100.ckpt --damaged
  queens drop q26/ --undo                        puts back what the latest drop removed")]
#[command(group = clap::ArgGroup::new("what").required(true).multiple(true))]
pub struct Args {
    /// Checkpoint files, or folders of them to any depth. A recheck changes only if it or its
    /// folder is named
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Drop the runs on this host
    #[arg(long, group = "what")]
    host: Option<String>,
    /// Drop the runs of this version of queens, or of this commit
    #[arg(long, group = "what")]
    version: Option<String>,
    /// Drop the runs with this kernel
    #[arg(long, group = "what")]
    kernel: Option<String>,
    /// Drop the lines that fail their checks
    #[arg(long, group = "what")]
    damaged: bool,
    /// Put back what the latest drop removed; work that was counted since stays
    #[arg(long, group = "what", conflicts_with_all = ["host", "version", "kernel", "damaged", "dry_run"])]
    undo: bool,
    /// Only say what would be dropped
    #[arg(long)]
    dry_run: bool,
    /// Print nothing but the result and errors
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(args: &Args) -> Outcome {
    let verbosity = Verbosity::without_progress(args.quiet);
    let lines = if args.undo { args.undo()? } else { args.drop(verbosity)? };
    if lines.is_empty() && args.undo {
        return print("nothing to undo");
    } else if lines.is_empty() {
        verbosity.note("`queens status` lists the hosts, versions and kernels that did the work");
        return print("nothing matches");
    }
    print(lines.join("\n"))?;
    if !args.dry_run {
        // The files may be of several counts, or still damaged. `status` would say so.
        if let Ok(survey) = Survey::open(&args.paths)
            && let Err(failure) = advice::total(&survey.status())
        {
            verbosity.note(format_args!("now: {failure}"));
        }
        if !args.undo {
            verbosity.note("`queens drop --undo` on the same paths puts the work back");
        }
    }
    Ok(())
}

impl Args {
    fn undo(&self) -> Outcome<Vec<String>> {
        Ok(undo_drop(&self.paths)?
            .iter()
            .map(|path| format!("{}: restored", path.display()))
            .collect())
    }

    fn drop(&self, verbosity: Verbosity) -> Outcome<Vec<String>> {
        let mut suspects = Suspects::default();
        [suspects.host, suspects.version, suspects.kernel] =
            [&self.host, &self.version, &self.kernel].map(Option::clone);
        (suspects.damaged, suspects.dry_run) = (self.damaged, self.dry_run);
        let verb = if self.dry_run { "would drop" } else { "dropped" };
        let line = |Dropped { path, runs, units, damaged_lines, seed, was_unlocked, .. }| {
            if let Some(seed) = seed.filter(|_| damaged_lines > 0) {
                verbosity.warn(format_args!("a recheck's findings were damaged; run it again, with `queens merge --recheck K --seed {seed}`"));
            }
            if was_unlocked {
                verbosity.warn(Notice::Unlocked(path.clone()));
            }
            let [runs, units, damaged] =
                [plural(runs, "run"), plural(units, "unit"), plural(damaged_lines, "damaged line")];
            format!("{}: {verb} {runs} with {units}, and {damaged}", path.display())
        };
        let dropped = drop_work(&self.paths, &suspects)?;
        let ended =
            BTreeSet::from_iter(dropped.iter().flat_map(|file| file.ended_disputes.clone()));
        let mut lines = Vec::from_iter(dropped.into_iter().map(line));
        if !ended.is_empty() {
            let verb = if self.dry_run { "would end" } else { "ends" };
            let (count, numbers) =
                (plural(ended.len(), "piece"), show_runs(&Vec::from_iter(ended)));
            lines.push(format!(
                "this {verb} the dispute over {count} ({numbers}), by removing one side or both; be sure that what stays is the right one"
            ));
        }
        Ok(lines)
    }
}
