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
# With QUEENS_OPTIONS=--second-opinion, it submits the second count in the same way.
# The array has at most TASKS tasks, 1000 by default, each of which takes some shards in turn.
# It has fewer if the site's limits require, and where arrays are off, each task is a plain job.
# RECHECK sets how many pieces the merge counts again.
set -euo pipefail

if (($# < 3)); then
    sed -n '2,15s/^# \{0,1\}//p' "$0" >&2
    exit 2
fi
if [[ ! ${TASKS:-1} =~ ^[1-9][0-9]*$ ]]; then
    echo "TASKS must be a whole number above zero" >&2
    exit 2
fi
n=$1 shards=$2 folder=$3
shift 3

# Inside an allocation, sbatch would pass that allocation's grants on to the new jobs, which would then
# take them for their own. These few variables only say how to reach Slurm.
for name in "${!SLURM_@}"; do
    case $name in SLURM_CONF* | SLURM_JWT | SLURM_CLUSTERS) ;; *) unset "$name" ;; esac
done
# The options travel as arguments, since a site may keep the environment from its jobs.
read -ra options <<<"${QUEENS_OPTIONS:-}"
here=$(cd "$(dirname "$0")" && pwd)
queens=$(command -v "${QUEENS:-queens}") || { echo "cannot find queens; set QUEENS" >&2; exit 2; }
queens=$(realpath "$queens")
mkdir -p "$folder/logs"
folder=$(realpath "$folder")

# The shards to run go in a file, since a scattered list is too long for --array.
list=$(mktemp "$folder/logs/shards-XXXXXX.txt")
seq "$shards" >"$list"
if grep -qrs --include='*.ckpt' --include='*.recheck-all' '"run"' "$folder"; then
    status=$("$queens" status "$folder" --json -q)
    by_column=false
    if [[ " ${QUEENS_OPTIONS:-} " == *" --by-column "* ]]; then by_column=true; fi
    # Several jobs would give several lines.
    if [[ $status != "{\"n\":$n,\"is_by_column\":$by_column,"* || $status == *$'\n'* ]]; then
        echo "$folder holds another count; name another folder" >&2
        exit 2
    fi
    # The second count's fields come last, and have the same names as the first's.
    if [[ " ${options[*]} " == *" --second-opinion "* ]]; then
        status=${status##*\"second_opinion\":}
    else
        status=${status%\"second_opinion\":*}
    fi
    field() { grep -o "\"$1\":\[\?[0-9,]*" <<<"$status" | grep -o '[0-9]\+' || true; }
    if [[ $(field shards) == "$shards" ]]; then field shards_missing >"$list"; fi
    if [[ $(field cuts) != "$shards" ]]; then options+=(--skip "$folder"); fi
fi

# scontrol and scancel must act on the cluster that gets the jobs.
cluster=${SLURM_CLUSTERS:-${SBATCH_CLUSTERS:-}}
if [[ " $* " =~ \ (--clusters?[=\ ]|-M\ ?)([^ ]+) ]]; then cluster=${BASH_REMATCH[2]}; fi
if [[ $cluster == *,* || $cluster == all ]]; then
    echo "name one cluster, since the merge must wait for the shards there" >&2
    exit 2
fi
on_cluster=(${cluster:+"--clusters=$cluster"})

# The greatest index that an array may have is one less than MaxArraySize, and 0 turns arrays off.
config=$(scontrol "${on_cluster[@]}" show config)
array_limit=$(($(sed -n 's/^MaxArraySize *= *//p' <<<"$config") - 1))
missing=$(wc -l <"$list")
limits=("$missing" "${TASKS:-1000}")
if ((array_limit > 0)); then
    mapfile -t task_limit < <(sed -n 's/.*max_array_tasks=\([1-9][0-9]*\).*/\1/p' <<<"$config")
    limits+=("$array_limit" "${task_limit[@]}")
fi
tasks=$(printf '%s\n' "${limits[@]}" | sort -n | sed -n 1p)

# Submits a job on hold, and adds it to `jobs`.
hold() {
    local job
    job=$(sbatch --parsable --hold "$@" 2>"$folder/logs/sbatch.log") || return
    cat "$folder/logs/sbatch.log" >&2
    jobs+=("${job%%;*}")
}

hold_all() {
    local task after=() shard=("$here/shard.sbatch" "$queens" "$n" "$shards" "$folder" "$list" "$tasks")
    if ((tasks > 0 && array_limit > 0)); then
        hold --array="1-$tasks" --output="$folder/logs/task-%a.log" "$@" \
            "${shard[@]}" array "${options[@]}" || return
    else
        for task in $(seq "$tasks"); do
            hold --output="$folder/logs/task-$task.log" "$@" "${shard[@]}" "$task" "${options[@]}" || return
        done
    fi
    # The merge runs after a failure too, so that its log names the shards that are missing.
    if ((tasks > 0)); then after=(--dependency="afterany$(printf ':%s' "${jobs[@]}")"); fi
    # It takes the same options, since its recheck needs what a shard needs.
    hold "$@" "${after[@]}" --output="$folder/total.txt" --error="$folder/logs/merge.log" \
        "$here/merge.sbatch" "$queens" "$folder" "${RECHECK:-}"
}

# MaxSubmitJobs can be set on a user, an account, a QOS or a partition, and counts other jobs too.
# So rather than work it out, this asks for fewer tasks until Slurm accepts them all.
jobs=()
until hold_all "$@"; do
    if ((${#jobs[@]} > 0)); then scancel "${on_cluster[@]}" "${jobs[@]}"; fi
    if ((tasks < 2)) || ! grep -q 'Submit.*Limit\|job submit limit' "$folder/logs/sbatch.log"; then
        cat "$folder/logs/sbatch.log" >&2
        exit 1
    fi
    jobs=() tasks=$((tasks * 3 / 4))
done
if [[ " $* " != *" --hold "* && " $* " != *" -H "* ]]; then scontrol "${on_cluster[@]}" release "${jobs[@]}"; fi

if ((tasks > 0)); then echo "$missing shards in $tasks tasks: job ${jobs[*]:0:${#jobs[@]}-1}"; fi
echo "merge: job ${jobs[${#jobs[@]} - 1]}"
