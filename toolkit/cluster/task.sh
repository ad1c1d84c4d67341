#!/bin/sh
# A task of a sweep's job array. Its arguments: the motes command, the dataset's folder, the array's first shard.
# It uses the GPUs that Slurm gave it and no others, and fails rather than leave them idle.
device=cpu
if [ -n "${SLURM_JOB_GPUS:-}" ]; then
	device=gpus
fi
exec "$1" sweep -device "$device" -shard "$(($3 + SLURM_ARRAY_TASK_ID))" -- "$2/_scenario.json" "$2"
