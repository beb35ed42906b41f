//! The one model of memory: what each thing takes, and how a budget is divided.
//!
//! Trees and a tile's counts are shared by all workers. Each worker also has *scratch* memory of
//! its own, for the list that it streams and the matrix that it fills.

/// The program itself, and what the allocator holds on to.
pub const BASE_BYTES: u64 = 10 << 20;

/// The bytes that things take.
pub mod bytes {
    use crate::checkerboard::colour::{Tally, TreeSeries};

    /// A worker, whatever its lists: its tables, look-ups, permutations and stacks.
    pub const WORKER: f64 = 1.8e6;
    /// A placement in a list: the widest word.
    pub const LISTED: f64 = 8.0;
    /// One that is streamed: before and after sorting, and what is sifted from it at each depth.
    pub const STREAMED: f64 = 26.0;
    /// One in each of the lists that a worker makes before they are added to a tree.
    pub const WAITING: f64 = LISTED * TreeSeries::LISTS_PER_WORKER as f64;

    /// A lane of a tree: a word and its cell's number, or for the dense tally as much again to sort
    /// it.
    pub fn lane(tally: Tally) -> f64 {
        if tally == Tally::Dense { 18.0 } else { 10.0 }
    }

    /// A count in a worker's matrix. The deep tally keeps a byte in front of each.
    pub fn count(tally: Tally) -> f64 {
        if tally == Tally::Dense { 2.0 } else { 3.0 }
    }
}

/// An amount of memory, beside [`BASE_BYTES`] and [`bytes::WORKER`] for each worker.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    /// For the counts and trees of all tiles in progress.
    pub shared: f64,
    /// For each worker.
    pub scratch: f64,
}

impl Budget {
    /// All that a process takes with this budget.
    pub fn total(self, workers: usize) -> u64 {
        BASE_BYTES + (self.shared + workers as f64 * (bytes::WORKER + self.scratch)).ceil() as u64
    }

    /// Raises this least budget to a `total`. Each worker gets `more_scratch`, unless that would be
    /// over this `share` of the rise.
    pub fn raised_to(self, total: u64, workers: usize, more_scratch: f64, share: f64) -> Self {
        let spare = total.saturating_sub(self.total(workers)) as f64;
        let more_scratch = more_scratch.min(share * spare / workers as f64);
        Self {
            shared: self.shared + spare - workers as f64 * more_scratch,
            scratch: self.scratch + more_scratch,
        }
    }
}
