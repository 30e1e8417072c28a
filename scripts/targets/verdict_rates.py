"""How often verdicts are false, and what slow-down they see, in the recordings of verdicts.py.

python scripts/targets/verdict_rates.py DIR [DIR_AFTER_A_RESTART ...]
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from scipy.stats import binomtest

from clgauge.model.comparison import compare
from clgauge.model.judging import Judge
from clgauge.model.pairing import pair
from clgauge.model.summary import summarize
from clgauge.model.verdicts import DEFAULT_THRESHOLD
from clgauge.record.rounds import EXTRA_ROUNDS, FULL_ROUNDS, noisy_rows
from clgauge.results.names import family, is_control
from clgauge.results.reading import Process, Row, read_results
from clgauge.units import format_change, format_time

Run = list[Process]
Trial = tuple[Run, Run]  # old and new

RUN_LENGTHS = {"run --rounds 5": FULL_ROUNDS, "default run": FULL_ROUNDS + EXTRA_ROUNDS}
AB_ROUNDS = 10
LAUNCH_TARGET, KERNEL_TARGET = 1.05, 1.03


def main(
    folders: list[Path],
    suite_rows: Annotated[int, typer.Option(help="Detection is judged as in a table of this length.")] = 200,
) -> None:
    sequences = {
        folder: read_results(folder / "unchanged") for folder in folders if (folder / "unchanged").exists()
    }
    for folder in folders:
        if folder in sequences:
            print(f"\n{folder}: {len(sequences[folder])} processes on one unchanged driver")
            print_false_alarms(sequences[folder])
            print("  the later run's times multiplied afterwards:")
            print_runs_detection(sequences[folder], list(map(scaled, sequences[folder])), suite_rows)
        if (folder / "slowed").exists():
            print(f"\n{folder}: slowed by the fault driver")
            print_runs_detection(
                read_results(folder / "wrapped"), read_results(folder / "slowed"), suite_rows
            )
        for trials in sorted(folder.glob("ab-*")):
            print_ab(trials)
    for first, second in itertools.combinations(sequences, 2):
        boots = {sequences[folder][0].text("os.boot_id") for folder in (first, second)}
        print(f"\n{first} against {second}, both ways, {'one boot' if len(boots) == 1 else 'two boots'}")
        print_across(sequences[first], sequences[second])


def as_run(processes: Run) -> Run:
    """What `clgauge run` would have kept of these: all of the first five, then the noisy rows."""
    noisy, own_id = noisy_rows(processes[:FULL_ROUNDS]), {"clgauge.run": str(processes[0].path)}
    return [
        replace(
            process,
            context={**process.context, **own_id},
            rows={name: row for name, row in process.rows.items() if index < FULL_ROUNDS or name in noisy},
        )
        for index, process in enumerate(processes)
    ]


def as_rounds(processes: Run) -> Trial:
    """As if `clgauge ab` had recorded them, with the sides taking turns to go first."""
    sides: Trial = [], []
    for index, process in enumerate(processes):
        context = {**process.context, "clgauge.ab": "replayed", "clgauge.round": index // 2}
        sides[(index + index // 2) % 2].append(replace(process, context=context))
    return sides


def scaled(process: Process, launch: float = LAUNCH_TARGET, others: float = KERNEL_TARGET) -> Process:
    """Exactly this much slower, with the real noise."""

    def slower(row: Row) -> Row:
        return replace(row, time_ns=row.time_ns * (launch if family(row.name) == "launch" else others))

    return replace(process, rows={name: slower(row) for name, row in process.rows.items()})


def one_after_the_other(old: Run, new: Run, length: int) -> list[Trial]:
    """From each starting point, a run of `old` and the run of `new` that follows it in time."""
    starts = range(min(len(old), len(new)) - 2 * length + 1)
    return [(as_run(old[at:][:length]), as_run(new[at + length :][:length])) for at in starts]


def worst_look(old: Run, new: Run) -> int:
    """Exit 1 if `ab` would have raised an alarm after any round, else its last exit code."""
    codes = [compare(old[:rounds], new[:rounds]).exit_code for rounds in range(2, len(old) + 1)]
    return 1 if 1 in codes else codes[-1]


def print_false_alarms(processes: Run) -> None:
    def show(title: str, codes: Sequence[int], length: int) -> None:
        print(f"  {title}: {exit_rates(codes)}")
        print(f"    without overlap: {exit_rates(codes[:: 2 * length], with_bounds=True)}")

    for title, length in RUN_LENGTHS.items():
        trials = one_after_the_other(processes, processes, length)
        show(title, [compare(*trial).exit_code for trial in trials], length)
    windows = [processes[at:][: 2 * AB_ROUNDS] for at in range(len(processes) - 2 * AB_ROUNDS + 1)]
    show(
        f"replayed as ab of {AB_ROUNDS} rounds", [worst_look(*as_rounds(each)) for each in windows], AB_ROUNDS
    )


def print_across(first: Run, second: Run) -> None:
    for title, length in RUN_LENGTHS.items():
        runs = [
            [as_run(side[at:][:length]) for at in range(0, len(side) - length + 1, length)]
            for side in (first, second)
        ]
        trials = [*itertools.product(*runs), *itertools.product(*reversed(runs))]
        print(f"  {title}: {exit_rates([compare(*trial).exit_code for trial in trials])}")


def print_ab(folder: Path) -> None:
    trials = [(read_results(each / "old"), read_results(each / "new")) for each in sorted(folder.iterdir())]
    if folder.name.startswith("ab-scaled-"):
        factor = 1 + float(folder.name.removeprefix("ab-scaled-")) / 100
        trials = [(old, [scaled(process, factor, factor) for process in new]) for old, new in trials]
    unchanged, rounds = folder.name == "ab-0", [len(old) for old, _ in trials]
    rates = exit_rates([compare(*trial).exit_code for trial in trials], with_bounds=unchanged)
    print(f"\n{folder}, {min(rounds)} to {max(rounds)} rounds: {rates}")
    if not unchanged:
        old, new = (list(itertools.chain(*side)) for side in zip(*trials, strict=True))
        print_detection(old, new, {"ab": [found_slower(trial, 1) for trial in trials]})


def exit_rates(codes: Sequence[int], *, with_bounds: bool = False) -> str:
    """Bounds hold only for comparisons that share no process."""

    def rate(code: int) -> str:
        hits = codes.count(code)
        bound = binomtest(hits, len(codes), alternative="less").proportion_ci(0.95).high
        remark = f", under {bound:.0%} at 95% confidence" if with_bounds else ""
        return f"exit {code} in {hits} of {len(codes)} ({hits / len(codes):.1%}{remark})"

    return f"{rate(1)}, {rate(3)}" if codes else "too few processes"


def found_slower(trial: Trial, tables: int) -> set[str]:
    rows = Judge(*trial, pair(*trial), DEFAULT_THRESHOLD, tables=tables).rows()
    return {row.name for row in rows if row.verdict == "slower"}


def print_runs_detection(plain: Run, slowed: Run, suite_rows: int) -> None:
    tables = math.ceil(suite_rows / len(plain[0].rows))  # A short table would have narrower intervals.
    findings = {
        title: [found_slower(trial, tables) for trial in one_after_the_other(plain, slowed, length)]
        for title, length in RUN_LENGTHS.items()
    }
    print_detection(plain, slowed, findings)


def print_detection(plain: Run, slowed: Run, findings: Mapping[str, list[set[str]]]) -> None:
    """How often each row was called slower, beside the slow-down that all processes together show."""
    before, after = summarize(plain), summarize(slowed)
    print(f"    {'row':<40}{'time':>10}{'spread':>8}{'slowed':>8}", *(f"{title:>15}" for title in findings))
    for name, row in before.items():
        if row.status == after[name].status == "ok" and not is_control(name):
            change = format_change(after[name].time_ns / row.time_ns)
            seen = (
                f"{sum(name in each for each in found)} of {len(found)}".rjust(15)
                for found in findings.values()
            )
            print(f"    {name:<40}{format_time(row.time_ns):>10}{row.spread:>8.1%}{change:>8}", *seen)


if __name__ == "__main__":
    typer.run(main)
