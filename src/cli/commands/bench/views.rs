//! A benchmark's result as people and spreadsheets read it.

use crate::bench::{Ratio, Report};
use crate::cli::table::Table;
use crate::cli::values::{plural, show_rate};

pub fn readable(report: &Report, old: Option<&Report>) -> Table {
    let mut table =
        Table::new(&["workload", "threads", "rate", "unit", "spread", "speed-up", "efficiency"]);
    table.0[0].extend(old.iter().flat_map(|_| ["old rate".into(), "against old".into()]));
    let or_dash = |text: Option<String>| text.unwrap_or("-".into());
    for one in &report.results {
        let compared = old.map(|old| match report.ratio(one, old) {
            Ok(Ratio { ratio, uncertainty, old_rate, old_threads }) => {
                let error = uncertainty.map_or("?".into(), |error| format!("{error:.3}"));
                let on = match old_threads == one.threads {
                    true => String::new(),
                    false => format!(" on {}", plural(old_threads, "thread")),
                };
                [show_rate(old_rate) + &on, format!("{ratio:.3} ± {error}")]
            }
            Err(reason) => [or_dash(None), reason],
        });
        let cells = [
            format!("{} v{}", one.workload, one.workload_version),
            one.threads.to_string(),
            show_rate(one.rate),
            one.unit.clone(),
            or_dash(one.spread.map(|spread| format!("{:.1}%", 100.0 * spread))),
            or_dash(one.speedup.map(|speedup| format!("{speedup:.2}"))),
            or_dash(one.efficiency.map(|efficiency| format!("{:.0}%", 100.0 * efficiency))),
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

/// Every line carries the machine's facts, so that files from many machines can be joined.
pub fn spreadsheet(report: &Report, old: Option<&Report>) -> Table {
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
    let mut facts = report.facts();
    facts.extend([
        ("score_version", report.score.map(|score| score.version.to_string())),
        ("score_single", report.score.map(|score| format!("{:.0}", score.single))),
        ("score_multi", report.score.map(|score| format!("{:.0}", score.multi))),
    ]);
    table.0[0].extend(facts.iter().map(|(heading, _)| heading.to_lowercase()));
    let figure =
        |figure: Option<f64>| figure.map_or(String::new(), |figure| format!("{figure:.4}"));
    for one in &report.results {
        let compared = old.and_then(|old| report.ratio(one, old).ok());
        let mut cells = vec![
            one.workload.clone(),
            one.workload_version.to_string(),
            one.threads.to_string(),
            format!("{:.0}", one.rate),
            one.unit.clone(),
            figure(one.spread),
            figure(one.speedup),
            figure(one.efficiency),
            figure(compared.map(|found| found.ratio)),
            figure(compared.and_then(|found| found.uncertainty)),
            compared.map_or(String::new(), |found| found.old_threads.to_string()),
        ];
        cells.extend(facts.iter().map(|(_, fact)| fact.clone().unwrap_or_default()));
        table.0.push(cells);
    }
    table
}

/// Why a result may mislead. They follow from what is saved, so they can be given again with it.
pub fn warnings(report: &Report) -> Vec<String> {
    let (results, cores) = (&report.results, report.machine.usable_cores);
    let mut warnings = Vec::new();
    if let Some(extension) = &report.machine.built_for {
        warnings.push(format!(
            "this build uses {extension} throughout, so its scores are not an ordinary build's; \
             build without target-cpu to compare"
        ));
    }
    if results.iter().any(|one| one.threads > cores) {
        warnings.push(format!(
            "more threads than the {} that this process may use; such rows cannot speed up",
            plural(cores, "core")
        ));
    }
    if let noisy @ 1.. = results.iter().filter(|one| one.is_noisy()).count() {
        warnings.push(format!(
            "noisy result in {}: another benchmark may not agree with this one within 5%. \
             Close other programs, fix the CPU's clock, or raise --runs",
            plural(noisy, "row")
        ));
    } else if results.iter().any(|one| one.samples.len() < 3) {
        warnings.push("too few runs to show noise; use --runs 3 or more".into());
    }
    warnings
}
