//! `queens compare`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::bench::views::{spreadsheet, warnings};
use crate::bench::{self, Compared, Measurement, Report};
use crate::cli::failure::{Failure, Outcome, refuse_any};
use crate::cli::output::print;
use crate::cli::results::{self, View};
use crate::cli::table::Table;
use crate::cli::values::{printable, show_rate};
use crate::cli::verbosity::Verbosity;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens compare old.json new.json
  queens compare results/*.json --markdown --plot scaling.svg
  queens compare accepted.json delivered.json --fail-under 0.95")]
pub struct Args {
    /// Results of `queens bench --json`. A name may have the wildcards * and ?, in any shell
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    view: View,
    /// Exit 1 if a rate is under RATIO times the first file's, and 2 if a file has none that is
    /// comparable
    #[arg(long, value_name = "RATIO", value_parser = results::least_ratio, allow_hyphen_values = true)]
    fail_under: Option<f64>,
    /// Print nothing but the result and errors
    #[arg(short, long)]
    quiet: bool,
}

struct Entry {
    /// For warnings and errors.
    path: String,
    /// For the output: the path with `--name-hosts`, else the entry's number, like `#2`.
    file: String,
    /// For tables and the plot: the label, else the path with `--name-hosts`, else the CPU.
    name: String,
    report: Report,
}

#[derive(Serialize)]
struct Json<'a> {
    files: Vec<EntryJson<'a>>,
}

#[derive(Serialize)]
struct EntryJson<'a> {
    file: &'a str,
    #[serde(flatten)]
    compared: Compared<'a>,
}

impl Entry {
    fn read(number: usize, path: &Path, view: &View) -> Outcome<Self> {
        let (report, path) = (view.publishable(results::read(path)?), path.display().to_string());
        let (file, unlabelled) = match view.name_hosts {
            true => (path.clone(), path.clone()),
            false => (format!("#{number}"), report.machine.cpu.clone()),
        };
        let name = report.label.clone().filter(|label| !label.trim().is_empty());
        Ok(Self { path, file, name: name.unwrap_or(unlabelled), report })
    }
}

/// The files that a name stands for, in alphabetical order. Windows shells leave wildcards to the program.
fn expand(name: &Path) -> Outcome<Vec<PathBuf>> {
    let Some(pattern) = name.to_str().filter(|text| text.contains(['*', '?']) && !name.exists())
    else {
        return Ok(vec![name.into()]);
    };
    // Brackets are ordinary in the names of Windows folders, so they stand for themselves.
    let matches = glob::glob(&pattern.replace('[', "[[]"));
    let matches = matches.map_err(|error| Failure::usage(format!("{pattern}: {}", error.msg)))?;
    let files = matches.collect::<Result<Vec<_>, _>>().map_err(Failure::usage)?;
    if files.is_empty() {
        Err(Failure::usage(format!("no file matches {pattern}")))
    } else {
        Ok(files)
    }
}

pub fn run(args: &Args) -> Outcome {
    let files = args.files.iter().map(|name| expand(name)).collect::<Outcome<Vec<_>>>()?.concat();
    refuse_any(&[(
        args.fail_under.is_some() && files.len() < 2,
        "--fail-under needs a second file, to be comparable with the first",
    )])?;
    let read = |(number, path): (_, &PathBuf)| Entry::read(number, path, &args.view);
    let entries: Vec<_> = (1..).zip(&files).map(read).collect::<Outcome<_>>()?;
    let base = &entries[0].report;

    if let Some(mut plot) = args.view.open_plot(&files)? {
        let curves: Vec<_> =
            entries.iter().map(|entry| (printable(&entry.name), &entry.report)).collect();
        plot.put(bench::scaling_plot(&curves).as_bytes())?;
        plot.finish()?;
    }
    let printed = print(args.text(&entries)?);
    for entry in &entries {
        let mut caveats = bench::caveats(&entry.report, base);
        caveats.extend(warnings(&entry.report));
        caveats.extend((!entry.report.complete).then(|| "it was interrupted".into()));
        for caveat in caveats {
            Verbosity::without_progress(args.quiet)
                .warn(printable(&format!("{}: {caveat}", entry.path)));
        }
    }
    let others: Vec<_> = entries[1..].iter().map(|entry| (&*entry.path, &entry.report)).collect();
    args.fail_under.map_or(Ok(()), |least| results::gate(&others, base, least)).and(printed)
}

impl Args {
    fn text(&self, entries: &[Entry]) -> Outcome<String> {
        let base = Some(&entries[0].report);
        if self.view.json {
            let files = entries.iter().map(|Entry { file, report, .. }| EntryJson {
                file,
                compared: Compared::new(report, base),
            });
            return serde_json::to_string_pretty(&Json { files: files.collect() })
                .map_err(Failure::usage);
        } else if self.view.csv {
            let heading = spreadsheet(&entries[0].report, base).0.remove(0);
            let mut all = vec![[vec!["file".into()], heading].concat()];
            for Entry { file, report, .. } in entries {
                let lines = spreadsheet(report, base).0.into_iter().skip(1);
                all.extend(lines.map(|cells| [vec![file.clone()], cells].concat()));
            }
            return Ok(Table(all).csv());
        }
        let [machines, rates] =
            [machines(entries), rates(entries)].map(|table| self.view.lay_out(&table));
        let note =
            if rates.contains('†') { "\n\n† against all cores of the first" } else { "" };
        Ok(format!("{machines}\n\n{rates}{note}"))
    }
}

/// A row for each file.
fn machines(entries: &[Entry]) -> Table {
    let mut table = Table::new(&[
        "", "result", "host", "date", "CPU", "cores", "kernel", "score", "single", "multi",
    ]);
    for (number, entry) in (1..).zip(entries) {
        let Report { host, date, machine, score, .. } = &entry.report;
        let or_dash = |text: Option<&str>| text.unwrap_or("-").to_owned();
        let ratios = score.and_then(|score| score.against(&entries[0].report.score?));
        let ratios =
            ratios.filter(|_| number > 1).map(|ratios| [ratios.single, ratios.multi].map(times));
        let [single, multi] = score.map_or(["-"; 2].map(String::from), |score| score.shown());
        let [single_ratio, multi_ratio] = ratios.unwrap_or_default();
        table.0.push(vec![
            format!("#{number}"),
            entry.name.clone(),
            or_dash(host.as_deref()),
            or_dash(date.as_deref().and_then(|date| date.split('T').next())),
            machine.cpu.clone(),
            machine.usable_cores.to_string(),
            machine.kernel.clone(),
            score.map_or("-".into(), |score| format!("v{}", score.version)),
            single + &single_ratio,
            multi + &multi_ratio,
        ]);
    }
    table
}

/// A column for each file. Each version of a workload has rows of its own.
fn rates(entries: &[Entry]) -> Table {
    let key = |one: &Measurement| {
        (one.workload.clone(), one.workload_version, one.threads, one.unit.clone())
    };
    let keys = BTreeSet::from_iter(entries.iter().flat_map(|entry| &entry.report.results).map(key));
    let mut table = Table::new(&["workload", "threads", "unit"]);
    table.0[0].extend((1..=entries.len()).map(|number| format!("#{number}")));
    for wanted @ (workload, version, threads, unit) in &keys {
        let cell = |(index, Entry { report, .. }): (usize, &Entry)| {
            let Some(one) = report.results.iter().find(|one| key(one) == *wanted) else {
                return "-".into();
            };
            let ratio = report.ratio(one, &entries[0].report).ok().filter(|_| index > 0);
            let mark = |old_threads| if old_threads == *threads { "" } else { "†" };
            show_rate(one.rate)
                + &ratio.map_or(String::new(), |found| times(found.ratio) + mark(found.old_threads))
        };
        let first = [format!("{workload} v{version}"), threads.to_string(), unit.clone()];
        table.0.push(first.into_iter().chain(entries.iter().enumerate().map(cell)).collect());
    }
    table
}

fn times(ratio: f64) -> String {
    format!(" ×{ratio:.2}")
}
