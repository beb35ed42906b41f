//! What `mpirun` and `srun` tell a process about its place among the others.

use crate::checkpoint::Shard;

/// For Open MPI, MPICH and Slurm, the variables with a process's rank, the number of ranks, and
/// the number on its node. MPI comes first, since `mpirun` inside Slurm passes Slurm's on. A plain
/// batch script has a `SLURM_PROCID` too, but only `srun` sets the number of a step's tasks.
const LAUNCHERS: [[&str; 3]; 3] = [
    ["OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"],
    ["PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS"],
    ["SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_TASKS_PER_NODE"],
];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Rank {
    pub shard: Shard,
    /// The processes that share this node's memory, this one included.
    pub on_this_node: u64,
}

impl Rank {
    pub fn detect(variable: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        if variable("SLURM_ARRAY_TASK_ID").is_some() {
            return Err(
                "--shard auto is ambiguous inside a job array; pass --shard $SLURM_ARRAY_TASK_ID/K"
                    .into(),
            );
        }
        let found = LAUNCHERS
            .iter()
            .find_map(|[rank, size, _]| Some((rank, variable(rank)?, variable(size)?)));
        let (name, rank, size) = found.ok_or(
            "--shard auto needs a rank from srun or mpirun; without them, pass --shard I/K",
        )?;
        let shard = || Shard::new(rank.parse::<u64>().ok()?.checked_add(1)?, size.parse().ok()?);
        let shard = shard()
            .ok_or(format!("{name} gives rank '{rank}' of '{size}', which is impossible"))?;

        // Slurm writes a list like "4(x2),3", of which the greatest is safe for every node.
        let local = LAUNCHERS.iter().find_map(|[.., local]| variable(local)).unwrap_or_default();
        let on_this_node = local
            .split(',')
            .filter_map(|entry| entry.split('(').next()?.parse().ok())
            .fold(1, u64::max);
        Ok(Self { shard, on_this_node })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn detect(environment: &str) -> Option<[u64; 3]> {
        let variable = |name: &str| {
            environment
                .split(' ')
                .find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
        };
        Rank::detect(variable)
            .ok()
            .map(|rank| [rank.shard.index, rank.shard.count, rank.on_this_node])
    }

    #[test]
    fn an_mpi_rank_wins_over_slurms() {
        let srun = "SLURM_PROCID=4 SLURM_STEP_NUM_TASKS=11 SLURM_STEP_TASKS_PER_NODE=4(x2),3";
        let mpirun = "OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=6 OMPI_COMM_WORLD_LOCAL_SIZE=2";
        assert_eq!(detect(srun), Some([5, 11, 4]));
        assert_eq!(detect(&format!("{srun} {mpirun}")), Some([1, 6, 2]));
    }

    #[test]
    fn refuses_what_is_no_rank() {
        for environment in [
            "",
            "SLURM_PROCID=0",
            "PMI_RANK=2 PMI_SIZE=2",
            "PMI_RANK=0 PMI_SIZE=2 SLURM_ARRAY_TASK_ID=1",
        ] {
            assert_eq!(detect(environment), None, "{environment}");
        }
    }
}
