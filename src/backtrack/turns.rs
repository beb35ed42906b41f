//! Solutions that a half or quarter turn leaves unchanged.
//!
//! They are few, since each queen fixes one or three others. With the total they give the number
//! of solutions up to symmetry.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::cancel::{Cancel, Stoppable};
use crate::run::{Crew, Relay};
use crate::search::{Orbits, Placed};
use crate::{Board, Error, Progress, Turn};

/// How many sets of two or four symmetric queens are placed before a subtree is handed to a worker.
/// Three give thousands of subtrees on a large board.
const DEPTH: usize = 3;

/// The completions of `board` that `turn` leaves unchanged.
pub(crate) fn count(
    board: &Board,
    turn: Turn,
    cancel: &Cancel,
    show: &(dyn Fn(Progress) + Sync),
) -> Stoppable<u128> {
    let (orbits, size) = (Orbits::new(board, turn), board.size());
    // On an empty board, a top queen left of the middle stands for her mirror image too.
    let has_mirror = board.is_empty() && size > 1;
    let is_counted = |root: &Placed| !has_mirror || usize::from(root.columns[0]) < size / 2;
    let roots: Vec<_> = orbits.below(Placed::default(), DEPTH, cancel).filter(is_counted).collect();
    let (finished, relay) = (AtomicU64::new(0), Relay::default());
    let counts = Crew::new(cancel).each(roots.iter().collect(), |root| {
        let count = orbits.count(root, cancel)?;
        relay.pass(
            Progress::new(1 + finished.fetch_add(1, Ordering::Relaxed), roots.len() as u64),
            show,
        );
        Ok(u128::from(count))
    })?;
    // A cancelled walk may have left roots out.
    cancel.check()?;
    Ok(counts.into_iter().sum::<u128>() * if has_mirror { 2 } else { 1 })
}

/// The solutions up to rotation and reflection, given their `total`.
///
/// By Burnside's lemma that is the mean number of solutions that the eight symmetries fix, and no
/// reflection fixes any once n > 1.
pub(crate) fn fundamental(size: usize, total: u128, cancel: &Cancel) -> Result<u128, Error> {
    if size <= 1 {
        return Ok(total);
    }
    let board = Board::new(size)?;
    let fixed_by = |turn| count(&board, turn, cancel, &|_| {});
    let fixed = total + fixed_by(Turn::Half)? + 2 * fixed_by(Turn::Quarter)?;
    if fixed.is_multiple_of(8) {
        Ok(fixed / 8)
    } else {
        Err(Error::Verification(format!(
            "{total} solutions do not divide into classes under the board's symmetry, so some \
             piece is wrong"
        )))
    }
}

/// About the core-seconds that [`fundamental`] takes: fitted from n = 18 to 23, and rounded up.
#[cfg(feature = "checkpoint")]
pub(crate) fn seconds(size: usize) -> f64 {
    let centre = if size % 2 == 1 { 1.7 } else { 1.0 };
    1e-4 + 0.06 * 8.7f64.powi(size as i32 / 2 - 10) * centre
}
