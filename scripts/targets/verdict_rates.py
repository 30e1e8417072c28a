"""How often `compare` is wrong about one unchanged driver, and the least change that it would see.

python scripts/targets/verdict_rates.py DIR...

The folders hold default runs of one driver, at any depth. Every ordered pair of runs is compared.
"""

import itertools
import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import typer

from clgauge.lists import grouped
from clgauge.model.comparison import Comparison, compare
from clgauge.model.table import adjusted_table, spreads
from clgauge.present.notes import KINDS
from clgauge.results.names import is_control
from clgauge.results.process import Process
from clgauge.results.reading import read_results
from clgauge.results.setups import boot, by_setup, machine, processor, run
from clgauge.units import counted, format_change

Run = list[Process]

ENQUEUE = "launch/enqueue/wall"
GAPS = (
    "within a boot",
    "after a restart on the same card",
    "on another machine",
    "on another model of processor",
)


def main(folders: list[Path]) -> None:
    for setup in by_setup(read_results(*folders, fields=False)):
        runs = list(grouped(setup.processes, run).values())
        boots = len({boot(each[0]) for each in runs})
        print(f"\n{setup.title}: {counted(len(runs), 'run')} in {counted(boots, 'boot')}")
        print_spreads(runs)
        pairs = grouped(itertools.permutations(runs, 2), lambda pair: gap(*pair))
        for title in GAPS:
            print(f"  {title}: {counted(len(pairs.get(title, [])), 'ordered pair')}")
            if title in pairs:
                print_rates(pairs[title])


def gap(old: Run, new: Run) -> str:
    return GAPS[sum(unit(old[0]) != unit(new[0]) for unit in (boot, machine, processor))]


def print_spreads(runs: Sequence[Run]) -> None:
    by_kind: dict[int, list[float]] = {}
    for processes in runs:
        for kind, (name, spread) in zip(
            adjusted_table(processes).kinds, spreads(processes).items(), strict=True
        ):
            if not (math.isnan(spread) or is_control(name)):
                by_kind.setdefault(kind, []).append(spread)
    typical = (
        f"{statistics.median(by_kind[kind]):.1%} in {words}"
        for kind, words in KINDS.items()
        if kind in by_kind
    )
    print(f"  spread between processes, once adjusted: {', '.join(typical)}")


def print_rates(pairs: Sequence[tuple[Run, Run]]) -> None:
    comparisons = [compare(*pair) for pair in pairs]
    codes = Counter(each.exit_code for each in comparisons)
    print(f"    exit 0: {codes[0]}, exit 1: {codes[1]}, exit 3: {codes[3]}")
    for kind, words in KINDS.items():
        if typical := [ratio for each in comparisons if (ratio := least_change(each, kind))]:
            print(f"    least change seen in {words}: {summary(typical)}")
    if growths := [growth for pair in pairs if (growth := least_more_instructions(*pair))]:
        print(f"    least growth seen in the instructions of an enqueue: {summary(growths)}")
    for code in (1, 3):
        rows = Counter(row.name for each in comparisons for row in each.rows if row.exit_code == code)
        if rows:
            worst = ", ".join(f"{name} ({times})" for name, times in rows.most_common(5))
            print(f"    {counted(len(rows), 'row')} ever exit {code}; most often {worst}")


def least_change(comparison: Comparison, kind: int) -> float | None:
    """Of the typical row of that kind."""
    rows = (row for row in comparison.rows if row.kind == kind and not row.control)
    ratios = [row.detectable for row in rows if row.detectable]
    return statistics.median(ratios) if ratios else None


def least_more_instructions(old: Run, new: Run) -> float | None:
    """The least factor, in steps of 1%, that makes the enqueue `heavier` when its counts are multiplied."""

    def grown(process: Process, factor: float) -> Process:
        if not ((row := process.rows.get(ENQUEUE)) and row.instructions):
            return process
        return replace(
            process, rows={**process.rows, ENQUEUE: replace(row, instructions=row.instructions * factor)}
        )

    def is_seen(factor: float) -> bool:
        rows = compare(old, [grown(process, factor) for process in new]).rows
        return any(row.name == ENQUEUE and row.metric == "instructions" for row in rows)

    return (
        next(filter(is_seen, (1 + percent / 100 for percent in range(5, 101))), None) if is_seen(2) else None
    )


def summary(ratios: Sequence[float]) -> str:
    low, middle, high = map(format_change, (min(ratios), statistics.median(ratios), max(ratios)))
    return f"{middle} (over the pairs, {low} to {high})"


if __name__ == "__main__":
    typer.run(main)
