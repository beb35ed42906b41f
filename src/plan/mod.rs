//! Plans: what a count consists of, as opposed to how it is carried out.
//!
//! A *plan* cuts a count into numbered, independent *units* of work, and says which shard gets
//! each. A checkpoint stores only unit numbers and subtotals, so it can be resumed only if those
//! mean the same in every release and on every machine. Therefore a released plan is never edited:
//! a change is a new module beside it. And nothing here may depend on the kernel, the threads or
//! the memory.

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

/// The shard that gets a portion of the work, by the number of that portion. Portions go to the
/// shards 0, 1, …, k − 1, then back k − 1, …, 1, 0, and so on. Going back and forth cancels a
/// steady trend in their cost.
fn deal(portion: u64, shards: u64) -> u64 {
    let seat = portion % shards;
    if (portion / shards).is_multiple_of(2) { seat } else { shards - 1 - seat }
}
