#!/usr/bin/env python3
"""Times `clgauge compare` and `clgauge history` against their targets, on files as large as real ones."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMPARE_SECONDS = 1.5
HISTORY_SECONDS, HISTORY_MEGABYTES = 10, 500


def entry(index: int, factor: float) -> dict[str, object]:
    name = f"family{index % 10}/tuned/{'wall' if index % 2 else 'device'}/n:{1024 + index}"
    time_ns = 1e4 * 1.03**index * factor * random.lognormvariate(0, 0.01)
    return {
        **{"name": name, "run_name": name, "run_type": "iteration", "iterations": 500, "time_unit": "ns"},
        **dict.fromkeys(("family_index", "per_family_instance_index", "repetition_index"), index),
        **{"repetitions": 1, "threads": 1, "real_time": time_ns, "cpu_time": time_ns, "cache": "warm"},
        **{"min_ns": 0.9 * time_ns, "median_ns": time_ns, "p99_ns": 2 * time_ns},
        "bytes_per_second": 1e15 / time_ns,
        "description": "What this row measures, in one sentence of about the usual length.",
    }


def write_files(folder: Path, files: int, rows: int, per_driver: int) -> Path:
    """Every tenth row is half as slow again in the later half of the drivers."""
    folder.mkdir()
    for index in range(files):
        entries = [entry(row, 1.5 if row % 10 == 0 and 2 * index >= files else 1) for row in range(rows)]
        context = {
            "clgauge.format": "1",
            "clgauge.rows": [one["name"] for one in entries],
            "opencl.device_name": "GPU",
            "opencl.driver_version": f"1.{index // per_driver}",
        }
        path = folder / str(index // per_driver) / f"{index}.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"context": context, "benchmarks": entries}))
    return folder


def measure(*arguments: str | Path) -> tuple[float, float]:
    """Seconds and peak megabytes of one command, which must find the rows that were slowed."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "clgauge", *arguments], stdout=subprocess.PIPE) as process:
        assert process.stdout and b"family0/" in process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def report(title: str, seconds: float, megabytes: float, met: bool) -> bool:
    print(f"{title:<52} {seconds:5.2f} s {megabytes:4.0f} MB  {'met' if met else 'MISSED'}")
    return met


def main() -> int:
    random.seed(1)
    met = []
    with tempfile.TemporaryDirectory() as scratch:
        for processes in (10, 30):
            runs = write_files(Path(scratch, f"compare{processes}"), 2 * processes, 250, processes)
            timings = [measure("compare", runs / "0", runs / "1") for _ in range(5)]
            seconds, megabytes = map(statistics.median, zip(*timings, strict=True))
            title = f"compare, 250 rows, {processes} processes a side"
            met.append(report(title, seconds, megabytes, seconds <= COMPARE_SECONDS))
        for files, per_driver in ((500, 5), (1000, 5), (1000, 1)):
            folder = write_files(Path(scratch, f"history{files}-{per_driver}"), files, 300, per_driver)
            seconds, megabytes = measure("history", folder)
            within = seconds <= HISTORY_SECONDS * files / 1000 and megabytes <= HISTORY_MEGABYTES
            title = f"history, {files} files of 300 rows, {files // per_driver} drivers"
            met.append(report(title, seconds, megabytes, within))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
