//! Everything that decides how fast the engine is, and nothing that decides a result.
//!
//! [`cost`] and [`prices`] predict the time that a way of counting takes, and [`memory`] the bytes.
//! Each driver's `tactics.rs` uses them to choose among its own ways, within the limits below.

mod cost;
mod memory;
mod prices;

pub(super) use cost::{Cells, Extent, Pairing, choose};
pub(super) use memory::{BASE_BYTES, Budget, bytes};
pub(super) use prices::{Step, time};

use super::colour::Tally;

// Trees, lists and matrices, for both drivers.

/// Memory is planned for cells this much longer than their class's average, since lengths vary with
/// the rows and columns that a cell has.
pub(super) const MARGIN: f64 = 1.5;

/// The most counts in one worker's matrix. It is written at random, so beyond this its cache misses
/// cost more than a larger tree spares. The dense tally's must stay in the L2 cache.
pub(super) fn most_counts(tally: Tally) -> f64 {
    if tally == Tally::Dense { 5e5 } else { 4.2e6 }
}

/// The numbers of cells to try streaming in one list. A block's tables are made anew for each list,
/// which favours long lists. But a longer list leaves the matrix room for a smaller tree.
pub(super) fn list_lengths(tally: Tally) -> &'static [usize] {
    if tally == Tally::Dense { &[512] } else { &[64, 128, 256] }
}

/// A recheck uses another tally than the first count, unless that is this many times slower.
const DEAREST_RECHECK: f64 = 4.0;

// Plan 2's tiles.

/// The seconds of unsaved work that a kill may cost each worker.
pub(super) const AT_RISK: f64 = 45.0;
/// Small tiles are slow. So fewer workers than this may risk as much in all as this many would,
/// once they have saved that much.
pub(super) const WORKERS_OF_A_NODE: usize = 64;
/// A tile half as large is preferred if it is no more than this much slower, so that a count takes
/// only the memory that it repays.
pub(super) const SLACK: f64 = 1.02;
/// A tile's counts may take this share of the memory. The rest is for its trees.
pub(super) const MOST_FOR_COUNTS: f64 = 0.75;
/// Only as many tiles are begun as keep the workers busy, since each takes fresh memory, which the
/// system is slow to give to many workers at once. A tile is counted on for one worker for every so
/// many of its seconds,
pub(super) const SECONDS_PER_WORKER: f64 = 0.003;
/// and for at most this many workers. It has eight trees or more, which can be at different stages.
pub(super) const WORKERS_PER_TILE: f64 = 32.0;
/// Workers wait for each other at the end of a tree. If each has had this many tasks by then, the
/// wait is about 3% of their time.
pub(super) const TASKS_PER_WORKER: f64 = 16.0;
/// The shares of the memory that may go to the workers' scratch. The first is usual, since a larger
/// tree mostly buys more than a longer list. But many workers with long cells need the others.
pub(super) const SCRATCH_SHARES: [f64; 4] = [0.33, 0.5, 0.65, 0.8];
/// A class takes a larger share only if that is this many times as fast, since all workers then
/// wait for the class before it to end.
pub(super) const WORTH_A_PAUSE: f64 = 1.04;
/// The share of the memory that is kept for reuse, where clearing fresh pages would show.
pub(super) const SPARES_SHARE: f64 = 0.125;
/// It shows, as over half a per cent, if a count takes under this many nanoseconds for each of its
/// bytes.
pub(super) const QUICK_NANOSECONDS_PER_BYTE: f64 = 30.0;
/// What a worker can put to use for its matrix, and for the lists that it adds to a tree.
pub(super) const MOST_BESIDE_LIST: f64 = 20e6;
/// The matrix's share of that.
pub(super) const MATRIX_SHARE: f64 = 0.7;
/// Where cells are long, a list of more cells than this would not repay its memory.
pub(super) const LONG_LIST: f64 = 128.0;
/// Trees are made equally large, so on average they reach this share of their limit.
pub(super) const TREE_FULLNESS: f64 = 0.85;
/// The nanoseconds that gathering and joining the counts of one key take.
pub(super) const JOIN_NANOSECONDS: f64 = 0.9;

// The tiles of plans 1, 3 and 4, whose size the plan fixes.

/// The matrices of this many keys fit in the L2 cache.
pub(super) const CACHED_KEYS: usize = 130_000;
/// The bytes of lists that fit in the cache beside them.
pub(super) const CACHED_LISTS: f64 = 5e5;
/// With this many units for each worker, lists are reused well. More would only take memory, and
/// delay the first result.
pub(super) const UNITS_PER_WORKER: u64 = 1024;
