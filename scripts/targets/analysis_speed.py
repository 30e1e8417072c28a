"""Times `clgauge compare` and `clgauge history` against their targets, on files as large as real ones."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROWS = 300
COMPARE_SECONDS = 1.5
HISTORY_SECONDS, HISTORY_MEGABYTES = 10, 500
CANARIES = ["chain", "width", "library", "memory"]
# How much the host slowed a turn, and what its canaries took.
TURNS = [(1.005**step, [3000 + step, 6000 + 2 * step, round(3500 * 1.01**step), 5000]) for step in range(40)]


def entry(index: int, factor: float) -> dict[str, object]:
    name = f"family{index % 10}/tuned/{'wall' if index % 2 else 'device'}/n:{1024 + index}"
    time_ns = 1e4 * 1.03**index * factor * random.lognormvariate(0, 0.01)
    return {
        **{"name": name, "run_name": name, "run_type": "iteration", "iterations": 500, "time_unit": "ns"},
        **dict.fromkeys(("family_index", "per_family_instance_index", "repetition_index"), index),
        **{"repetitions": 1, "threads": 1, "real_time": time_ns, "cpu_time": time_ns, "cache": "warm"},
        **{"min_ns": 0.9 * time_ns, "median_ns": time_ns, "p99_ns": 2 * time_ns},
        **{"mean_ns": 1.1 * time_ns, "host_memory_bytes": 0},
        "turns": [[round(time_ns * host, 1), *canaries] for host, canaries in random.sample(TURNS, 16)],
        "bytes_per_second": 1e15 / time_ns,
        "description": "What this row measures, in one sentence of about the usual length.",
    }


def write_files(folder: Path, files: int, per_driver: int) -> Path:
    """Every tenth row is half as slow again in the later half of the drivers."""
    folder.mkdir()
    for index in range(files):
        entries = [entry(row, 1.5 if row % 10 == 0 and 2 * index >= files else 1) for row in range(ROWS)]
        context = {
            "clgauge.format": "1",
            "clgauge.canaries": CANARIES,
            "clgauge.rows": [one["name"] for one in entries],
            "opencl.device_name": "GPU",
            "opencl.driver_version": f"1.{index // per_driver}",
        }
        path = folder / str(index // per_driver) / f"{index}.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"context": context, "benchmarks": entries}))
    return folder


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


def measure(*arguments: str | Path) -> Cost:
    """Of one command from start-up to exit. It must find the rows that were slowed."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "clgauge", *arguments], stdout=subprocess.PIPE) as process:
        assert process.stdout and b"30 slower" in process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def report(title: str, cost: Cost, met: bool) -> bool:
    figures = "{:5.2f} s ({:.2f} s of processor time) {:4.0f} MB".format(*cost)
    print(f"{title:<36} {figures}  {'met' if met else 'MISSED'}")
    return met


def main() -> int:
    random.seed(1)
    print(f"Each file has {ROWS} rows.")
    with tempfile.TemporaryDirectory() as scratch:
        runs = write_files(Path(scratch, "compare"), 60, 30)  # more than any default run holds
        cost = sorted(measure("compare", runs / "0", runs / "1") for _ in range(5))[2]
        met = [report("compare, 30 files a side", cost, cost.seconds <= COMPARE_SECONDS)]
        for per_driver in (5, 1):
            small, full = (
                measure("history", write_files(Path(scratch, f"{files}-{per_driver}"), files, per_driver))
                for files in (250, 1000)
            )
            within = full.seconds <= HISTORY_SECONDS and full.megabytes <= HISTORY_MEGABYTES
            linear = all(large <= 4 * quarter for large, quarter in zip(full, small, strict=True))
            met.append(report(f"history, 1,000 files, {per_driver} a driver", full, within))
            met.append(report("  250 files, at least a quarter", small, linear))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
