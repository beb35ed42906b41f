//! Counting, as the library offers it: settle a job, run its plan, check the total.

mod allocation;
mod approximate;
mod audit;
mod by_square;
mod checklist;
mod classes;
mod complete;
mod counter;
mod estimate;
mod finding;
mod job;
mod listing;
mod random;
mod sampling;
mod self_check;
mod symmetric;

pub use allocation::Allocation;
pub use approximate::Approximation;
pub use audit::{Audit, Share, WeightedTerm};
pub use by_square::BySquare;
pub use checklist::{Checklist, Review, Total};
pub use classes::ClassTime;
pub use counter::Counter;
pub use estimate::Estimate;
pub use job::Job;
pub(crate) use job::{Answer, JobOptions};
pub use listing::{Listed, Listing};

use crate::{Board, Engine, Error, Kernel, Symmetry};

/// The number of solutions of an empty board of 0 to 32 rows, counted on every core.
///
/// ```
/// assert_eq!(queens::count(12)?, 14_200);
/// # Ok::<(), queens::Error>(())
/// ```
pub fn count(size: usize) -> Result<u128, Error> {
    Ok(Counter::new().count(&Board::new(size)?)?.solutions)
}

/// A finished count, and how it was made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count<T = u128> {
    /// The number of solutions.
    pub solutions: T,
    /// For each column, those with the top row's queen there, if they were counted
    /// [`by_column`](Counter::by_column).
    pub by_column: Option<Vec<u128>>,
    /// The engine that ran: never `Auto`.
    pub engine: Engine,
    /// The number of its plan.
    pub plan_version: u32,
    /// How much of the board's symmetry was used.
    pub symmetry: Symmetry,
    /// The kernel that ran: never `Auto`.
    pub kernel: Kernel,
    /// The number of workers.
    pub threads: usize,
}

impl<T> Count<T> {
    /// The same run, with something worked out from its result.
    pub fn with<U>(&self, solutions: U) -> Count<U> {
        let Self { engine, plan_version, symmetry, kernel, threads, .. } = *self;
        Count {
            solutions,
            by_column: self.by_column.clone(),
            engine,
            plan_version,
            symmetry,
            kernel,
            threads,
        }
    }
}
