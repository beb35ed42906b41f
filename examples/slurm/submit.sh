#!/usr/bin/env bash
# Submits a count as a Slurm job array, and a job that merges it when the array ends.
#
#   submit.sh N SHARDS FOLDER [sbatch options]
#   submit.sh 26 200 q26 --cpus-per-task=32 --mem=16G --time=4:00:00
#
# FOLDER must be on a file system that every node sees. The total lands in FOLDER/total.txt.
# If shards fail or run out of time, run the same command again: it submits only what is missing.
# With another number of SHARDS, it cuts what is missing anew.
#
# QUEENS names the program, if it is not on the PATH, and QUEENS_OPTIONS adds to `queens count`.
# The array has at most TASKS tasks, 1000 by default, each of which takes some shards in turn.
set -euo pipefail

if (($# < 3)); then
    sed -n '2,12s/^# \{0,1\}//p' "$0" >&2
    exit 2
fi
n=$1 shards=$2 folder=$3
shift 3
here=$(cd "$(dirname "$0")" && pwd)
queens=$(command -v "${QUEENS:-queens}") || { echo "cannot find queens; set QUEENS" >&2; exit 2; }
queens=$(realpath "$queens")
mkdir -p "$folder/logs"
folder=$(realpath "$folder")

# The shards to run go in a file, since a scattered list is too long for --array.
list=$(mktemp "$folder/logs/shards-XXXXXX.txt")
seq "$shards" >"$list"
skip=()
if grep -qrs --include='*.ckpt' '"run"' "$folder"; then
    status=$("$queens" status "$folder" --json -q)
    if [[ $status != "{\"n\":$n,"* ]]; then
        echo "$folder holds another count; name another folder" >&2
        exit 2
    fi
    field() { grep -o "\"$1\":\[\?[0-9,]*" <<<"$status" | { grep -o '[0-9]\+' || true; }; }
    if [[ $(field shards) == "$shards" ]]; then field shards_missing >"$list"; fi
    if [[ $(field cuts) != "$shards" ]]; then skip=(--skip "$folder"); fi
fi

after=()
missing=$(wc -l <"$list")
if ((missing > 0)); then
    # The greatest index that an array may have is one less than MaxArraySize.
    limit=$(scontrol show config | sed -n 's/^MaxArraySize *= *//p')
    tasks=$(printf '%s\n' "$missing" "${TASKS:-1000}" $((limit - 1)) | sort -n | sed -n 1p)
    job=$(sbatch --parsable --array="1-$tasks" --output="$folder/logs/task-%a.log" "$@" \
        "$here/shard.sbatch" "$queens" "$n" "$shards" "$folder" "$list" "$tasks" "${skip[@]}")
    echo "$missing shards in $tasks tasks: job ${job%%;*}"
    # Also after a failure, so that its log names the shards that are missing.
    after=(--dependency="afterany:${job%%;*}")
fi
# Its recheck needs what a shard needs.
job=$(sbatch --parsable "$@" "${after[@]}" --output="$folder/total.txt" \
    --error="$folder/logs/merge.log" "$here/merge.sbatch" "$queens" "$folder")
echo "merge: job ${job%%;*}"
