"""scripts/fleet.sbatch on a real Slurm. Run as root:

tests/slurm/cluster.sh .venv/bin/pytest tests/python/test_fleet.py
"""

import json
import os
import re
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from clgauge.results.reading import read_results
from programs import CLGAUGE, REPOSITORY, STEADY_ROW, execute, faulty

pytestmark = pytest.mark.skipif(
    "CLGAUGE_TEST_CLUSTER" not in os.environ, reason="needs tests/slurm/cluster.sh"
)

ROWS = [f"--benchmark_filter=^{STEADY_ROW}$", "--trials=5", "--benchmark_min_time=0"]


@pytest.fixture(scope="module")
def submit(tmp_path_factory, wrapped_bench):
    """Runs the batch script to its end, with node3 slowed. Returns its exit code, its log and its folder."""

    def run(*options, rounds=3, device="--device=cpu", env=None):
        home = tmp_path_factory.mktemp("job")
        folder, log = home / "shared results", home / "log"
        node = wrapped_bench('[ "$SLURMD_NODENAME" = node3 ] && CLFAULT_MICROSECONDS=3000', device)
        path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        script = [REPOSITORY / "scripts/fleet.sbatch", folder, f"--rounds={rounds}", "--", *ROWS]
        env = faulty("delay", microseconds=2000) | node | path | (env or {})
        job = execute("sbatch", "--parsable", f"--output={log}", *options, *script, env=env, check=True)
        return exit_code(job.stdout.strip()), log.read_text(), folder

    return run


def exit_code(job):
    """`sbatch --wait` would look only every ten seconds."""
    while execute("squeue", "--noheader", f"--job={job}").stdout:
        time.sleep(0.2)
    return int(re.search(r"\bExitCode=(\d+)", execute("scontrol", "show", "job", job).stdout)[1])


@pytest.fixture(scope="module")
def whole_fleet(submit):
    return submit("--nodes=4")


def test_all_nodes_record_into_one_folder_and_the_slowed_one_is_named(whole_fleet):
    status, log, folder = whole_fleet

    hosts = Counter(process.text("host_name") for process in read_results(folder))
    assert hosts == {"node1": 3, "node2": 3, "node3": 3, "node4": 3}
    assert status == 1, log
    assert set(re.findall(r"node\d", log)) == {"node3"}


def test_another_mix_of_hosts_is_no_regression_and_no_pass(submit, whole_fleet):
    *_, before = whole_fleet
    *_, after = submit("--nodelist=node3,node4", "--nodes=2")

    done = execute(*CLGAUGE, "compare", before, after, "--format=json")

    [row] = json.loads(done.stdout)["rows"]
    # As measured: the fault driver's delay does not follow the host, for which the ratio is adjusted.
    assert (done.returncode, row["new_ns"]) == (3, pytest.approx(row["old_ns"], rel=0.01))


@pytest.mark.parametrize("request_", ["--gpus-per-task=1", "--gpus-per-node=2"])
def test_each_task_of_a_node_gets_a_gpu_of_its_own(submit, request_):
    _, log, folder = submit("--nodes=1", "--ntasks-per-node=2", request_, rounds=1)

    assert sorted(process.text("env.CUDA_VISIBLE_DEVICES") for process in read_results(folder)) == [
        "0",
        "1",
    ], log


def test_a_task_with_a_gpu_does_not_pass_on_the_cpu(submit):
    status, log, _ = submit("--nodes=1", "--gpus-per-task=1", device="")

    assert status == 2
    assert "--device=gpu matches no device" in log


def test_a_row_that_fails_on_every_node_fails_the_job(submit):
    status, log, folder = submit("--nodes=2", rounds=1, env={"CLFAULT": "crash"})

    assert (status, len(read_results(folder))) == (1, 2), log
