"""What peers.py and against_clpeak.py share: a measured `bench` process, and targets as Markdown rows."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from clgauge.results.process import Process
from clgauge.results.reading import read_process


@dataclass
class Usage:
    seconds: float
    peak_bytes: int


def run_timed(*command: object) -> Usage:
    start = time.monotonic()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL) as child:
        _, status, resources = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    return Usage(time.monotonic() - start, resources.ru_maxrss * 1024)


def run_bench(bench: Path, *flags: str) -> tuple[Process, Usage]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "result.json"
        usage = run_timed(bench, *flags, f"--benchmark_out={path}")
        return read_process(path), usage


def is_gpu(process: Process) -> bool:
    return process.text("opencl.device_type") == "gpu"


def print_heading(process: Process, *columns: str) -> None:
    print(f"\n{process.text('opencl.device_name')}, driver {process.text('opencl.driver_version')}\n")
    print(f"| {' | '.join(columns)} | Target | Met |\n{'|---' * (len(columns) + 2)}|")


def print_row(*cells: str, target: str = "", met: bool = True) -> None:
    print(f"| {' | '.join(cells)} | {target} | {target and ('yes' if met else '**no**')} |", flush=True)
