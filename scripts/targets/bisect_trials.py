"""How often `clgauge bisect` names the commit that slowed a driver, when other commits are broken.

    python scripts/targets/bisect_trials.py

Each trial has a new history. From a random commit on, the driver delays every launch. Random others do not
build or load, but never that commit or its parent, since no method could then tell it from its neighbour.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer
from throwaway_driver import BUILD, add_commits, broken_builds, installing

from clgauge.record.bench import find_bench


def main(
    library: Annotated[str, typer.Option(help="The real driver's library.")] = "libpocl.so.2",
    percent: Annotated[float, typer.Option(help="The slow-down.")] = 5,
    row: Annotated[str, typer.Option(help="As --benchmark_filter.")] = "^launch/roundtrip/wall",
    commits: int = 64,
    broken: int = 8,
    budget: Annotated[float, typer.Option(help="The most seconds for one step.")] = 60,
    trials: int = 10,
    seed: int = 1,
) -> None:
    faults = {"CLFAULT": "delay", "CLFAULT_PERCENT_slow": str(percent), "CLFAULT_unloadable": "crash_on_load"}
    os.environ |= {"CLFAULT_REAL": library, **faults}
    fault_driver = find_bench().with_name("libfault_driver.so")
    breakages = list(broken_builds(fault_driver, library).values())
    outcomes, seconds = Counter[str](), []
    for trial in range(seed, seed + trials):
        rng = random.Random(trial)
        culprit = rng.randrange(1, commits)
        builds = [installing(fault_driver, "slow" if at >= culprit else "fine") for at in range(commits)]
        others = [at for at in range(1, commits - 1) if at not in (culprit - 1, culprit)]
        for at in rng.sample(others, broken):
            builds[at] = rng.choice(breakages)

        began = time.monotonic()
        history, found = run_bisect(builds, f"--budget={budget}", "--", f"--benchmark_filter={row}")
        seconds.append(time.monotonic() - began)
        outcome = {history[culprit]: "right", None: "none named"}.get(found["first_bad"], "WRONG")
        outcomes[outcome] += 1
        answers = listed(Counter(step["answer"] for step in found["steps"] if step["purpose"] == "search"))
        print(f"seed {trial}, culprit {culprit}: {outcome} in {seconds[-1]:.0f} s; {answers}", flush=True)
        if outcome != "right":
            print(json.dumps(found, indent=1), file=sys.stderr)
    print(f"{listed(outcomes)}; {statistics.median(seconds):.0f} s a trial, at most {max(seconds):.0f} s")
    print("Target: right in 9 of 10, and never wrong")
    raise typer.Exit(bool(outcomes["WRONG"]) or outcomes["right"] < 0.9 * trials)


def run_bisect(builds: list[str], *options: str) -> tuple[list[str], dict[str, Any]]:
    """The commits, and what `bisect` said."""
    with tempfile.TemporaryDirectory() as scratch:
        history = add_commits(Path(scratch, "driver"), builds)
        ends = f"--good={history[0]}", f"--bad={history[-1]}"
        arguments = [f"--repo={scratch}/driver", *ends, f"--build={BUILD}", f"--cache={scratch}/cache"]
        command = [sys.executable, "-m", "clgauge", "bisect", "--format=json", *arguments, *options]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    return history, json.loads(done.stdout or sys.exit(done.stderr))


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{number} {name}" for name, number in counts.most_common())


if __name__ == "__main__":
    typer.run(main)
