#!/usr/bin/env bash
#SBATCH --job-name=queens
#SBATCH --requeue
#SBATCH --open-mode=append
#
# One task: every TASKS-th shard of a list, in turn. submit.sh passes the arguments.
queens=$1 n=$2 shards=$3 folder=$4 list=$5 tasks=$6 task=$7
shift 7
if [[ $task == array ]]; then task=$SLURM_ARRAY_TASK_ID; fi

# If this shell ended on Slurm's SIGTERM, queens would be killed before it could save.
trap 'kill -TERM $! 2>/dev/null; wait; exit 143' TERM

code=0
while read -r shard; do
    "$queens" count "$n" --checkpoint "$folder/" --shard "$shard/$shards" "$@" &
    wait $! || code=$?
    if ((code > 128)); then break; fi
done < <(sed -n "$task~${tasks}p" "$list")
exit "$code"
