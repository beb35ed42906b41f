//! What to ask a cluster for: an estimate, spread over some nodes.

use std::time::Duration;

use super::Estimate;
use crate::Error;

/// A checkpoint's line for one piece of a total, and what each column adds in a count by column.
const BYTES_PER_PIECE: f64 = 100.0;
const BYTES_PER_COLUMN: f64 = 8.0;
/// A running shard appends a line of about 60 bytes every two seconds, to show that it is alive.
const BYTES_PER_SECOND: f64 = 30.0;
/// A piece of several units is saved in parts, as they finish. This allows for that.
const LINES_PER_LONG_PIECE: f64 = 3.0;

/// A projection of one count on a cluster, from [`Estimate::on_nodes`]. A second opinion takes as
/// much again: the same time, shards and disk space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Allocation {
    /// The nodes, each with the estimate's threads and memory.
    pub nodes: u64,
    /// The shards to cut the count into. A node runs one at a time.
    pub shards: u64,
    /// The wall time of one shard.
    pub shard_seconds: f64,
    /// The work that so fine a cut adds, as a share of the whole.
    pub extra_work: f64,
    /// The wall time until all shards are finished, if the nodes never wait in a queue.
    pub seconds: f64,
    /// About the space that the checkpoints take.
    pub disk_bytes: u64,
}

impl Estimate {
    /// Cuts the count into shards of at most about `shard_time`, so that every node gets as many.
    pub fn on_nodes(&self, nodes: u64, shard_time: Duration) -> Result<Allocation, Error> {
        if nodes == 0 {
            return Err(Error::invalid("there must be at least one node"));
        }
        let shards = self.shards_of(shard_time)?.0.next_multiple_of(nodes).min(self.most_shards());
        let extra_work = self.extra_work(shards)?;
        let node_seconds = self.core_seconds * (1.0 + extra_work) / self.setup.threads as f64;
        let shard_seconds = node_seconds / shards as f64;

        let columns = if self.job.by_column { self.job.width() } else { 0 };
        let line = BYTES_PER_PIECE + BYTES_PER_COLUMN * columns as f64;
        let lines = (self.units() as f64).min(LINES_PER_LONG_PIECE * self.most_shards() as f64);
        Ok(Allocation {
            nodes,
            shards,
            shard_seconds,
            extra_work,
            seconds: shard_seconds * shards.div_ceil(nodes) as f64,
            disk_bytes: (lines * line + BYTES_PER_SECOND * node_seconds) as u64,
        })
    }
}
