//! A trial of the chosen kernel before a long count, in case the CPU or compiler gets it wrong.

use super::Job;
use crate::backtrack::reference;
use crate::checkerboard::TermDriver;
use crate::plan::Plan;
use crate::run::{self, Crew, Method, Setup};
use crate::simd::Vectors;
use crate::{Board, Cancel, Engine, Error, Square, Symmetry};

/// Beside a count of this many core-seconds, the trial's few milliseconds do not show.
pub(super) const WORTHWHILE_SECONDS: f64 = 3.0;

pub(super) fn run(plan: Plan, vectors: Vectors, cancel: &Cancel) -> Result<(), Error> {
    check(plan, vectors, cancel, reference::count)
}

fn check(
    plan: Plan,
    vectors: Vectors,
    cancel: &Cancel,
    oracle: fn(&[u32]) -> u64,
) -> Result<(), Error> {
    let setup = Setup { vectors, memory: u64::MAX, is_frugal: true, method: Method::Fastest };
    let mut board = Board::new(12)?;
    let total = |job: Job| {
        let driver = job.driver();
        let all = (0..driver.numbering().units()).into();
        let sum = run::run(&*driver, &all, &setup, Crew::new(cancel), &|_| {}, &drop)?;
        driver.numbering().total(job.unfold(&sum).total)
    };
    let mut trials = Vec::new();
    if plan == Plan::Edges {
        let job = Job { board: board.clone(), symmetry: Symmetry::Mirror, plan, by_column: true };
        trials.push((oracle(&board.allowed()), vec![total(job)?]));
    }
    // Between them, the totals use all the vector code of the job's engine.
    let plan = match plan.engine() {
        Engine::Backtrack => Plan::Subtrees { depth: 1 },
        _ => {
            trials.push((
                oracle(&board.allowed()),
                TermDriver::new(12).totals_by_tally(&setup, cancel)?,
            ));
            Plan::Keys
        }
    };
    board.block(Square::new(1, 4))?.block(Square::new(6, 6))?;
    let expected = oracle(&board.allowed());
    trials.push((
        expected,
        vec![total(Job { board, symmetry: Symmetry::None, plan, by_column: false })?],
    ));

    for (expected, totals) in trials {
        if let Some(found) = totals.into_iter().find(|&total| total != expected.into()) {
            return Err(Error::Verification(format!(
                "the {} kernel counts {found} on a trial board where the reference counts \
                 {expected}; try another kernel or machine",
                vectors.kernel
            )));
        }
    }
    Ok(())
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
