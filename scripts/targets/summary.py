"""Times `bench --summary`, and holds its figures against those of the same rows at their usual budget.

python scripts/targets/summary.py build/bench --device gpu
"""

import subprocess
import tempfile
from pathlib import Path
from statistics import median

import typer
from scorecard import is_gpu, print_heading, print_row, run_bench

from clgauge.present.figures.measures import TIME, rate_of
from clgauge.results.process import Process
from clgauge.results.summary import summarize

PEAK_FAMILIES = ("compute/", "memory/read/", "memory/write/", "memory/copy/", "memory/local/")


def run_as_usual(bench: Path, flags: list[str]) -> Process:
    with tempfile.NamedTemporaryFile() as rows:
        subprocess.run([bench, *flags, "--summary", "--benchmark_list_tests"], stdout=rows, check=True)
        return run_bench(bench, *flags, f"--rows={rows.name}")[0]


def main(bench: Path, device: str = "", rounds: int = 3) -> None:
    """Each process starts with an empty kernel cache, as `bench` always does."""
    flags = [f"--device={device}"] if device else []
    turns = [(*run_bench(bench, *flags, "--summary"), run_as_usual(bench, flags)) for _ in range(rounds)]
    quick, usages, usual = zip(*turns, strict=True)
    on_gpu, usual_rows = is_gpu(quick[0]), summarize(usual)

    print_heading(quick[0], "Row", "Summary", "Usual budget", "Ratio")
    for name, row in summarize(quick).items():
        measure = rate_of(row) or TIME
        if (ours := measure.of(row)) and (theirs := measure.of(usual_rows[name])):
            ratio = ours.typical / theirs.typical
            figures = (measure.describe(value.typical) for value in (ours, theirs))
            target = "within 1%" if on_gpu and name.startswith(PEAK_FAMILIES) else ""
            print_row(name, *figures, f"{ratio:.3f}", target=target, met=abs(ratio - 1) <= 0.01)

    seconds, allowed = [usage.seconds for usage in usages], 3 if on_gpu else 10
    spread = f"{median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f})"
    print_row("wall time", spread, "", "", target=f"{allowed} s", met=median(seconds) <= allowed)


if __name__ == "__main__":
    typer.run(main)
