#!/usr/bin/env bash
#SBATCH --job-name=queens-merge
#
# Adds the shards up, after recomputing two random pieces another way.
queens=$1 folder=$2

exec "$queens" merge "$folder" --recheck 2
