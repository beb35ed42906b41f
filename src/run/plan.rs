//! What the runner asks of an engine.

use std::ops::Range;

use oorandom::Rand64;

use super::{Crew, UnitSet};
use crate::Error;
use crate::cancel::{Cancel, Stoppable};
use crate::simd::Vectors;

/// A count cut into numbered, independent units.
///
/// The numbering, each unit's subtotal and [`shard_of`](Self::shard_of) depend on the job alone,
/// never on [`Means`]. Checkpoints rely on that for good: a change to any of them is a new plan
/// with a new version, beside the old one.
pub(crate) trait Plan: Send + Sync {
    /// The units are numbered `0..units()`.
    fn units(&self) -> u64;

    /// The sum of all subtotals is the count times this.
    fn denominator(&self) -> u128 {
        1
    }

    /// Roughly the core-seconds that all the units below `unit` take. No result depends on it.
    fn weight_before(&self, unit: u64) -> f64;

    /// Which of `shards`, from 0, counts the piece of that number and first unit.
    fn shard_of(&self, piece: u64, first_unit: u64, shards: u64) -> u64;

    /// The bytes that `threads` workers need at least.
    fn memory_needed(&self, threads: usize) -> u64;

    /// Refuses a budget that is too small, if the engine keeps to one.
    fn check_memory(&self, _threads: usize, _budget: u64) -> Result<(), Error> {
        Ok(())
    }

    /// Counts every unit of `todo`, and reports each to the crew.
    fn count(&self, todo: &UnitSet, means: &Means, crew: &Crew) -> Result<(), Error>;

    /// Times a random part of the work around `unit`, and returns its seconds per weight.
    fn sample(
        &self,
        unit: u64,
        random: &mut Rand64,
        means: &Means,
        cancel: &Cancel,
    ) -> Stoppable<f64>;

    fn weight(&self, units: Range<u64>) -> f64 {
        self.weight_before(units.end) - self.weight_before(units.start)
    }

    fn whole_weight(&self) -> f64 {
        self.weight_before(self.units())
    }

    fn weight_of(&self, units: &UnitSet) -> f64 {
        units.ranges().map(|range| self.weight(range)).sum()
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

/// What a run has to work with. None of it changes a subtotal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Means {
    pub vectors: Vectors,
    /// The memory budget, in bytes.
    pub memory: u64,
    pub method: Method,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Fastest,
    /// As unlike the fastest way as is affordable, to check its results.
    SecondOpinion,
}

/// Who gets a hand when they are dealt back and forth, which cancels a steady trend in their cost.
pub(crate) fn deal(hand: u64, players: u64) -> u64 {
    let (round, seat) = (hand / players, hand % players);
    if round.is_multiple_of(2) { seat } else { players - 1 - seat }
}
