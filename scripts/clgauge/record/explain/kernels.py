"""The kernels behind a row: captured on one driver, and checked and compiled on both."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from clgauge.errors import InputError
from clgauge.record.capture import capture
from clgauge.record.explain.sides import Side
from clgauge.record.program import run_program
from clgauge.results.process import Row
from clgauge.results.reading import read_process


class Compiled(NamedTuple):
    footprint: Mapping[str, int]  # empty if the driver could not say
    binary: Path | None


@dataclass(frozen=True)
class Kernel:
    label: str
    name: str
    workload: Path
    # By side:
    failures: dict[str, str] = field(default_factory=dict)  # empty where its output was right
    compiled: dict[str, Compiled] = field(default_factory=dict)

    @property
    def is_binary(self) -> bool:
        return str(json.loads(self.workload.read_bytes())["kernel"]).endswith(".bin")

    def failure_on(self, side: Side) -> str:
        if side.name not in self.failures:
            self.failures[side.name] = _replay(self.workload, side).message
        return self.failures[side.name]

    def compile_on(self, side: Side) -> None:
        """A driver may compile the whole program for a binary, so a failure here need not be the kernel's."""
        binary = side.new_path()
        row = _replay(self.workload, side, f"--save_binary={binary}")
        self.compiled[side.name] = Compiled(row.footprint or {}, binary if binary.exists() else None)
        if row.ok:
            self.failures.setdefault(side.name, "")


def capture_kernels(
    row: str, side: Side, names: Sequence[str], *, only_trials: bool
) -> tuple[list[Kernel], list[str]]:
    """Those with these names, or else all, the dearest first; and sentences on what is missing."""
    command, environment = side.running(row, "--benchmark_dry_run"), side.environment(only_trials=only_trials)
    try:
        captured = capture(command, side.new_path(), environment=environment, only=names, quiet=True)
    except InputError as error:
        return [], [f"No kernel was captured: {error}."]
    if captured.status is None:
        raise KeyboardInterrupt
    return (
        [Kernel(kernel.label, kernel.name, kernel.path) for kernel in captured.kernels],
        [f"The kernel {kernel.name} cannot be replayed: {kernel.reason}." for kernel in captured.left_out],
    )


def _replay(workload: Path, side: Side, *flags: str) -> Row:
    result, bench = side.new_path(), side.bench
    command = side.bench_with(
        *(f"--kernel={workload}", side.device_flag(), "--benchmark_filter=/execution/device$", *flags),
        *(f"--benchmark_out={result}", "--benchmark_out_format=json", "--benchmark_min_time=0"),
    )
    run = run_program(command, {**os.environ, **side.environment()}, bench.scratch, bench.timeout, quiet=True)
    rows = read_process(result).rows.values() if result.exists() and run.status in (0, 1) else ()
    return next(iter(rows), Row("", "failed", message=f"bench {run.ending}"))
