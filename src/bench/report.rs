//! Benchmark results, as they are stored.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Machine, Score, Workload, host_name};

const FORMAT: &str = "queens-bench";
const FORMAT_VERSION: u32 = 1;
/// Past this spread, repeated benchmarks are unlikely to agree within 5%.
const QUIET_SPREAD: f64 = 0.015;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Report {
    format: String,
    format_version: u32,
    pub label: Option<String>,
    pub host: Option<String>,
    /// When it ended, in RFC 3339.
    pub date: Option<String>,
    /// Only a whole run has one.
    pub score: Option<Score>,
    pub command: String,
    pub machine: Machine,
    /// False if it was interrupted, so that measurements or samples are missing.
    pub complete: bool,
    pub results: Vec<Measurement>,
}

/// One workload on one number of threads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Measurement {
    pub workload: String,
    pub workload_version: u32,
    pub threads: usize,
    /// The median of the samples.
    pub rate: f64,
    pub unit: String,
    /// The samples' standard deviation, as a share of the rate. One sample has none.
    pub spread: Option<f64>,
    /// The rate over that of one thread, if that was measured.
    pub speedup: Option<f64>,
    pub efficiency: Option<f64>,
    /// The rate of each run.
    pub samples: Vec<f64>,
}

impl Measurement {
    /// There must be a sample.
    pub fn new(workload: Workload, threads: usize, samples: Vec<f64>) -> Self {
        let mut sorted = samples.clone();
        sorted.sort_by(f64::total_cmp);
        let rate = sorted[sorted.len() / 2].midpoint(sorted[(sorted.len() - 1) / 2]);
        Self {
            workload: workload.name(),
            workload_version: workload.version(),
            threads,
            rate,
            unit: format!("{}/s", workload.noun()),
            spread: deviation(&samples).map(|deviation| deviation / rate),
            speedup: None,
            efficiency: None,
            samples,
        }
    }

    /// The standard error of the rate, as a share of it.
    pub fn relative_error(&self) -> Option<f64> {
        Some(error_of_median(self.spread?, self.samples.len()))
    }

    pub fn is_noisy(&self) -> bool {
        self.spread.is_some_and(|spread| spread > QUIET_SPREAD)
    }

    fn is_sound(&self) -> bool {
        is_rate(&self.rate)
            && self.threads > 0
            && !self.samples.is_empty()
            && self.samples.iter().all(is_rate)
            && self.spread.is_none_or(|spread| spread >= 0.0)
    }
}

/// The range holds any machine's rate, and a ratio of two such rates is finite.
fn is_rate(rate: &f64) -> bool {
    (1e-30..1e30).contains(rate)
}

/// A median's standard error is about 1.25 times a mean's.
pub(super) fn error_of_median(deviation: f64, samples: usize) -> f64 {
    1.25 * deviation / (samples as f64).sqrt()
}

/// The standard deviation. One sample has none.
pub(super) fn deviation(samples: &[f64]) -> Option<f64> {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let squares = samples.iter().map(|sample| (sample - mean).powi(2));
    (samples.len() > 1).then(|| (squares.sum::<f64>() / (count - 1.0)).sqrt())
}

impl Report {
    pub fn new(
        command: String,
        machine: Machine,
        complete: bool,
        results: Vec<Measurement>,
    ) -> Self {
        let mut report = Self {
            format: FORMAT.into(),
            format_version: FORMAT_VERSION,
            label: None,
            host: host_name(),
            date: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
            score: Score::new(&results, machine.usable_cores).filter(|_| complete),
            command,
            machine,
            complete,
            results,
        };
        for index in 0..report.results.len() {
            let alone = report.find(&report.results[index].workload, 1).map(|one| one.rate);
            let one = &mut report.results[index];
            one.speedup = alone.map(|rate| one.rate / rate);
            one.efficiency = one.speedup.map(|speedup| speedup / one.threads as f64);
        }
        report
    }

    pub fn find(&self, workload: &str, threads: usize) -> Option<&Measurement> {
        self.results.iter().find(|one| one.workload == workload && one.threads == threads)
    }

    /// The header's lines, each with its heading. What is not known is `None`.
    pub fn facts(&self) -> Vec<(&'static str, Option<String>)> {
        let own = [
            ("Command", Some(self.command.clone())),
            ("Label", self.label.clone()),
            ("Host", self.host.clone()),
            ("Date", self.date.clone()),
        ];
        self.machine.facts().into_iter().chain(own).collect()
    }

    pub fn from_json(text: &str) -> Result<Self, String> {
        let value: serde_json::Value =
            serde_json::from_str(text).map_err(|error| match error.is_eof() {
                true => format!("this is cut short or damaged: {error}"),
                false => format!("this is damaged, or not from `queens bench --json`: {error}"),
            })?;
        if value["format"] != FORMAT {
            return Err("this is not a result of `queens bench --json`".into());
        }
        if value["format_version"].as_u64() > Some(FORMAT_VERSION.into()) {
            return Err("this was written by a newer queens; upgrade to read it".into());
        }
        let report: Self =
            serde_json::from_str(text).map_err(|error| format!("this is damaged: {error}"))?;
        if report.score.is_some_and(|score| ![score.single, score.multi].iter().all(is_rate)) {
            return Err("this is damaged: its score is impossible".into());
        }
        match report.results.iter().position(|one| !one.is_sound()) {
            Some(index) => {
                Err(format!("this is damaged: result {} has an impossible rate", index + 1))
            }
            None => Ok(report),
        }
    }
}
