"""How often `clgauge ab` sees a driver that is really slowed, and what that costs.

    python scripts/targets/verdicts.py --percent 1 --budget 20 --threshold 0.5 --filter launch/roundtrip/
    python scripts/targets/verdicts.py --percent 3 --budget 600 --trials 1
    python scripts/targets/verdicts.py --percent 0 --trials 40 --budget 20 --filter ^launch/

Both sides load the fault driver beside `bench`, around the same real driver, and the new side delays every
launch. With 0%, each exit 1 is a false alarm.
"""

import json
import math
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from clgauge.options import BenchFlags
from clgauge.record.bench import find_bench
from clgauge.record.drivers import find_driver
from clgauge.record.store import new_run_id
from clgauge.results.names import is_control
from clgauge.units import format_change

# The rows that time nothing but launches and the wait for them. Others bear a part of the delay, or none.
SLOWED_ROWS = re.compile(
    r"(compute|count|memory|ndrange|pi|vector_add)/(?!from_scratch/)"
    r"|launch/(roundtrip|driver_local_size|wait_event|queued_to_start|start_to_end|batch|switch_kernels"
    r"|event_chain|out_of_order|four_queues|soak|svm)/"
)


@dataclass(frozen=True)
class Trial:
    exit_code: int
    seconds: float
    processes: int
    rows: list[dict[str, Any]]  # the slowed ones that were timed

    @property
    def seen(self) -> int:
        return sum(row["verdict"] == "slower" for row in self.rows)

    @property
    def ratio(self) -> float:
        return float(statistics.median(row["ratio"] for row in self.rows))

    @property
    def detectable(self) -> float:
        return float(statistics.median(row["detectable"] or math.inf for row in self.rows))


def main(
    flags: BenchFlags = None,
    driver: Annotated[
        str, typer.Option(help="The real driver: its library, .icd file or prefix.")
    ] = "/etc/OpenCL/vendors/pocl.icd",
    percent: Annotated[float, typer.Option(help="The slow-down.")] = 2,
    budget: Annotated[float, typer.Option(help="Seconds for each trial.")] = 30,
    threshold: Annotated[float, typer.Option(help="As for ab.")] = 0.5,
    trials: int = 10,
    filter: Annotated[str, typer.Option(help="The rows, as --benchmark_filter. Default: all.")] = "",
    out: Annotated[Path | None, typer.Option(help="Keep each trial's files and verdicts here.")] = None,
) -> None:
    real = find_driver(driver)
    if real is None or len(real.libraries) != 1:
        raise typer.BadParameter("the fault driver wraps one library", param_hint="--driver")
    wrapper = str(find_bench().with_name("libfault_driver.so"))
    arguments = [wrapper, wrapper, f"--budget={budget}", f"--threshold={threshold}"]
    for side, delay in (("old", 0), ("new", percent)):
        settings = [f"CLFAULT_REAL={real.libraries[0]}", "CLFAULT=delay", f"CLFAULT_PERCENT={delay:.3f}"]
        arguments += [f"--{side}-env={setting}" for setting in settings]
    arguments += ["--", *([f"--benchmark_filter={filter}"] if filter else []), *(flags or [])]

    done = []
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(1, trials + 1):
            done.append(run_trial(arguments, (out or Path(scratch)) / new_run_id()))
            print(f"trial {number}: {describe(done[-1:])}", flush=True)
    print(f"slowed by {percent:g}%, {trials} trials: {describe(done)}")


def run_trial(arguments: list[str], folder: Path) -> Trial:
    command = [sys.executable, "-m", "clgauge", "ab", "--format=json", f"--out={folder}", *arguments]
    began = time.monotonic()
    ab = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    seconds = time.monotonic() - began
    if not ab.stdout:
        sys.exit(ab.stderr)
    (folder / "verdicts.txt").write_text(ab.stdout, encoding="utf-8")  # not .json, which would be a result
    rows = [
        row
        for row in json.loads(ab.stdout)["rows"]
        if row["ratio"] and SLOWED_ROWS.match(row["name"]) and not is_control(row["name"])
    ]
    if not rows:
        sys.exit(f"no row that the fault driver slows was timed\n{ab.stderr}")
    return Trial(ab.returncode, seconds, len(list(folder.glob("*/*.json"))), rows)


def describe(trials: list[Trial]) -> str:
    """Counts are sums over the trials, and all else is of the median trial."""
    seen, rows = sum(trial.seen for trial in trials), sum(len(trial.rows) for trial in trials)
    exits = sorted(Counter(trial.exit_code for trial in trials).items())
    seconds = [trial.seconds for trial in trials]
    return "; ".join(
        [
            f"seen in {seen} of {rows} slowed rows ({seen / rows:.0%})",
            ", ".join(f"exit {code} in {count}" for code, count in exits),
            f"{statistics.median(seconds):.1f} s, at most {max(seconds):.1f} s",
            f"{statistics.median(trial.processes for trial in trials):g} processes",
            f"the median row measured {format_change(statistics.median(trial.ratio for trial in trials))}",
            f"detectable {format_change(statistics.median(trial.detectable for trial in trials))}",
        ]
    )


if __name__ == "__main__":
    typer.run(main)
