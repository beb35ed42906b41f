//! What `bench` and `compare` share: reading saved results, showing them, and the gate.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::failure::{Failure, Outcome};
use super::input::Input;
use super::output::Output;
use super::table::Table;
use super::values::{plural, printable};
use crate::bench::{self, Report};

/// Far more than any result file holds.
const MAX_BYTES: u64 = 64 << 20;

pub(super) fn read(path: &Path) -> Outcome<Report> {
    let mut text = String::new();
    let read = Input(path).decoded()?.take(MAX_BYTES).read_to_string(&mut text);
    let read =
        read.map_err(|error| format!("this is not a result of `queens bench --json`: {error}"));
    let report = read.and_then(|_| Report::from_json(&text));
    report.map_err(|reason| Failure::usage(format!("{}: {reason}", path.display())))
}

// How results are shown.
#[derive(clap::Args)]
pub(super) struct View {
    /// Print JSON, with every sample
    #[arg(long, group = "format")]
    pub json: bool,
    /// Print CSV
    #[arg(long, group = "format")]
    pub csv: bool,
    /// Print Markdown
    #[arg(long, group = "format")]
    pub markdown: bool,
    /// Also draw how the workloads scale with threads
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
    /// Keep host names and paths in the output
    #[arg(long)]
    pub name_hosts: bool,
}

impl View {
    /// Results are meant for publishing, so they name nobody unless that was asked for.
    pub fn publishable(&self, mut report: Report) -> Report {
        if !self.name_hosts {
            report.anonymise();
        }
        report
    }

    pub fn lay_out(&self, table: &Table) -> String {
        if self.markdown { table.markdown() } else { table.aligned() }
    }

    /// Fails at once if the plot could not be saved, or would replace one of the `results`.
    pub fn open_plot(&self, results: &[PathBuf]) -> Outcome<Option<Output>> {
        self.plot.as_deref().map(|plot| Output::plot(plot, results)).transpose()
    }
}

pub(super) fn least_ratio(text: &str) -> Result<f64, &'static str> {
    let ratio = text.trim().parse().ok().filter(|ratio: &f64| ratio.is_finite() && *ratio > 0.0);
    ratio.ok_or("write a ratio above zero, like 0.95")
}

/// Fails if one of the named `results` has a rate under `least` times the `base`'s, or proves
/// nothing.
pub(super) fn gate(results: &[(&str, &Report)], base: &Report, least: f64) -> Outcome {
    let mut shortfalls = Vec::new();
    let mut unproven = None;
    for &(name, report) in results {
        let ratios = bench::gated_ratios(report, base);
        if ratios.is_empty() {
            unproven = Some(format!("--fail-under: {name} has no rate that is comparable"));
        } else if !report.complete {
            unproven = Some(format!("--fail-under: {name} was interrupted; run it again"));
        }
        for (one, found) in ratios.into_iter().filter(|(_, found)| found.ratio < least) {
            let (threads, ratio) = (plural(one.threads, "thread"), found.ratio);
            let against = match found.old_threads {
                old if old == one.threads => String::new(),
                old => format!(" of the rate on {old}"),
            };
            let workload = &one.workload;
            let line =
                format!("{name}: {workload} on {threads} is at {ratio:.3}{against}, under {least}");
            shortfalls.push(printable(&line));
        }
    }
    match shortfalls.is_empty() {
        true => unproven.map_or(Ok(()), |reason| Err(Failure::usage(printable(&reason)))),
        false => Err(Failure::No(Some(shortfalls.join("\n")))),
    }
}
