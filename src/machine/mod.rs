//! What this process may use of its machine, and its place among a launcher's ranks.
//!
//! ```
//! let counter = queens::Counter::new().threads(queens::machine::cores());
//! assert_eq!(counter.count(&queens::Board::new(8)?)?.solutions, 92);
//! # Ok::<(), queens::Error>(())
//! ```

mod cgroup;
mod launcher;
mod ulimit;

use std::path::Path;

use launcher::Environment;
pub use launcher::{Rank, RankError};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};
pub use ulimit::arena_cap;
pub(crate) use ulimit::{ceiling, check_room};

use crate::Error;

/// The machine's memory, where the system will not say.
const ASSUMED_MEMORY: u64 = 4 << 30;

/// This process's share of the cores: at least 1.
///
/// It keeps within the affinity mask, the cgroup's quota, and what Slurm, Grid Engine, PBS or LSF
/// granted. Ranks of `srun` or `mpirun` on one node divide its cores. On Windows it counts one
/// processor group, so at most 64.
pub fn cores() -> usize {
    let usable = std::thread::available_parallelism().map_or(1, usize::from);
    // On Windows, the standard library does not look at the affinity mask.
    #[cfg(windows)]
    let usable = core_affinity::get_core_ids().map_or(usable, |mask| mask.len().clamp(1, usable));
    Environment::OWN.cores(usable, || {
        let cpus = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        System::new_with_specifics(cpus).cpus().len()
    })
}

/// The bytes that a [`Counter`](crate::Counter) may take by default: half of what there is.
///
/// What there is, is the least of the machine's memory, the cgroup's `memory.max` and
/// `memory.high`, and what Slurm granted, divided among the ranks on this node. On Linux it is also
/// no more than `ulimit -v` and `ulimit -d` leave.
pub fn memory_budget() -> u64 {
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(System::new_with_specifics(ram).total_memory()).filter(|&bytes| bytes > 0);
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let cgroup = cgroup::memory_limit(Path::new("/sys/fs/cgroup"), &groups);
    let on_node = machine.into_iter().chain(cgroup).min().unwrap_or(ASSUMED_MEMORY);
    (Environment::OWN.memory(on_node) / 2).min(ceiling(0))
}

/// This process's rank under `mpirun`, or else under `srun`.
pub fn rank() -> Result<Rank, RankError> {
    Environment::OWN.rank()
}

/// Fails with [`Error::Ulimit`] unless there is room for even the smallest count on so many
/// threads. Starting a thread without room would panic.
pub fn check_ulimit(threads: usize) -> Result<(), Error> {
    check_room(threads, (8 + threads as u64) << 20)
}

/// Fails unless a `ulimit` leaves room to lay out plan 2, which comes before any budget applies.
/// That takes 70 MB at n = 32, and up to n = 30 next to nothing.
pub(crate) fn check_room_for_plan(size: usize) -> Result<(), Error> {
    if size > 30 { check_room(0, 70 << 20) } else { Ok(()) }
}

/// What a count takes at most unless it is offered more. Beyond it, speed grows slowly. On the
/// largest boards, one tile with its trees takes about 3.9 GB, and each worker's lists and matrix
/// 112 MiB.
pub(crate) fn enough(threads: usize) -> u64 {
    3_900_000_000 + threads as u64 * (112 << 20)
}
