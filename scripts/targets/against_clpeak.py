"""Runs clpeak 2.1 with its default settings and then its counterparts in `bench`, and prints both.

python scripts/targets/against_clpeak.py build/bench PATH/TO/clpeak --platform 1
"""

import json
import re
import tempfile
from pathlib import Path

import typer
from scorecard import is_gpu, print_heading, print_row, run_bench, run_timed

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
    "transfer_bandwidth": f"transfer/(write|read)_pinned{LARGE}",
    "enqueuewritebuffer": f"transfer/write_pageable{LARGE}",
    "enqueuereadbuffer": f"transfer/read_pageable{LARGE}",
    "enqueuewritebuffer_nonblocking": f"transfer/write_pageable_async{LARGE}",
    "enqueuereadbuffer_nonblocking": f"transfer/read_pageable_async{LARGE}",
    "enqueuemapbuffer": f"transfer/map{LARGE}",
    "enqueueunmap": f"transfer/unmap{LARGE}",
    "memcpy_from_mapped_ptr": f"transfer/read_mapped{LARGE}",
    "memcpy_to_mapped_ptr": f"transfer/write_mapped{LARGE}",
}
LATENCIES = {"dispatch": "launch/queued_to_start/", "roundtrip": "launch/roundtrip/"}


def main(bench: Path, clpeak: Path, platform: int = 0, device: str = "") -> None:
    """PLATFORM is clpeak's index of the platform, and DEVICE is bench's name for the same device."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clpeak.json"
        their_usage = run_timed(clpeak, "--cl-platform", platform, "--json-file", path)
        entries = json.loads(path.read_text())["entries"]
    counterparts = RATES | LATENCIES
    flags = [f"--device={device}"] if device else []
    process, our_usage = run_bench(bench, *flags, f"--benchmark_filter={'|'.join(counterparts.values())}")
    if entries[0]["device"] != process.text("opencl.device_name"):
        raise SystemExit(f"clpeak measured another device: {entries[0]['device']}")

    needed = 0.99 if is_gpu(process) else 0.95
    print_heading(process, "clpeak's test", "clgauge", "clpeak", "Ratio")
    for test, pattern in counterparts.items():
        theirs = max(e.get("value") or 0 for e in entries if test in (e["test"], e["metric"]))
        rows = [row.fields or {} for name, row in process.rows.items() if re.match(pattern, name)]
        if test in LATENCIES:
            ours, unit = rows[0]["median_ns"] / 1e3, "µs"
        else:
            ours = max(row.get("items_per_second", row.get("bytes_per_second", 0)) for row in rows) / 1e9
            unit = "Gop/s" if "compute" in test else "GB/s"
        figures = [f"{value:,.1f} {unit}" if value else "none" for value in (ours, theirs)]
        if not theirs:
            print_row(test, *figures, "")
            continue
        ratio = theirs / ours if test in LATENCIES else ours / theirs
        print_row(test, *figures, f"{ratio:.3f}", target=str(needed), met=ratio >= needed)
    speed_up = their_usage.seconds / our_usage.seconds
    times = [f"{usage.seconds:.1f} s" for usage in (our_usage, their_usage)]
    print_row("wall time", *times, f"{speed_up:.1f}", target="4", met=speed_up >= 4)


if __name__ == "__main__":
    typer.run(main)
