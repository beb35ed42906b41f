#!/usr/bin/env bash
# Submits a count as a Slurm job array, and a job that merges it when the array ends.
#
#   submit.sh N SHARDS FOLDER [sbatch options for the shards]
#   submit.sh 26 200 q26 --cpus-per-task=32 --mem=16G --time=4:00:00
#
# FOLDER must be on a file system that every node sees. The total lands in FOLDER/total.txt.
# If shards fail or run out of time, run the same command again: it submits only what is missing.
# QUEENS names the program, if it is not on the PATH.
set -euo pipefail

if (($# < 3)); then
    sed -n '2,9s/^# \{0,1\}//p' "$0" >&2
    exit 2
fi
n=$1 shards=$2 folder=$3
shift 3
here=$(cd "$(dirname "$0")" && pwd)
queens=$(command -v "${QUEENS:-queens}") || { echo "cannot find queens; set QUEENS" >&2; exit 2; }
queens=$(realpath "$queens")
mkdir -p "$folder/logs"
folder=$(realpath "$folder")

array=1-$shards
if grep -qrs --include='*.ckpt' '"run"' "$folder"; then
    status=$("$queens" status "$folder" --json)
    if [[ $status != "{\"n\":$n,"*"\"shards\":$shards,"* ]]; then
        echo "$folder holds another count; name another folder" >&2
        exit 2
    fi
    array=${status#*\"array\":\"}
    array=${array%%\"*}
fi

after=()
if [[ $array ]]; then
    job=$(sbatch --parsable --array="$array" --output="$folder/logs/shard-%a.log" "$@" \
        "$here/shard.sbatch" "$queens" "$n" "$shards" "$folder")
    echo "shards $array: job ${job%%;*}"
    # Also after a failure, so that its log names the shards that are missing.
    after=(--dependency="afterany:${job%%;*}")
fi
job=$(sbatch --parsable "${after[@]}" --output="$folder/total.txt" --error="$folder/logs/merge.log" \
    "$here/merge.sbatch" "$queens" "$folder")
echo "merge: job ${job%%;*}"
