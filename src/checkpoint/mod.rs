//! Counts that survive: checkpoint files, shards, and adding them up. Needs the feature `checkpoint`.
//!
//! A [`LongCount`] saves as it goes, and resumes. A [`Survey`] takes its files together, to tell
//! their [`Status`], recheck them, or give their total. [`drop_work`] removes what is suspect.
//!
//! ```
//! use queens::checkpoint::{LongCount, Shard, Survey};
//! use queens::{Board, Counter};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let folder = folder.path();
//! let board = Board::new(12)?;
//! for index in 1..=3 {
//!     // Each could run on a machine of its own.
//!     LongCount::new(&board, folder).shard(Shard::new(index, 3)?).run(&Counter::new())?;
//! }
//! assert_eq!(Survey::open([folder])?.total()?, 14_200);
//! # Ok::<(), queens::Error>(())
//! ```

// One file: `docs/checkpoint-format.md` defines it.
mod format;
mod header;
mod ledger;
mod lock;
mod problem;
mod store;

// Many files.
mod drop;
mod find;
mod opinion;
mod recheck;
mod status;
mod survey;

// A count that writes one.
mod long;
mod notice;
mod saver;
mod skip;

#[cfg(test)]
mod tests;

pub use drop::{Dropped, Suspects, drop_work};
use format::Reading;
pub(crate) use format::{Run, starts_like_checkpoint};
use header::Header;
use ledger::Ledger;
pub use long::{LongCount, Saved};
pub use notice::Notice;
pub(crate) use opinion::Attested;
pub use opinion::{Dispute, Opinion};
pub use problem::{CheckpointError, Problem};
pub use recheck::Rechecked;
pub use status::{Contribution, ShardState, ShardStatus, Status};
use store::Store;
pub use survey::Survey;

use crate::plan::Pieces;
pub use crate::plan::Shard;
