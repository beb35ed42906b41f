//! Plans: what a count consists of, apart from how it is carried out.
//!
//! A plan says which units exist, in what order, with which weights, and how they are dealt to
//! shards. Checkpoints rely on all of that for good, so a released plan is never edited: a change
//! is a new module beside it. Nothing here knows of kernels, threads or memory.

pub(crate) mod auto;
pub(crate) mod backtrack_1;
pub(crate) mod checkerboard_1;
pub(crate) mod checkerboard_2;
pub(crate) mod checkerboard_4;
mod choice;
pub(crate) mod partial_3;
mod pieces;
mod subtotal;
mod units;

pub use choice::Engine;
pub(crate) use choice::Plan;
pub(crate) use pieces::Pieces;
pub use pieces::Shard;
pub(crate) use subtotal::Subtotal;
pub(crate) use units::UnitSet;

use crate::Error;

/// How a [`Plan`] cuts one board's count into numbered, independent units.
pub(crate) trait Numbering: Send + Sync {
    /// The units are numbered `0..units()`.
    fn units(&self) -> u64;

    /// The sum of all subtotals is the count times this.
    fn denominator(&self) -> u128;

    /// Which of `shards`, from 0, counts the piece of that number and first unit.
    fn shard_of(&self, piece: u64, first_unit: u64, shards: u64) -> u64;

    /// A number that is sure to divide the subtotal of these units.
    #[cfg(feature = "checkpoint")]
    fn divisor(&self, _units: std::ops::Range<u64>) -> u128 {
        1
    }

    /// The count, given the sum of all subtotals.
    fn total(&self, sum: u128) -> Result<u128, Error> {
        let denominator = self.denominator();
        if sum.is_multiple_of(denominator) {
            Ok(sum / denominator)
        } else {
            Err(Error::Verification(format!("the total, {sum}/{denominator}, is no whole number")))
        }
    }
}

/// The player who gets item number `hand`, when items go to 0, 1, …, k − 1, k − 1, …, 1, 0 and round
/// again. That cancels a steady trend in their cost.
fn deal(hand: u64, players: u64) -> u64 {
    let seat = hand % players;
    if (hand / players).is_multiple_of(2) { seat } else { players - 1 - seat }
}
