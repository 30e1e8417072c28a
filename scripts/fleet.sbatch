#!/bin/bash
# Records every node of a Slurm job into one shared folder, then names the slow ones; see docs/fleets.md.
#
#   sbatch --nodes=16 --gpus-per-task=1 scripts/fleet.sbatch /shared/before [options of clgauge run]
#
# clgauge must be on PATH on every node. The job fails if a row fails or a host is slow.
#
#SBATCH --job-name=clgauge
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=20
set -u

folder=${1:?usage: sbatch fleet.sbatch FOLDER [options of clgauge run]}
shift

# One node's failure must not stop the others, nor hide what they found.
srun --label --kill-on-bad-exit=0 --wait=0 --no-kill clgauge run --out "$folder" "$@"
recorded=$?
clgauge hosts "$folder"
exit $((recorded ? recorded : $?))
