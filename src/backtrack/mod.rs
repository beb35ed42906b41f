//! The backtracker: split on the first rows, and search each subtree.
//!
//! Each placement of the first row, the first two rows or more is the root of an independent
//! subtree, and one unit of work. Workers take subtrees heaviest first and search them with the
//! bitmask backtracker. A subtree is itself a sum of branches, which idle workers steal.

mod frame;
pub(crate) mod reference;
mod split;
pub(crate) mod turns;

#[cfg(test)]
mod tests;

use std::time::Instant;

use frame::Frame;
use oorandom::Rand64;
use split::{Split, Subtree};

use crate::cancel::Stoppable;
use crate::run::{Crew, Means, Method, PerWorker, Plan, UnitSet, deal};
use crate::search::{Counting, Opening, Openings, Position, Probe, pick};
use crate::{Board, Cancel, Error, Square, Symmetry, bits};

/// Vectors stay full on a search of this many rows, which still takes under a millisecond.
const BRANCH_ROWS: usize = 12;
/// About what one node of the plain search tree takes.
const SECONDS_PER_NODE: f64 = 1e-9;
/// About what the program takes with its list of subtrees, and what each worker adds.
const BASE_BYTES: u64 = 8 << 20;
const WORKER_BYTES: u64 = 1 << 20;

pub(crate) struct Backtracker {
    shortcut: Shortcut,
    split: Split,
    /// Roughly the core-seconds of the whole count.
    seconds: f64,
}

/// How symmetry lets one solution stand for several.
enum Shortcut {
    None,
    /// Only first queens in the left half of a board of this size are tried.
    Mirror(usize),
    /// The frames to try, by the column of the first queen.
    Frames(Vec<Vec<Frame>>),
}

/// A part of a subtree, and how many solutions each of its own stands for.
struct Branch {
    position: Position,
    weight: u8,
}

impl Backtracker {
    /// `symmetry` must be `None` unless the board is empty.
    pub fn new(board: &Board, symmetry: Symmetry, depth: usize) -> Self {
        let size = board.size();
        let shortcut = match symmetry {
            Symmetry::Full if size > 1 => Shortcut::Frames(Frame::by_top_column(size)),
            Symmetry::Mirror if size > 1 => Shortcut::Mirror(size),
            _ => Shortcut::None,
        };
        let start = Position::new(&board.allowed()).settled();
        let split = Split::new(size, start, depth, |first_rows| shortcut.cost(first_rows));
        let saving = match symmetry {
            Symmetry::Full => 8.0,
            Symmetry::Mirror => 2.0,
            Symmetry::None => 1.0,
        };
        let probes = if size < 17 { 1 } else { 256 };
        Self {
            shortcut,
            split,
            seconds: SECONDS_PER_NODE * Probe::mean_nodes(start, probes) / saving,
        }
    }

    fn count_subtree(
        &self,
        root: &Opening,
        crew: &Crew,
        search: &(impl Fn(&Position) -> Stoppable<u64> + Sync),
    ) -> Stoppable<u128> {
        let branches = self.shortcut.branches(root, crew.cancel);
        let weighted =
            |branch: &Branch| Ok(u128::from(search(&branch.position)?) * u128::from(branch.weight));
        let subtotal = crew.share(&branches, weighted)?.into_iter().sum();
        // A cancelled walk may have left branches out.
        crew.cancel.check().map(|()| subtotal)
    }
}

impl Plan for Backtracker {
    fn units(&self) -> u64 {
        self.split.units()
    }

    fn weight_before(&self, unit: u64) -> f64 {
        self.seconds * self.split.share_before(unit)
    }

    fn shard_of(&self, piece: u64, _first_unit: u64, shards: u64) -> u64 {
        deal(piece, shards)
    }

    fn memory_needed(&self, threads: usize) -> u64 {
        BASE_BYTES + threads as u64 * WORKER_BYTES
    }

    fn count(&self, todo: &UnitSet, means: &Means, crew: &Crew) -> Result<(), Error> {
        let searches = PerWorker::<Counting>::new();
        let search = |position: &Position| {
            let position = match means.method {
                Method::Fastest => *position,
                Method::SecondOpinion => position.upside_down(),
            };
            searches.with(|search| search.count(means.vectors, &position, crew.cancel))
        };
        Ok(crew.each(self.split.subtrees(todo, crew.cancel), |Subtree { units, root }| {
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
        means: &Means,
        cancel: &Cancel,
    ) -> Stoppable<f64> {
        let (head, units) = self.split.head_of(unit);
        let branches = self.shortcut.branches(head, cancel);
        if branches.is_empty() {
            return cancel.check().map(|()| 0.0);
        }
        let (mut search, mut seconds, paths) = (Counting::default(), 0.0, 16);
        for _ in 0..paths {
            let probe = Probe::new(pick(&branches, random).position, BRANCH_ROWS + 2, random);
            let start = Instant::now();
            if probe.breadth > 0.0 {
                search.count(means.vectors, &probe.end, cancel)?;
            }
            seconds += probe.breadth * start.elapsed().as_secs_f64();
        }
        Ok(seconds / f64::from(paths) * branches.len() as f64 / self.weight(units))
    }
}

impl Shortcut {
    /// A measure of the work below the first one or two rows.
    fn cost(&self, first_rows: &[u8]) -> u32 {
        match self {
            Self::None => 1,
            Self::Mirror(size) => mirror_weight(*size, first_rows[0]).min(1).into(),
            Self::Frames(frames) => {
                let last =
                    Square::new(first_rows.len() - 1, first_rows[first_rows.len() - 1].into());
                let frames = &frames[usize::from(first_rows[0])];
                frames.iter().filter(|frame| frame.admits(last)).count() as u32
            }
        }
    }

    fn branches(&self, root: &Opening, cancel: &Cancel) -> Vec<Branch> {
        let weight = match self {
            Self::None => 1,
            Self::Mirror(size) => mirror_weight(*size, root.columns()[0]),
            Self::Frames(frames) => {
                let branch = |frame: &Frame| {
                    let position = frame.around(root.columns(), root.rest)?;
                    Some(Branch { position, weight: frame.orbit })
                };
                return frames[usize::from(root.columns()[0])].iter().filter_map(branch).collect();
            }
        };
        if weight == 0 {
            return Vec::new();
        }
        let more_rows = bits::len(root.rest.rows).saturating_sub(BRANCH_ROWS).min(3);
        let branch = |opening: Opening| Branch { position: opening.rest, weight };
        Openings::new(root.rest, more_rows, cancel).map(branch).collect()
    }
}

/// A first queen left of the middle stands for her mirror image too.
fn mirror_weight(size: usize, column: u8) -> u8 {
    match (2 * usize::from(column) + 1).cmp(&size) {
        std::cmp::Ordering::Less => 2,
        std::cmp::Ordering::Equal => 1,
        std::cmp::Ordering::Greater => 0,
    }
}
