//! The backtracker: split on the first rows, and search each subtree.
//!
//! Each placement of the first row, the first two rows or more is the root of an independent
//! subtree, and one unit of work. Workers take subtrees heaviest first and search them with the
//! bitmask backtracker. A subtree is itself a sum of branches, which idle workers steal.
//!
//! On a partial board, the "first rows" are whichever rows or columns are tightest.

mod find;
pub(crate) mod reference;
pub(crate) mod turns;

#[cfg(test)]
mod tests;

use std::cell::RefCell;

use oorandom::Rand64;

use crate::cancel::Stoppable;
use crate::plan::backtrack_1::{Branch, Subtree, SubtreePlan};
use crate::plan::partial_3::Effort;
use crate::plan::{Numbering, UnitSet};
use crate::run::{Crew, Driver, Method, PerWorker, Setup, timed};
use crate::search::{Counting, Opening, Openings, Order, Position, RandomPath, pick};
use crate::{Board, Cancel, Error, Symmetry, bits};

/// Vectors stay full on a search of this many rows, which still takes under a millisecond.
const BRANCH_ROWS: usize = 12;
/// About what one node of the plain search tree takes.
const SECONDS_PER_NODE: f64 = 1e-9;
/// And one that seeks the tightest line.
const SECONDS_PER_TIGHT_NODE: f64 = 1.5e-7;
/// About what the program takes with its list of subtrees, and what each worker adds.
const BASE_BYTES: u64 = 8 << 20;
const WORKER_BYTES: u64 = 1 << 20;

pub(crate) struct Backtracker {
    plan: SubtreePlan,
    /// Roughly the core-seconds of the whole count.
    seconds: f64,
    /// While more rows than this are left, the tightest line is filled next.
    handover: usize,
}

impl Backtracker {
    /// `symmetry` must be `None` unless the board is empty.
    pub fn new(board: &Board, symmetry: Symmetry, depth: usize) -> Self {
        let saving = match symmetry {
            Symmetry::Full => 8.0,
            Symmetry::Mirror => 2.0,
            Symmetry::None => 1.0,
        };
        let paths = if board.size() < 17 { 1 } else { 256 };
        let nodes = RandomPath::mean_nodes(Position::new(&board.allowed()).settled(), paths);
        let plan = SubtreePlan::new(board, symmetry, depth, Order::TopDown);
        Self { plan, seconds: SECONDS_PER_NODE * nodes / saving, handover: board.size() }
    }

    /// For a board that plan 3 has tightened.
    pub fn tight(board: &Board, depth: usize) -> Self {
        let Effort { handover, nanoseconds } =
            Effort::of(Position::new(&board.allowed()).settled());
        let plan = SubtreePlan::new(board, Symmetry::None, depth, Order::Tightest);
        Self { plan, seconds: 1e-9 * nanoseconds, handover }
    }

    /// Fills the tightest lines until it can hand over to the vector `search`.
    fn descend(
        &self,
        position: Position,
        cancel: &Cancel,
        search: &impl Fn(&Position) -> Stoppable<u64>,
    ) -> Stoppable<u64> {
        if bits::len(position.rows) <= self.handover {
            return if position.rows == 0 { Ok(1) } else { search(&position) };
        }
        cancel.check()?;
        let line = position.next_line(Order::Tightest).unwrap_or_default();
        position.children(line).map(|child| self.descend(child, cancel, search)).sum()
    }

    /// The plan's branches. One that is alone, or has more rows than the others, is split further
    /// so that workers can share it.
    fn branches(&self, root: &Opening, cancel: &Cancel) -> Vec<Branch> {
        let mut branches = self.plan.branches(root);
        let rows = |branch: &Branch| bits::len(branch.position.rows);
        let fewest = branches.iter().map(rows).min().filter(|_| branches.len() > 1);
        let most = fewest.unwrap_or(0).max(BRANCH_ROWS);
        for large in Vec::from_iter(branches.extract_if(.., |branch| rows(branch) > most)) {
            let order = if rows(&large) > self.handover { Order::Tightest } else { Order::TopDown };
            let more_rows = (rows(&large) - most).min(3);
            let openings = Openings::in_order(large.position, order, more_rows, cancel);
            branches.extend(openings.map(|opening| Branch { position: opening.rest, ..large }));
        }
        branches
    }

    fn count_subtree(
        &self,
        root: &Opening,
        crew: &Crew,
        search: &(impl Fn(&Position) -> Stoppable<u64> + Sync),
    ) -> Stoppable<u128> {
        let branches = self.branches(root, crew.cancel);
        let weighted = |branch: Branch| {
            Ok(u128::from(self.descend(branch.position, crew.cancel, search)?)
                * u128::from(branch.weight))
        };
        let subtotal = crew.each(branches, weighted)?.into_iter().sum();
        // A cancelled walk may have left branches out.
        crew.cancel.check().map(|()| subtotal)
    }
}

impl Driver for Backtracker {
    fn numbering(&self) -> &dyn Numbering {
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
                Method::SecondOpinion => position.mirrored(),
                Method::Recheck => position.upside_down(),
            };
            searches.with(|search| search.count(setup.vectors, &position, crew.cancel))
        };
        Ok(crew.in_turn(
            self.plan.split.subtrees(todo, crew.cancel),
            |Subtree { units, root }| {
                let subtotal =
                    root.map_or(Ok(0), |root| self.count_subtree(&root, crew, &search))?;
                crew.finished(units, subtotal);
                Ok(())
            },
        )?)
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
        let search = RefCell::new(Counting::default());
        let paths = 16;
        let mut seconds = 0.0;
        for _ in 0..paths {
            let top = pick(&branches, random).position;
            let tight = RandomPath::in_order(
                top,
                Order::Tightest,
                self.handover.max(BRANCH_ROWS + 2),
                random,
            );
            let mut path = RandomPath::new(tight.end, BRANCH_ROWS + 2, random);
            path.stands_for *= tight.stands_for;
            seconds += SECONDS_PER_TIGHT_NODE * (tight.nodes - 1.0);
            if path.stands_for > 0.0 {
                let search = |position: &Position| {
                    search.borrow_mut().count(setup.vectors, position, cancel)
                };
                let (_, time) = timed(|| self.descend(path.end, cancel, &search))?;
                seconds += path.stands_for * time.as_secs_f64();
            }
        }
        Ok(seconds / f64::from(paths) * branches.len() as f64 / self.cost(units))
    }
}
