#!/bin/sh
# Runs a `berth compare` as a Slurm job array, and merges the shards when all have succeeded.
#
#   study.sh SHARDS FOLDER --vary preemptionTiming=Eager,Deferred --seeds 1000 study.yaml
#
# The result is FOLDER/result.csv. berth, the input and FOLDER must be at the same paths on every
# node. sbatch takes further settings from the environment, such as SBATCH_PARTITION.
set -eu
if [ $# -lt 3 ]; then
    echo "Usage: $0 SHARDS FOLDER ARGUMENT..." >&2
    exit 2
fi
SHARDS=$1
FOLDER=$2
shift 2
mkdir "$FOLDER" # a new one, so that no earlier study's shards are in it
export SHARDS FOLDER

array=$(sbatch --parsable --job-name=berth-shard --array="0-$((SHARDS - 1))" \
    --cpus-per-task="${CPUS:-1}" --output="$FOLDER/shard-%a.log" /dev/stdin "$@" <<'END'
#!/bin/sh
exec berth compare --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" \
    --jobs "$SLURM_CPUS_PER_TASK" "$@" >"$FOLDER/shard-$SLURM_ARRAY_TASK_ID.json"
END
)

sbatch --job-name=berth-merge --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes \
    --output="$FOLDER/merge.log" <<'END'
#!/bin/sh
exec berth compare --merge -o csv "$FOLDER"/shard-*.json >"$FOLDER/result.csv"
END
