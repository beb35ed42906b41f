//! One number to quote for a thread, and one for the whole machine.

use serde::{Deserialize, Serialize};

use super::report::{deviation, error_of_median};
use super::{Measurement, Workload};

/// Raised with any workload's version, or any change to this file's figures.
const VERSION: u32 = 3;
/// What a thread scores at the reference rates.
const REFERENCE_SCORE: f64 = 1000.0;

/// Round figures, so that one core of a recent server scores between 1000 and 2000.
fn reference_rate(workload: Workload) -> f64 {
    match workload {
        Workload::Scalar => 120e6,
        Workload::Vector => 60e6,
        Workload::Checkerboard => 750e6,
        Workload::Shared => 150e9,
        Workload::Count(_) => unreachable!("it is no part of the score"),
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
    pub fn new(results: &[Measurement], cores: usize) -> Option<Self> {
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

/// The score and its uncertainty. A change in the machine's speed moves all workloads of a round
/// together, so their errors are not independent: each round is scored, and those scores compared.
fn on_threads(results: &[Measurement], threads: usize) -> Option<(f64, Option<f64>)> {
    let measurement_of = |workload: Workload| {
        let one =
            results.iter().find(|one| one.workload == *workload.name() && one.threads == threads);
        Some((one?, reference_rate(workload)))
    };
    let measured: Vec<_> = Workload::ALL.into_iter().map(measurement_of).collect::<Option<_>>()?;
    let score = |rate: &dyn Fn(&Measurement) -> f64| {
        let product: f64 = measured.iter().map(|(one, reference)| rate(one) / reference).product();
        REFERENCE_SCORE * product.powf(1.0 / measured.len() as f64)
    };
    let rounds = measured.iter().map(|(one, _)| one.samples.len()).min()?;
    let by_round: Vec<_> = (0..rounds).map(|round| score(&|one| one.samples[round])).collect();
    let error = deviation(&by_round).map(|deviation| 2.0 * error_of_median(deviation, rounds));
    Some((score(&|one| one.rate), error))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measured(threads: usize, factors: [f64; 4]) -> impl Iterator<Item = Measurement> {
        Workload::ALL.into_iter().zip(factors).map(move |(workload, factor)| {
            let rate = factor * reference_rate(workload);
            Measurement::new(workload, threads, vec![0.9 * rate, rate, 1.1 * rate])
        })
    }

    #[test]
    fn is_a_geometric_mean_of_a_whole_run() {
        let results: Vec<_> =
            measured(1, [1.0; 4]).chain(measured(4, [1.0, 2.0, 4.0, 32.0])).collect();
        let score = Score::new(&results, 4).unwrap();
        assert_eq!(score.shown(), ["1000 ± 145", "4000 ± 578"]);
        assert_eq!([Score::new(&results[1..], 4), Score::new(&results, 8)], [None; 2]);
        assert_eq!(score.against(&Score { version: 0, ..score }), None);
    }

    #[test]
    fn its_version_changes_with_any_workloads() {
        assert_eq!((VERSION, Workload::ALL.map(Workload::version)), (3, [1, 1, 3, 2]));
    }
}
