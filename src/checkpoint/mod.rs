//! Counts that survive: checkpoint files, shards, and adding them up. Needs the feature
//! `checkpoint`.
//!
//! A [`LongCount`] saves as it goes, and resumes. A [`Survey`] takes its files together, to give a
//! [`Verdict`] on them, tell their [`Status`], recheck or export them. [`drop_work`] removes what
//! is suspect, and [`undo_drop`] puts it back.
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
mod locked_file;
mod store;

// Many files.
mod drop;
mod evidence;
mod export;
mod files;
mod find;
mod job_summary;
mod opinion;
mod recheck;
mod status;
mod survey;
mod verdict;

// A count that writes one.
mod long;
mod notice;
mod saver;
mod skip;

#[cfg(test)]
mod tests;

pub use drop::{Dropped, Suspects, drop_work, undo_drop};
pub use export::{Attested, Hosts};
pub use find::is_checkpoint;
use format::{OnDamage, Run};
use header::Header;
use ledger::Ledger;
pub use long::{LongCount, Saved};
pub use notice::Notice;
pub use opinion::{Dispute, Opinion};
pub use recheck::Rechecked;
pub use status::{Advance, Contribution, ShardState, ShardStatus, Status};
use store::Store;
pub use survey::Survey;
pub use verdict::Verdict;

pub use crate::error::checkpoint::{CheckpointError, Problem};
use crate::plan::Pieces;
pub use crate::plan::Shard;
