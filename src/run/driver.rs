//! What the runner needs from an engine.
//!
//! A plan says which units there are. A *driver* counts them, and says roughly what they cost in
//! time and memory. Each engine has a driver for each kind of plan, and the runner, the checkpoints
//! and the estimates work with any of them.

use std::ops::Range;

use oorandom::Rand64;

use super::Crew;
use crate::cancel::Cancel;
use crate::plan::{Numbering, UnitSet};
use crate::simd::Vectors;
use crate::{Error, machine};

/// Carries out a plan. No subtotal depends on how, so all of it is free to be tuned.
pub(crate) trait Driver: Send + Sync {
    fn numbering(&self) -> &dyn Numbering;

    /// Roughly the core-seconds that all the units below `unit` take.
    fn cost_before(&self, unit: u64) -> f64;

    /// The bytes that `threads` workers need at least.
    fn memory_needed(&self, threads: usize) -> u64;

    /// Whether the memory budget applies at all.
    fn keeps_to_budget(&self) -> bool {
        false
    }

    /// Counts every unit of `todo`, and reports each to the crew.
    fn count(&self, todo: &UnitSet, setup: &Setup, crew: &Crew) -> Result<(), Error>;

    /// Times a random part of the work around `unit`, and returns measured seconds ÷ modelled cost.
    fn sample(
        &self,
        unit: u64,
        random: &mut Rand64,
        setup: &Setup,
        cancel: &Cancel,
    ) -> Result<f64, Error>;

    /// Roughly the seconds that one sample takes, where that is more than a moment.
    fn sample_seconds(&self, _setup: &Setup) -> Result<f64, Error> {
        Ok(0.0)
    }

    /// Roughly the core-seconds of a run of just `todo`, which may have less
    /// to share than a longer one.
    fn cost_alone(&self, todo: &UnitSet, _setup: &Setup) -> Result<f64, Error> {
        Ok(self.cost_of(todo))
    }

    /// The most bytes that one sample holds, where that is more than a worker's share of the
    /// budget.
    fn sample_bytes(&self, _setup: &Setup) -> Result<u64, Error> {
        Ok(0)
    }

    /// The bytes that the workers should use. A budget that is too small is refused.
    fn memory_to_use(&self, setup: &Setup) -> Result<u64, Error> {
        let threads = setup.workers;
        let needed = self.memory_needed(threads);
        if self.keeps_to_budget() && needed > setup.memory {
            machine::check_room(threads, needed)?;
            return Err(Error::Memory { needed, budget: setup.memory });
        }
        let enough = if setup.is_frugal { machine::enough(threads) } else { u64::MAX };
        Ok(enough.min(setup.memory).max(needed))
    }

    fn cost(&self, units: Range<u64>) -> f64 {
        self.cost_before(units.end) - self.cost_before(units.start)
    }

    fn whole_cost(&self) -> f64 {
        self.cost_before(self.numbering().units())
    }

    fn cost_of(&self, units: &UnitSet) -> f64 {
        units.ranges().map(|range| self.cost(range)).sum()
    }
}

/// What a run has to work with. None of it changes a subtotal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup {
    pub vectors: Vectors,
    /// The memory budget, in bytes.
    pub memory: u64,
    /// Whether to leave unused what would buy little speed, as when nobody set the budget.
    pub is_frugal: bool,
    pub method: Method,
    /// The workers that tactics are chosen for. A sample for another machine runs on fewer.
    pub workers: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Fastest,
    /// On the board turned or mirrored, which costs the same but meets other intermediate results.
    #[cfg_attr(not(feature = "checkpoint"), allow(dead_code, reason = "only a long count has one"))]
    SecondOpinion,
    /// As unlike the fastest way as is affordable for a sample, which can be several times slower.
    Recheck,
}
