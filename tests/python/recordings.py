"""What the tests of `run` and `ab` share."""

import subprocess
import time
from contextlib import contextmanager

from clgauge.results.reading import read_results
from programs import CLGAUGE, environment

ROUNDTRIP = "launch/roundtrip/wall"
COUNT = "count/tuned/wall/n:1000"
CONTROL = "count/host/wall/n:1000"
BRIEF = ["--sizes=1000", "--trials=3", "--benchmark_min_time=0"]
HOST_ROWS = ["--benchmark_filter=/host/", *BRIEF]  # need no compiler, so they are quick
THREE_ROWS = [f"--benchmark_filter=^{ROUNDTRIP}|^count/(tuned|host)/wall", *BRIEF]
OK = ("ok", "")


def statuses(folder):
    """Each row's status in every process that holds it."""
    found = {}
    for process in read_results(folder):
        for row in process.rows.values():
            found.setdefault(row.name, []).append((row.status, row.message))
    return found


@contextmanager
def in_background(*arguments, env, **options):
    """`clgauge` as the leader of a process group, as a shell would start it."""
    options = {"stderr": subprocess.DEVNULL, **options}
    with subprocess.Popen(
        [*CLGAUGE, *arguments], env=environment(env), start_new_session=True, **options
    ) as process:
        try:
            yield process
        except BaseException:
            process.kill()
            raise


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.02)
    raise TimeoutError
