//! Setting a result beside an older one.

use serde::Serialize;

use super::{Report, Row, ScoreRatios};

/// How many times faster the new row is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Ratio {
    pub ratio: f64,
    /// Two standard errors, if both rows have several samples.
    pub uncertainty: Option<f64>,
    pub old_rate: f64,
    pub old_threads: usize,
}

/// The ratio of a row of `report` to the row of `old` with as many threads, or why there is none.
/// Failing that, all of one machine's cores are set against all of the other's.
pub(crate) fn ratio(new: &Row, report: &Report, old: &Report) -> Result<Ratio, String> {
    if let Some(other) = other_version(new, old) {
        return Err(format!(
            "not comparable: workload version {} against {other}",
            new.workload_version
        ));
    }
    let on = |threads| {
        old.results.iter().find(|row| (&row.workload, row.threads) == (&new.workload, threads))
    };
    let is_on_all = new.threads == report.machine.usable_cores;
    let old = on(new.threads).or(on(old.machine.usable_cores).filter(|_| is_on_all));
    let old = old.ok_or("not measured before")?;
    let error = |row: &Row| Some(Row::error_of_median(row.spread?, row.samples.len()));
    let ratio = new.rate / old.rate;
    let uncertainty = error(new).zip(error(old)).map(|(new, old)| 2.0 * ratio * new.hypot(old));
    Ok(Ratio { ratio, uncertainty, old_rate: old.rate, old_threads: old.threads })
}

/// What differs besides the hardware, and so is part of any ratio.
pub(crate) fn caveats(new: &Report, old: &Report) -> Vec<String> {
    let mut declined: Vec<_> = (new.results.iter())
        .filter(|row| other_version(row, old).is_some())
        .map(|row| {
            format!(
                "the {} workload's version differs, so its rates are not comparable",
                row.workload
            )
        })
        .collect();
    declined.dedup();
    if new.score.zip(old.score).is_some_and(|(new, old)| new.against(&old).is_none()) {
        declined.push("the score's version differs, so the scores are not comparable".into());
    }
    let (new, old) = (&new.machine, &old.machine);
    let differences = [
        ("kernel", &new.kernel, &old.kernel),
        ("version", &new.version, &old.version),
        ("compiler", &new.compiler, &old.compiler),
        ("build", &new.build, &old.build),
    ]
    .into_iter()
    .filter(|(_, new, old)| new != old)
    .map(|(what, new, old)| {
        format!("the {what} differs, so ratios reflect that too: {new:?} now, {old:?} before")
    });
    declined.into_iter().chain(differences).collect()
}

fn other_version(new: &Row, old: &Report) -> Option<u32> {
    let same_workload = old.results.iter().filter(|row| row.workload == new.workload);
    same_workload.map(|row| row.workload_version).find(|&version| version != new.workload_version)
}

/// A report for JSON, with a comparison beside it if one was asked for.
#[derive(Serialize)]
pub(crate) struct Compared<'a> {
    #[serde(flatten)]
    report: &'a Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Vec<Comparison<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_ratio: Option<ScoreRatios>,
}

/// One row's ratio, or why it has none.
#[derive(Serialize)]
pub(crate) struct Comparison<'a> {
    pub workload: &'a str,
    pub threads: usize,
    #[serde(flatten)]
    pub ratio: Option<Ratio>,
    #[serde(skip_serializing_if = "Option::is_none")]
    declined: Option<String>,
}

impl<'a> Comparison<'a> {
    pub fn all(report: &'a Report, old: &Report) -> Vec<Self> {
        let compare = |row: &'a Row| {
            let ratio = ratio(row, report, old);
            Self {
                workload: &row.workload,
                threads: row.threads,
                ratio: ratio.clone().ok(),
                declined: ratio.err(),
            }
        };
        report.results.iter().map(compare).collect()
    }
}

impl<'a> Compared<'a> {
    pub fn new(report: &'a Report, old: Option<&Report>) -> Self {
        Self {
            report,
            comparison: old.map(|old| Comparison::all(report, old)),
            score_ratio: old.and_then(|old| report.score?.against(&old.score?)),
        }
    }
}
