"""What a recording takes from Slurm, when it runs as one of its tasks."""

import os
from collections.abc import Sequence

# Slurm lists a task's GPUs in these, and NVIDIA's, AMD's and Intel's drivers hide all others.
_GPU_LISTS = ("CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK")


def on_assigned_gpu(flags: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The flags and the environment with which `bench` measures this task's GPU, if it was given any."""
    assigned = any(os.environ.get(name) for name in ("SLURM_STEP_GPUS", "SLURM_JOB_GPUS"))
    names_device = any(flag.startswith("--device") for flag in flags)
    asks_for_gpu = "--device=gpu" in flags or "gpu" in flags
    if not assigned or (names_device and not asks_for_gpu):
        return list(flags), {}
    # Without --gpus-per-task, the tasks of a node all see all of its GPUs, and would all pick the first.
    task = int(os.environ.get("SLURM_LOCALID", 0))
    lists = {name: os.environ[name].split(",") for name in _GPU_LISTS if name in os.environ}
    environment = {name: gpus[task % len(gpus)] for name, gpus in lists.items()}
    if "ROCR_VISIBLE_DEVICES" in lists:  # AMD's driver then applies this list too, to the one GPU left.
        environment |= {"GPU_DEVICE_ORDINAL": "0"}
    # If that GPU is lost, the task must not pass on the CPU.
    return [*flags, "--device=gpu"], environment


def node_context() -> dict[str, str]:
    """Names the host as `scontrol` does, which a container's or a multi-homed host's own name may not."""
    node = os.environ.get("SLURMD_NODENAME")
    return {"host_name": node} if node else {}
