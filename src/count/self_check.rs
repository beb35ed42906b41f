//! A trial of the chosen kernel before a long count, in case the CPU or compiler gets it wrong.

use super::{Job, Scheme};
use crate::backtrack::reference;
use crate::run::{self, Method, Setup};
use crate::simd::Vectors;
use crate::{Board, Cancel, Error, Square, Symmetry};

/// Beside a count of this many core-seconds, the trial's few milliseconds do not show.
pub(super) const WORTHWHILE_SECONDS: f64 = 3.0;

pub(super) fn run(scheme: Scheme, vectors: Vectors, cancel: &Cancel) -> Result<(), Error> {
    check(scheme, vectors, cancel, reference::count)
}

fn check(
    scheme: Scheme,
    vectors: Vectors,
    cancel: &Cancel,
    oracle: fn(&[u32]) -> u64,
) -> Result<(), Error> {
    let mut board = Board::new(12)?;
    board.block(Square::new(1, 4))?.block(Square::new(6, 6))?;
    let expected = u128::from(oracle(&board.allowed()));
    let scheme = match scheme {
        Scheme::Backtrack { .. } => Scheme::Backtrack { depth: 1 },
        Scheme::Checkerboard { .. } => Scheme::Checkerboard { version: 1 },
    };
    let driver = Job { board, symmetry: Symmetry::None, scheme }.driver();
    // Between them, the two methods use every kernel.
    for method in [Method::Fastest, Method::SecondOpinion] {
        let setup = Setup { vectors, memory: u64::MAX, is_frugal: true, method };
        let found = driver.plan().total(run::run(
            &*driver,
            &(0..driver.plan().units()).into(),
            &setup,
            cancel,
            &|_, _| {},
        )?)?;
        if found != expected {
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
        for scheme in [Scheme::Checkerboard { version: 2 }, Scheme::Backtrack { depth: 8 }] {
            let check = |oracle| check(scheme, Vectors::widest(), &Cancel::new(), oracle);
            assert_eq!(check(reference::count), Ok(()));
            assert!(matches!(
                check(|rows| reference::count(rows) + 1),
                Err(Error::Verification(_))
            ));
        }
    }
}
