"""scripts/fleet.sbatch on a real Slurm. Run as root:

tests/slurm/cluster.sh .venv/bin/pytest tests/python/test_fleet.py
"""

import json
import os
import sys
from pathlib import Path

import pytest
from programs import REPOSITORY, execute, faulty, script_as_bench

from clgauge.results import read_results

pytestmark = pytest.mark.skipif(
    "CLGAUGE_TEST_CLUSTER" not in os.environ, reason="needs tests/slurm/cluster.sh"
)

ROWS = [
    "--benchmark_filter=^launch/roundtrip/wall|^count/(tuned|host)/wall",
    "--sizes=1000,2000",
    "--trials=20",
]


@pytest.fixture
def submit(tmp_path):
    """Runs the batch script to its end. Returns its exit code and its log."""

    def run(folder, *options, slowed="", flags=ROWS):
        # The nodes share this machine's cores, so they take turns.
        node = script_as_bench(
            tmp_path,
            f'[ "$SLURMD_NODENAME" = "{slowed}" ] && CLFAULT_MICROSECONDS=3000\nexec flock "$0" "$bench" "$@"',
        )
        path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        command = [
            *options,
            REPOSITORY / "scripts/fleet.sbatch",
            tmp_path / folder,
            "--rounds=5",
            "--",
            *flags,
        ]
        log = tmp_path / f"{folder}.log"
        env = faulty("delay", microseconds=2000) | node | path
        done = execute("sbatch", "--wait", f"--output={log}", *command, env=env, cwd=tmp_path)
        return done.returncode, log.read_text()

    return run


def test_the_slowed_node_is_named_and_no_other(submit, clgauge, tmp_path):
    status, log = submit("fleet", "--nodes=4", slowed="node3", flags=[*ROWS, "--device=cpu"])

    assert status == 1, log
    processes = read_results(tmp_path / "fleet")
    assert sorted(process.text("host_name") for process in processes) == sorted(
        ["node1", "node2", "node3", "node4"] * 5
    )
    print(log, clgauge("hosts", "fleet", "--format=json").stdout)


def test_a_task_with_a_gpu_does_not_pass_on_the_cpu(submit):
    status, log = submit("fleet", "--nodes=1", "--gpus-per-task=1")

    assert status == 2
    assert "--device=gpu matches no device" in log
