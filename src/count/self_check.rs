//! Trying the chosen kernel on small boards before a long count.
//!
//! The vector code is compiled separately for each instruction set, and the tests cannot have run
//! on every CPU and compiler. A few milliseconds here keep a broken combination from wasting days.

use super::Job;
use crate::backtrack::reference;
use crate::checkerboard::TermDriver;
use crate::plan::Plan;
use crate::run::{self, Crew, Method, Setup};
use crate::simd::Vectors;
use crate::{Board, Cancel, Engine, Error, Square, Symmetry, published};

/// Beside a count of this many core-seconds, the trial's few milliseconds do not show.
pub(super) const WORTHWHILE_SECONDS: f64 = 3.0;

/// The size of the trial boards, which the reference counts in a few milliseconds.
const SIZE: usize = 12;

pub(super) fn run(plan: Plan, vectors: Vectors, cancel: &Cancel) -> Result<(), Error> {
    check(plan, vectors, cancel, reference::count)
}

fn check(
    plan: Plan,
    vectors: Vectors,
    cancel: &Cancel,
    oracle: fn(&[u32]) -> u64,
) -> Result<(), Error> {
    let crew = Crew::new(cancel);
    let setup = Setup {
        vectors,
        memory: u64::MAX,
        is_frugal: true,
        method: Method::Fastest,
        workers: crew.size(),
    };
    let total = |job: Job| {
        let driver = job.driver();
        let all = (0..driver.numbering().units()).into();
        let sum = run::run(&*driver, &all, &setup, Crew::new(cancel), &|_| {}, &drop)?;
        driver.numbering().total(job.unfold(&sum).total)
    };
    let empty = Board::new(SIZE)?;
    let blocked = empty.clone().given([], [Square::new(1, 4), Square::new(6, 6)])?;
    let of_empty = || {
        let row = Job { board: empty.clone(), symmetry: Symmetry::Mirror, plan, by_column: true };
        let mut totals = Vec::from_iter((plan == Plan::Edges).then(|| total(row)).transpose()?);
        if plan.engine() == Engine::Checkerboard {
            totals.extend(TermDriver::new(SIZE).totals_by_tally(&setup, cancel)?);
        }
        Ok::<_, Error>(totals)
    };
    let of_blocked = || {
        let plan = if plan.engine() == Engine::Backtrack {
            Plan::Subtrees { depth: 1 }
        } else {
            Plan::Keys
        };
        total(Job { board: blocked.clone(), symmetry: Symmetry::None, plan, by_column: false })
    };
    // On many cores the whole count may take a tenth of a second, so even this is shared out.
    let by_oracle = || {
        crew.each(Vec::from_iter(0..SIZE), |column| {
            let mut rows = blocked.allowed();
            rows[0] = 1 << column;
            Ok(u128::from(oracle(&rows)))
        })
    };
    // Between them, the totals use all the vector code of the job's engine.
    let (expected, (of_empty, of_blocked)) =
        rayon::join(by_oracle, || rayon::join(of_empty, of_blocked));
    let published = published::total(SIZE).expect("it is a small board");
    let mut trials = Vec::from_iter(of_empty?.into_iter().map(|found| (found, published)));
    trials.push((of_blocked?, expected?.into_iter().sum()));
    match trials.into_iter().find(|(found, expected)| found != expected) {
        Some((found, expected)) => Err(Error::Verification(format!(
            "the {} kernel counts {found} on a trial board that has {expected} solutions; try another kernel or machine",
            vectors.kernel
        ))),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passes_a_sound_kernel_and_fails_a_disagreement() {
        for plan in [Plan::Keys, Plan::Edges, Plan::Subtrees { depth: 2 }] {
            let check = |oracle| check(plan, Vectors::widest(), &Cancel::new(), oracle);
            assert_eq!(check(reference::count), Ok(()));
            assert!(matches!(
                check(|rows| reference::count(rows) + 1),
                Err(Error::Verification(_))
            ));
        }
    }
}
