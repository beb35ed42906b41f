//! One number to quote for a thread, and one for the whole machine.

use serde::{Deserialize, Serialize};

use super::report::deviation;
use super::{Row, Workload};

/// Raised with any workload's version, or any change to this file's figures.
const VERSION: u32 = 1;
/// What a thread scores at the reference rates.
const REFERENCE_SCORE: f64 = 1000.0;

/// Round figures, near those of one Zen 3 core with AVX2.
fn reference_rate(workload: Workload) -> f64 {
    match workload {
        Workload::Scalar => 120e6,
        Workload::Vector => 60e6,
        Workload::Checkerboard => 750e6,
    }
}

/// The geometric mean of the workloads' rates over their reference rates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Score {
    pub version: u32,
    pub single: f64,
    pub multi: f64,
    /// Two standard errors, if there were several runs.
    pub single_uncertainty: Option<f64>,
    pub multi_uncertainty: Option<f64>,
    /// Those of `multi`.
    pub threads: usize,
}

/// How many times another's two scores are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct ScoreRatios {
    pub single: f64,
    pub multi: f64,
}

impl Score {
    /// It needs every workload, on one thread and on all `cores`.
    pub fn new(results: &[Row], cores: usize) -> Option<Self> {
        let (single, single_uncertainty) = on_threads(results, 1)?;
        let (multi, multi_uncertainty) = on_threads(results, cores)?;
        Some(Self {
            version: VERSION,
            single,
            multi,
            single_uncertainty,
            multi_uncertainty,
            threads: cores,
        })
    }

    pub fn against(&self, old: &Self) -> Option<ScoreRatios> {
        (self.version == old.version).then(|| ScoreRatios {
            single: self.single / old.single,
            multi: self.multi / old.multi,
        })
    }

    /// Each score as text, like `1043 ± 12`.
    pub fn shown(&self) -> [String; 2] {
        [(self.single, self.single_uncertainty), (self.multi, self.multi_uncertainty)].map(
            |(score, error)| match error {
                Some(error) => format!("{score:.0} ± {:.0}", error.ceil()),
                None => format!("{score:.0}"),
            },
        )
    }
}

/// A drift moves all workloads of a round alike, so the uncertainty is from each round's own score.
fn on_threads(results: &[Row], threads: usize) -> Option<(f64, Option<f64>)> {
    let row_of = |workload: Workload| {
        let row =
            results.iter().find(|row| row.workload == workload.name() && row.threads == threads);
        Some((row?, reference_rate(workload)))
    };
    let rows: Vec<_> = Workload::ALL.into_iter().map(row_of).collect::<Option<_>>()?;
    let score = |rate: &dyn Fn(&Row) -> f64| {
        let product: f64 = rows.iter().map(|(row, reference)| rate(row) / reference).product();
        REFERENCE_SCORE * product.powf(1.0 / rows.len() as f64)
    };
    let rounds = rows.iter().map(|(row, _)| row.samples.len()).min()?;
    let by_round: Vec<_> = (0..rounds).map(|round| score(&|row| row.samples[round])).collect();
    let error = deviation(&by_round).map(|deviation| 2.0 * Row::error_of_median(deviation, rounds));
    Some((score(&|row| row.rate), error))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(threads: usize, factors: [f64; 3]) -> impl Iterator<Item = Row> {
        Workload::ALL.into_iter().zip(factors).map(move |(workload, factor)| {
            let rate = factor * reference_rate(workload);
            Row::new(workload, threads, vec![0.9 * rate, rate, 1.1 * rate])
        })
    }

    #[test]
    fn is_a_geometric_mean_of_a_whole_run() {
        let results: Vec<_> = rows(1, [1.0; 3]).chain(rows(4, [1.0, 2.0, 32.0])).collect();
        let score = Score::new(&results, 4).unwrap();
        assert_eq!(score.shown(), ["1000 ± 145", "4000 ± 578"]);
        assert_eq!([Score::new(&results[1..], 4), Score::new(&results, 8)], [None; 2]);
        assert_eq!(score.against(&Score { version: 0, ..score }), None);
    }

    #[test]
    fn its_version_changes_with_any_workloads() {
        assert_eq!((VERSION, Workload::ALL.map(Workload::version)), (1, [1, 1, 2]));
    }
}
