#!/usr/bin/env bash
#SBATCH --job-name=queens
#SBATCH --requeue
#SBATCH --open-mode=append
#
# One shard of a count; submit.sh passes the arguments.
queens=$1 n=$2 shards=$3 folder=$4

# The number of shards is passed in, because Slurm's own count shrinks when only some are submitted
# again. With `exec`, Slurm's SIGTERM reaches queens itself, which saves before it ends.
exec "$queens" count "$n" --checkpoint "$folder/" --shard "$SLURM_ARRAY_TASK_ID/$shards"
