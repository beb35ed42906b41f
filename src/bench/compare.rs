//! Setting a result beside an older one.

use serde::Serialize;

use super::{Report, Row};

/// How many times faster the new row is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Ratio {
    pub ratio: f64,
    /// Two standard errors, if both rows have several samples.
    pub uncertainty: Option<f64>,
}

/// The ratio to the matching row of `old`, or why there is none.
pub(crate) fn ratio(new: &Row, old: &Report) -> Result<Ratio, String> {
    if let Some(other) = other_version(new, old) {
        return Err(format!(
            "not comparable: workload version {} against {other}",
            new.workload_version
        ));
    }
    let old =
        old.results.iter().find(|row| (&row.workload, row.threads) == (&new.workload, new.threads));
    let old = old.ok_or("not measured before")?;
    // A median's standard error is about 1.25 times a mean's.
    let error = |row: &Row| Some(1.25 * row.spread? / (row.samples.len() as f64).sqrt());
    let ratio = new.rate / old.rate;
    let uncertainty = error(new).zip(error(old)).map(|(new, old)| 2.0 * ratio * new.hypot(old));
    Ok(Ratio { ratio, uncertainty })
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
    comparison: Option<Vec<Comparison<'a>>>,
}

#[derive(Serialize)]
struct Comparison<'a> {
    workload: &'a str,
    threads: usize,
    #[serde(flatten)]
    ratio: Option<Ratio>,
    #[serde(skip_serializing_if = "Option::is_none")]
    declined: Option<String>,
}

impl<'a> Compared<'a> {
    pub fn new(report: &'a Report, old: Option<&Report>) -> Self {
        let compare = |row: &'a Row, old| {
            let ratio = ratio(row, old);
            Comparison {
                workload: &row.workload,
                threads: row.threads,
                ratio: ratio.clone().ok(),
                declined: ratio.err(),
            }
        };
        Self {
            report,
            comparison: old.map(|old| report.results.iter().map(|row| compare(row, old)).collect()),
        }
    }
}
