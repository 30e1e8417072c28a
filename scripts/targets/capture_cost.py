"""How long capturing takes against the program alone, and whether the capture replays.

    python scripts/targets/capture_cost.py -- COMMAND...

The program first runs once under the capture, untimed, so that the driver's cache is warm on both sides.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import typer
from scorecard import print_row, run_bench

from clgauge.record.bench import find_bench
from clgauge.record.program import run_program


def main(command: list[str], pairs: int = 3, replay: bool = False) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)

        def seconds(words: list[str]) -> float:
            began = time.monotonic()
            if ending := run_program(words, os.environ, scratch, None, quiet=True).ending:
                raise SystemExit(f"{words[0]} {ending}")
            return time.monotonic() - began

        def capturing(folder: object) -> list[str]:
            return [sys.executable, "-m", "clgauge", "capture", "-o", f"{scratch}/{folder}", "--", *command]

        seconds(capturing("first"))
        times = [(seconds(command), seconds(capturing(pair))) for pair in range(pairs)]
        alone, captured = map(statistics.median, zip(*times, strict=True))
        cells = (
            f"{alone:.2f} s alone",
            f"{captured:.2f} s captured, writing included",
            f"{captured / alone:.1f}x",
        )
        print_row(Path(command[0]).name, *cells, target="3x", met=captured <= 3 * alone)
        if replay:  # `run_bench` stops if a row fails.
            rows = run_bench(find_bench(), f"--kernel={scratch}/first", "--benchmark_dry_run")[
                0
            ].rows.values()
            print(f"{sum(row.ok for row in rows)} of {len(rows)} saved kernels replay and pass")


if __name__ == "__main__":
    typer.run(main)
