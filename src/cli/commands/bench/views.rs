//! A benchmark's result as people and spreadsheets read it.

use crate::bench::{self, Ratio, Report, Score};
use crate::cli::table::Table;
use crate::cli::values::{plural, show_rate};

pub fn readable(report: &Report, old: Option<&Report>) -> Table {
    let mut table =
        Table::new(&["workload", "threads", "rate", "unit", "spread", "speed-up", "efficiency"]);
    table.0[0].extend(old.iter().flat_map(|_| ["old rate".into(), "against old".into()]));
    let or_dash = |text: Option<String>| text.unwrap_or("-".into());
    for row in &report.results {
        let compared = old.map(|old| match bench::ratio(row, report, old) {
            Ok(Ratio { ratio, uncertainty, old_rate, old_threads }) => {
                let error = uncertainty.map_or("?".into(), |error| format!("{error:.3}"));
                let on = match old_threads == row.threads {
                    true => String::new(),
                    false => format!(" on {}", plural(old_threads, "thread")),
                };
                [show_rate(old_rate) + &on, format!("{ratio:.3} ± {error}")]
            }
            Err(reason) => [or_dash(None), reason],
        });
        let cells = [
            format!("{} v{}", row.workload, row.workload_version),
            row.threads.to_string(),
            show_rate(row.rate),
            row.unit.clone(),
            or_dash(row.spread.map(|spread| format!("{:.1}%", 100.0 * spread))),
            or_dash(row.speedup.map(|speedup| format!("{speedup:.2}"))),
            or_dash(row.efficiency.map(|efficiency| format!("{:.0}%", 100.0 * efficiency))),
        ];
        table.0.push(cells.into_iter().chain(compared.into_iter().flatten()).collect());
    }
    table
}

pub fn headline(report: &Report, old: Option<&Report>) -> String {
    let Some(score) = report.score else {
        return "No score: that takes a whole run of every workload, on one thread and on all."
            .into();
    };
    let [single, multi] = score.shown();
    let ratios = old.and_then(|old| score.against(&old.score?));
    let [single_ratio, multi_ratio] = ratios
        .map(|ratios| {
            [ratios.single, ratios.multi].map(|ratio| format!(" ({ratio:.3} times the old)"))
        })
        .unwrap_or_default();
    format!("Score v{}: single {single}{single_ratio}, multi {multi}{multi_ratio}", score.version)
}

/// Every row carries the machine's facts, so that files from many machines can be joined.
pub fn spreadsheet(report: &Report, old: Option<&Report>) -> Table {
    let (labels, facts): (Vec<_>, Vec<_>) = report.machine.facts().into_iter().unzip();
    let mut table = Table::new(&[
        "workload",
        "workload_version",
        "threads",
        "rate",
        "unit",
        "spread",
        "speedup",
        "efficiency",
        "ratio",
        "ratio_uncertainty",
        "old_threads",
    ]);
    table.0[0].extend(labels.iter().chain(&["Command"]).map(|label| label.to_lowercase()));
    let score = |figure: fn(Score) -> String| report.score.map(figure);
    let scores = [
        ("score_version", score(|score| score.version.to_string())),
        ("score_single", score(|score| format!("{:.0}", score.single))),
        ("score_multi", score(|score| format!("{:.0}", score.multi))),
    ];
    let (labels, more): (Vec<_>, Vec<_>) = report.circumstances().into_iter().chain(scores).unzip();
    table.0[0].extend(labels.iter().map(|label| label.to_lowercase()));
    for row in &report.results {
        let compared = old.and_then(|old| bench::ratio(row, report, old).ok());
        let (ratio, uncertainty) =
            (compared.map(|found| found.ratio), compared.and_then(|found| found.uncertainty));
        let figures = [row.spread, row.speedup, row.efficiency, ratio, uncertainty]
            .map(|figure| figure.map_or(String::new(), |figure| format!("{figure:.4}")));
        let cells = [
            row.workload.clone(),
            row.workload_version.to_string(),
            row.threads.to_string(),
            format!("{:.0}", row.rate),
            row.unit.clone(),
        ];
        table.0.push(
            cells
                .into_iter()
                .chain(figures)
                .chain([compared.map_or(String::new(), |found| found.old_threads.to_string())])
                .chain(facts.clone())
                .chain([report.command.clone()])
                .chain(more.iter().map(|fact| fact.clone().unwrap_or_default()))
                .collect(),
        );
    }
    table
}

pub fn warnings(report: &Report, old: Option<&Report>) -> Vec<String> {
    let (rows, cores) = (&report.results, report.machine.usable_cores);
    let mut warnings = old.map_or(Vec::new(), |old| bench::caveats(report, old));
    if let Some(extension) = &report.machine.built_for {
        warnings.push(format!(
            "this build uses {extension} throughout, so its `portable` kernel is not the usual one, \
             and its scores are not an ordinary build's; build without target-cpu to compare"
        ));
    }
    if rows.iter().any(|row| row.threads > cores) {
        warnings.push(format!(
            "more threads than the {} that this process may use; such rows cannot speed up",
            plural(cores, "core")
        ));
    }
    if let noisy @ 1.. = rows.iter().filter(|row| row.is_noisy()).count() {
        warnings.push(format!(
            "noisy result in {}: another benchmark may not agree with this one within 5%. \
             Close other programs, fix the CPU's clock, or raise --runs",
            plural(noisy, "row")
        ));
    } else if rows.iter().any(|row| row.samples.len() < 3) {
        warnings.push("too few runs to show noise; use --runs 3 or more".into());
    }
    warnings
}
