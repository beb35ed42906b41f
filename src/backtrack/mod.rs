//! The backtracker: split on the first rows, and search each subtree.
//!
//! Each placement of the first row, the first two rows or more is the root of an independent
//! subtree, and one unit of work. Workers take subtrees heaviest first and search them with the
//! bitmask backtracker. A subtree is itself a sum of branches, which idle workers steal.

pub(crate) mod reference;
pub(crate) mod turns;

#[cfg(test)]
mod tests;

use std::time::Instant;

use oorandom::Rand64;

use crate::cancel::Stoppable;
use crate::plan::backtrack_1::{Branch, Subtree, SubtreePlan};
use crate::plan::{Plan, UnitSet};
use crate::run::{Crew, Driver, Method, PerWorker, Setup};
use crate::search::{Counting, Opening, Openings, Position, Probe, pick};
use crate::{Board, Cancel, Error, Symmetry, bits};

/// Vectors stay full on a search of this many rows, which still takes under a millisecond.
const BRANCH_ROWS: usize = 12;
/// About what one node of the plain search tree takes.
const SECONDS_PER_NODE: f64 = 1e-9;
/// About what the program takes with its list of subtrees, and what each worker adds.
const BASE_BYTES: u64 = 8 << 20;
const WORKER_BYTES: u64 = 1 << 20;

pub(crate) struct Backtracker {
    plan: SubtreePlan,
    /// Roughly the core-seconds of the whole count.
    seconds: f64,
}

impl Backtracker {
    /// `symmetry` must be `None` unless the board is empty.
    pub fn new(board: &Board, symmetry: Symmetry, depth: usize) -> Self {
        let saving = match symmetry {
            Symmetry::Full => 8.0,
            Symmetry::Mirror => 2.0,
            Symmetry::None => 1.0,
        };
        let probes = if board.size() < 17 { 1 } else { 256 };
        let nodes = Probe::mean_nodes(Position::new(&board.allowed()).settled(), probes);
        let plan = SubtreePlan::new(board, symmetry, depth);
        Self { plan, seconds: SECONDS_PER_NODE * nodes / saving }
    }

    /// The plan's branches. A lone one is split further, so that workers can share it.
    fn branches(&self, root: &Opening, cancel: &Cancel) -> Vec<Branch> {
        let branches = self.plan.branches(root);
        let [Branch { position, weight }] = branches[..] else { return branches };
        let more_rows = bits::len(position.rows).saturating_sub(BRANCH_ROWS).min(3);
        let branch = |opening: Opening| Branch { position: opening.rest, weight };
        Openings::new(position, more_rows, cancel).map(branch).collect()
    }

    fn count_subtree(
        &self,
        root: &Opening,
        crew: &Crew,
        search: &(impl Fn(&Position) -> Stoppable<u64> + Sync),
    ) -> Stoppable<u128> {
        let branches = self.branches(root, crew.cancel);
        let weighted =
            |branch: &Branch| Ok(u128::from(search(&branch.position)?) * u128::from(branch.weight));
        let subtotal = crew.share(&branches, weighted)?.into_iter().sum();
        // A cancelled walk may have left branches out.
        crew.cancel.check().map(|()| subtotal)
    }
}

impl Driver for Backtracker {
    fn plan(&self) -> &dyn Plan {
        &self.plan
    }

    fn cost_before(&self, unit: u64) -> f64 {
        self.seconds * self.plan.split.share_before(unit)
    }

    fn memory_needed(&self, threads: usize) -> u64 {
        BASE_BYTES + threads as u64 * WORKER_BYTES
    }

    fn count(&self, todo: &UnitSet, setup: &Setup, crew: &Crew) -> Result<(), Error> {
        let searches = PerWorker::<Counting>::new();
        let search = |position: &Position| {
            let position = match setup.method {
                Method::Fastest => *position,
                Method::SecondOpinion => position.upside_down(),
            };
            searches.with(|search| search.count(setup.vectors, &position, crew.cancel))
        };
        Ok(crew.each(self.plan.split.subtrees(todo, crew.cancel), |Subtree { units, root }| {
            let subtotal = root.map_or(Ok(0), |root| self.count_subtree(&root, crew, &search))?;
            crew.finished(units, subtotal);
            Ok(())
        })?)
    }

    /// Follows a random path from the unit's head to a search small enough to time.
    fn sample(
        &self,
        unit: u64,
        random: &mut Rand64,
        setup: &Setup,
        cancel: &Cancel,
    ) -> Result<f64, Error> {
        let (head, units) = self.plan.split.head_of(unit);
        let branches = self.branches(head, cancel);
        if branches.is_empty() {
            return Ok(cancel.check().map(|()| 0.0)?);
        }
        let (mut search, mut seconds, paths) = (Counting::default(), 0.0, 16);
        for _ in 0..paths {
            let probe = Probe::new(pick(&branches, random).position, BRANCH_ROWS + 2, random);
            let start = Instant::now();
            if probe.breadth > 0.0 {
                search.count(setup.vectors, &probe.end, cancel)?;
            }
            seconds += probe.breadth * start.elapsed().as_secs_f64();
        }
        Ok(seconds / f64::from(paths) * branches.len() as f64 / self.cost(units))
    }
}
