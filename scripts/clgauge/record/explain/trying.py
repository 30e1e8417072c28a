"""Building the reproducer as its reader will, and seeing what it shows on both drivers."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from clgauge.model.comparison import Comparison
from clgauge.model.verdicts import RowComparison
from clgauge.record.explain.alternation import alternate
from clgauge.record.explain.sides import Side
from clgauge.record.program import run_logged
from clgauge.results.process import Row

_TIME = re.compile(r"^(.+): ([\d.]+) us\b", re.MULTILINE)
_WHOLE = "the reproducer"  # the row that fails if it does


@dataclass(frozen=True)
class Attempt:
    problem: str = ""  # why it could not be tried
    outputs: dict[str, str] = field(default_factory=dict)  # by side, of the last run
    endings: dict[str, str] = field(default_factory=dict)  # likewise; empty where it exited with 0
    timings: list[RowComparison] = field(default_factory=list)  # in the program's order


def try_reproducer(folder: Path, sides: Sequence[Side], wanted: str, seconds: float) -> Attempt:
    """Until one of its timings has the verdict that is `wanted`, if that is `slower` or `faster`."""
    program, bench = sides[0].new_path(), sides[0].bench
    if not shutil.which("cc"):
        return Attempt("this machine has no cc")
    build = ["cc", "repro.c", "-lOpenCL", "-o", str(program)]
    if ending := run_logged(build, folder, os.environ, sides[0].new_path(), bench.timeout):
        return Attempt(f"cc {ending}; it needs OpenCL's headers and libOpenCL.so")
    attempt = Attempt()

    def run(side: Side) -> list[Row]:
        log, environment = side.new_path(), {**os.environ, **side.environment()}
        attempt.endings[side.name] = ending = run_logged(
            [str(program)], folder, environment, log, bench.timeout
        )
        attempt.outputs[side.name] = output = log.read_text(encoding="utf-8", errors="replace")
        timed = [Row(title, "ok", max(float(us) * 1e3, 1)) for title, us in _TIME.findall(output)]
        return [*timed, Row(_WHOLE, "failed", message=ending) if ending else Row(_WHOLE, "ok", 1)]

    def is_settled(found: Comparison) -> bool:
        return wanted not in ("slower", "faster") or any(row.verdict == wanted for row in found.rows)

    rows = {row.name: row for row in alternate(sides, run, is_settled, seconds).rows}
    titles = (title for output in attempt.outputs.values() for title, _ in _TIME.findall(output))
    attempt.timings.extend(rows[title] for title in dict.fromkeys(titles))
    return attempt
