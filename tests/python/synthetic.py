"""Result files with a known truth."""

import json
import math
import random
from collections.abc import Mapping
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

START = datetime(2026, 3, 1, tzinfo=timezone.utc)
FLEET_ROW = "memory/copy/device/n:1048576"
_TIMES = ("real_time", "cpu_time", "median_ns", "mean_ns", "p99_ns")
GPU = {
    "clgauge.format": "1",
    "host_name": "node1",
    "opencl.platform_name": "Acme OpenCL",
    "opencl.device_name": "Acme G1",
    "opencl.device_id": "GPU-0001",
    "opencl.device_type": "gpu",
    "opencl.driver_version": "1.0",
}


def entry(name: str, time_ns: float, **fields: Any) -> dict[str, Any]:
    return {
        "name": name,
        "run_name": name,
        "run_type": "iteration",
        "iterations": 100,
        "real_time": time_ns,
        "cpu_time": time_ns,
        "time_unit": "ns",
        **fields,
    }


def failed(name: str, message: str = "wrong answer") -> dict[str, Any]:
    return entry(name, 0, error_occurred=True, error_message=message)


def skipped(name: str, message: str = "no fp64") -> dict[str, Any]:
    return entry(name, 0, skipped=True, skip_message=message)


def write_file(path: Path, entries: list[dict[str, Any]], context: Mapping[str, Any] = GPU) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"context": dict(context), "benchmarks": entries}), encoding="utf-8")
    return path


def write_run(
    folder: Path,
    rows: Mapping[str, float | dict[str, Any]],
    *,
    processes: int = 5,
    noise: float = 0.01,
    version: str = "1.0",
    day: float = 0,
    context: Mapping[str, Any] | None = None,
) -> Path:
    """A run of one file a process. A row is its time in ns, or a whole entry; times get log-normal noise.

    The noise depends on the folder's name alone, so a test sees the same files every time.
    """
    generator = random.Random(folder.name)
    for index in range(processes):
        entries = []
        for name, row in rows.items():
            exact = row if isinstance(row, dict) else entry(name, row)
            factor = math.exp(generator.gauss(0, noise))
            times = {key: exact[key] * factor for key in _TIMES if key in exact}
            entries.append(exact | times)
        own = {
            "date": (START + timedelta(days=day, seconds=10 * index)).isoformat(),
            "opencl.driver_version": version,
            "clgauge.run": folder.name,
        }
        write_file(folder / f"{index:03}.json", entries, {**GPU, **own, **(context or {})})
    return folder


def write_fleet(folder, rows, extra=None, name=FLEET_ROW, **options):
    """A run of one row on each host. `extra` holds some hosts' own context."""
    for host, row in rows.items():
        context = {"host_name": host, "opencl.device_id": f"GPU-{host}", **(extra or {}).get(host, {})}
        write_run(folder / f"{folder.name}-{host}", {name: row}, context=context, **options)
    return folder
