"""Runs clpeak 2.1 with its default settings and then its counterparts in `bench`, and prints their medians.

python scripts/targets/against_clpeak.py build/bench PATH/TO/clpeak --platform 1
"""

import json
import re
import subprocess
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import typer
from scorecard import is_gpu, print_heading, print_row, run_bench, run_timed

from clgauge.results.process import Process

LARGE = "/wall/n:33554432"

# By clpeak's test, of which its best figure counts, or by one metric of a test.
RATES = {
    "half_precision_compute": "compute/fp16/",
    "single_precision_compute": "compute/fp32/",
    "double_precision_compute": "compute/fp64/",
    "mixed_precision_compute": "compute/mixed/",
    "integer_compute_char": "compute/int8/",
    "integer_compute_short": "compute/int16/",
    "integer_compute_fast": "compute/int24/",
    "integer_compute": "compute/int32/",
    "integer_compute_int8_dp": "compute/int_dot/",
    "global_memory_bandwidth": "memory/read/",
    "local_memory_bandwidth": "memory/local/",
    "image_memory_bandwidth": "memory/image/",
    "transfer_bandwidth": f"transfer/(write_pinned|(write|read)_(pageable|pageable_async)){LARGE}|.*_mapped/",
    "enqueuewritebuffer": f"transfer/write_pageable{LARGE}",
    "enqueuereadbuffer": f"transfer/read_pageable{LARGE}",
    "enqueuewritebuffer_nonblocking": f"transfer/write_pageable_async{LARGE}",
    "enqueuereadbuffer_nonblocking": f"transfer/read_pageable_async{LARGE}",
    "enqueuemapbuffer": f"transfer/map{LARGE}",
    "enqueueunmap": f"transfer/unmap{LARGE}",
    "memcpy_from_mapped_ptr": "transfer/read_mapped/",
    "memcpy_to_mapped_ptr": "transfer/write_mapped/",
}
LATENCIES = {"dispatch": "launch/queued_to_start/", "roundtrip": "launch/roundtrip/"}
COUNTERPARTS = RATES | LATENCIES


def run_clpeak(clpeak: Path, platform: int) -> tuple[list[dict[str, Any]], float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clpeak.json"
        usage = run_timed(clpeak, "--cl-platform", platform, "--json-file", path)
        return json.loads(path.read_text())["entries"], usage.seconds


def run_counterparts(bench: Path, flags: list[str]) -> tuple[Process, float]:
    """By --rows, so that bench measures no peak beside them."""
    with tempfile.NamedTemporaryFile() as rows:
        wanted = f"--benchmark_filter={'|'.join(COUNTERPARTS.values())}"
        subprocess.run([bench, *flags, wanted, "--benchmark_list_tests"], stdout=rows, check=True)
        process, usage = run_bench(bench, *flags, f"--rows={rows.name}")
    return process, usage.seconds


def their_figure(entries: list[dict[str, Any]], test: str) -> float:
    return float(
        max(entry.get("value") or 0 for entry in entries if test in (entry["test"], entry["metric"]))
    )


def our_figure(process: Process, test: str) -> float:
    rows = [row.fields or {} for name, row in process.rows.items() if re.match(COUNTERPARTS[test], name)]
    if test in LATENCIES:
        return float(rows[0]["median_ns"]) / 1e3
    return float(max(row.get("items_per_second", row.get("bytes_per_second", 0)) for row in rows)) / 1e9


def main(bench: Path, clpeak: Path, platform: int = 0, device: str = "", rounds: int = 1) -> None:
    """PLATFORM is clpeak's index of the platform, and DEVICE is bench's name for the same device."""
    flags = [f"--device={device}"] if device else []
    turns = [(*run_clpeak(clpeak, platform), *run_counterparts(bench, flags)) for _ in range(rounds)]
    listings, their_seconds, processes, our_seconds = zip(*turns, strict=True)
    process = processes[0]
    if listings[0][0]["device"] != process.text("opencl.device_name"):
        raise SystemExit(f"clpeak measured another device: {listings[0][0]['device']}")

    needed = 0.99 if is_gpu(process) else 0.95
    print_heading(process, "clpeak's test", "clgauge", "clpeak", "Ratio")
    for test in COUNTERPARTS:
        theirs = median(their_figure(entries, test) for entries in listings)
        ours = median(our_figure(each, test) for each in processes)
        unit = "µs" if test in LATENCIES else "Gop/s" if "compute" in test else "GB/s"
        figures = [f"{value:,.1f} {unit}" if value else "none" for value in (ours, theirs)]
        if not theirs:
            print_row(test, *figures, "")
            continue
        ratio = theirs / ours if test in LATENCIES else ours / theirs
        print_row(test, *figures, f"{ratio:.3f}", target=str(needed), met=ratio >= needed)
    speed_up = median(their_seconds) / median(our_seconds)
    times = [f"{median(seconds):.1f} s" for seconds in (our_seconds, their_seconds)]
    print_row("wall time", *times, f"{speed_up:.1f}", target="4", met=speed_up >= 4)


if __name__ == "__main__":
    typer.run(main)
