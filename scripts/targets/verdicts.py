"""How often verdicts are false, and how small a slow-down they see.

    python scripts/targets/verdicts.py record DIR --seconds 240 --slowed
    python scripts/targets/verdicts.py ab DIR --trials 10 --budget 120 --percent 25 -- --benchmark_filter=^launch/
    python scripts/targets/verdicts.py evaluate DIR [DIR_AFTER_A_RESTART ...]

`record` and `ab` only measure, and `evaluate` only reads, so one recording can be judged again and again.
Slow-downs come from the fault driver beside `bench`, through which the unslowed side then passes too.
"""

import dataclasses
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from scipy.stats import binomtest

from clgauge.analysis.comparison import Comparison, compare
from clgauge.analysis.summary import summarize
from clgauge.names import is_control
from clgauge.recording.bench import Bench, find_bench
from clgauge.recording.drivers import find_driver
from clgauge.recording.options import DEFAULT_TIMEOUT, BenchFlags
from clgauge.recording.rounds import EXTRA_ROUNDS, FULL_ROUNDS, noisy_rows, shuffled
from clgauge.recording.store import Store, new_run_id
from clgauge.recording.workspace import open_workspace
from clgauge.results import Process, read_results
from clgauge.units import format_change, format_time

SUBSET = ["--benchmark_filter=SUBSET"]
TARGET_PERCENT = "3,empty=5"  # `empty` is the kernel of the launch rows
RUN_LENGTHS = {"run --rounds 5": FULL_ROUNDS, "default run": FULL_ROUNDS + EXTRA_ROUNDS}

app = typer.Typer(add_completion=False, no_args_is_help=True, help=__doc__)


@contextmanager
def wrapped_drivers(flags: Sequence[str], percent: str) -> Iterator[tuple[Path, Path]]:
    """Two copies of the fault driver around the driver that `bench` picks. The second is slower."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bench = Bench(flags, {}, DEFAULT_TIMEOUT, folder)
        start = bench.measure(bench.list_rows()[:1], lambda _: None).start
        assert start
        os.environ.update(
            CLFAULT_REAL=start["driver_library"], CLFAULT="delay", CLFAULT_PERCENT_slowed=percent
        )
        copies = folder / "plain.so", folder / "slowed.so"
        for copy in copies:
            shutil.copy(find_bench().with_name("libfault_driver.so"), copy)
        yield copies


@app.command()
def record(
    folder: Path,
    flags: BenchFlags = None,
    seconds: float = 240,
    slowed: Annotated[bool, typer.Option(help="Slow every second process down.")] = False,
    percent: str = TARGET_PERCENT,
) -> None:
    """One long sequence of processes, into FOLDER/plain and FOLDER/slowed."""
    deadline, flags = time.monotonic() + seconds, flags or SUBSET
    folder.mkdir(parents=True)
    with wrapped_drivers(flags, percent) as copies, open_workspace(flags, DEFAULT_TIMEOUT) as workspace:
        drivers = {copy.stem: find_driver(copy) for copy in copies} if slowed else {"plain": None}
        recorders = [
            workspace.recorder(Store(new_run_id(), folder / name), driver, {})
            for name, driver in drivers.items()
        ]
        while time.monotonic() < deadline:
            for recorder in recorders:
                recorder.record_round(shuffled(recorder.rows), f"{deadline - time.monotonic():.0f} s left")


@app.command()
def ab(
    folder: Path,
    flags: BenchFlags = None,
    trials: int = 10,
    budget: float = 120,
    percent: Annotated[str, typer.Option(help="The slow-down; 0 for one driver on both sides.")] = "0",
) -> None:
    """Repeats `clgauge ab`, into FOLDER/ab-PERCENT/TRIAL."""
    flags = flags or SUBSET
    with wrapped_drivers(flags, percent) as copies:
        drivers = [os.environ["CLFAULT_REAL"]] * 2 if percent == "0" else list(map(str, copies))
        for _ in range(trials):
            out = folder / f"ab-{percent}" / new_run_id()
            command = [sys.executable, "-m", "clgauge", "ab", *drivers, f"--budget={budget}", f"--out={out}"]
            done = subprocess.run([*command, "--", *flags], capture_output=True, text=True)
            if done.returncode not in (0, 1, 3):
                sys.exit(done.stderr)
            print(f"{out}: exit {done.returncode}", flush=True)


@app.command()
def evaluate(folders: list[Path]) -> None:
    """The rates for each recording, and for each two against each other."""
    sequences = {}
    for folder in folders:
        if (folder / "plain").exists():
            sequences[folder] = read_results(folder / "plain")
            print(f"\n{folder}: {len(sequences[folder])} unslowed processes")
            evaluate_unchanged(sequences[folder])
        if (folder / "slowed").exists():
            evaluate_slowed(sequences[folder], read_results(folder / "slowed"))
        for trials in sorted(folder.glob("ab-*")):
            evaluate_ab(trials)
    for first, second in itertools.combinations(sequences, 2):
        boots = {sequences[folder][0].text("os.boot_id") for folder in (first, second)}
        print(f"\n{first} against {second}, both ways: {'one boot' if len(boots) == 1 else 'one restart'}")
        evaluate_across(sequences[first], sequences[second])


def as_run(processes: Sequence[Process]) -> list[Process]:
    """What `clgauge run` would have kept of these: all of the first five, then the noisy rows."""
    noisy, own_id = noisy_rows(processes[:FULL_ROUNDS]), {"clgauge.run": str(processes[0].path)}
    return [
        dataclasses.replace(
            process,
            context={**process.context, **own_id},
            rows={name: row for name, row in process.rows.items() if index < FULL_ROUNDS or name in noisy},
        )
        for index, process in enumerate(processes)
    ]


def one_after_the_other(old: Sequence[Process], new: Sequence[Process], length: int) -> list[Comparison]:
    """From each starting point, a run of `old` against the run of `new` that follows it in time."""
    starts = range(min(len(old), len(new)) - 2 * length + 1)
    return [compare(as_run(old[at:][:length]), as_run(new[at + length :][:length])) for at in starts]


def evaluate_unchanged(processes: Sequence[Process]) -> None:
    for title, length in RUN_LENGTHS.items():
        comparisons = one_after_the_other(processes, processes, length)
        print(f"  {title}: {exit_rates(comparisons)}")
        print(f"    without overlap: {exit_rates(comparisons[:: 2 * length], with_bounds=True)}")


def evaluate_slowed(plain: Sequence[Process], slowed: Sequence[Process]) -> None:
    draws = {title: one_after_the_other(plain, slowed, length) for title, length in RUN_LENGTHS.items()}
    for title, length in RUN_LENGTHS.items():
        apart = len(draws[title][:: 2 * length])
        print(f"  {title} against a slowed one: {len(draws[title])} comparisons, {apart} without overlap")
    print_detection(plain, slowed, draws)


def evaluate_across(first: Sequence[Process], second: Sequence[Process]) -> None:
    for title, length in RUN_LENGTHS.items():
        runs = [
            [as_run(side[at:][:length]) for at in range(0, len(side) - length + 1, length)]
            for side in (first, second)
        ]
        pairs = [*itertools.product(*runs), *itertools.product(*reversed(runs))]
        print(f"  {title}: {exit_rates([compare(old, new) for old, new in pairs])}")


def evaluate_ab(folder: Path) -> None:
    trials = [
        (read_results(trial / "old"), read_results(trial / "new")) for trial in sorted(folder.iterdir())
    ]
    comparisons = [compare(old, new) for old, new in trials]
    unchanged = folder.name == "ab-0"
    rounds = sorted(len(old) for old, _ in trials)
    print(f"\n{folder}, {rounds[0]} to {rounds[-1]} rounds: {exit_rates(comparisons, with_bounds=unchanged)}")
    if not unchanged:
        old, new = (list(itertools.chain(*side)) for side in zip(*trials, strict=True))
        print_detection(old, new, {"ab": comparisons})


def exit_rates(comparisons: Sequence[Comparison], *, with_bounds: bool = False) -> str:
    """Bounds hold only for comparisons that share no process."""
    total = len(comparisons)
    if not total:
        return "too few processes"
    parts = []
    for code in (1, 3):
        hits = sum(comparison.exit_code == code for comparison in comparisons)
        bound = binomtest(hits, total, alternative="less").proportion_ci(0.95).high
        remark = f", under {bound:.0%} at 95% confidence" if with_bounds else ""
        parts.append(f"exit {code} in {hits} of {total} ({hits / total:.1%}{remark})")
    return ", ".join(parts)


def print_detection(
    plain: Sequence[Process], slowed: Sequence[Process], draws: dict[str, list[Comparison]]
) -> None:
    """How often each row was called slower, beside the slow-down that all processes together show."""
    before, after = summarize(plain), summarize(slowed)
    print(f"    {'row':<44}{'time':>10}{'spread':>8}{'slowed':>8}", *(f"{title:>15}" for title in draws))
    for name, row in before.items():
        if row.status == after[name].status == "ok" and not is_control(name):
            change = format_change(after[name].time_ns / row.time_ns)
            seen = (f"{times_slower(name, draw)} of {len(draw)}".rjust(15) for draw in draws.values())
            print(f"    {name:<44}{format_time(row.time_ns):>10}{row.spread:>8.1%}{change:>8}", *seen)


def times_slower(name: str, comparisons: Sequence[Comparison]) -> int:
    return sum(row.name == name and row.verdict == "slower" for each in comparisons for row in each.rows)


if __name__ == "__main__":
    app()
