"""Running something on both drivers in turn, and judging it as `ab` would."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from clgauge.model.comparison import Comparison, compare
from clgauge.model.gate import Gate
from clgauge.record.explain.sides import Side
from clgauge.record.orders import there_and_back
from clgauge.results.process import Process, Row

_LEAST_ROUNDS, _MOST_ROUNDS = 2, 8


def alternate(
    sides: Sequence[Side],
    run: Callable[[Side], list[Row]],
    is_settled: Callable[[Comparison], bool],
    seconds: float,
) -> Comparison:
    """A side that has failed does not run again, and its round is the last."""
    deadline = time.monotonic() + seconds
    processes: dict[str, list[Process]] = {side.name: [] for side in sides}
    failed: set[str] = set()
    for number in range(1, _MOST_ROUNDS + 1):
        for side in there_and_back(sides):
            if side.name not in failed:
                rows = {row.name: row for row in run(side)}
                context = {"clgauge.ab": "explain", "clgauge.round": number}
                processes[side.name].append(Process(Path(), context, rows))
                failed |= {side.name for row in rows.values() if not row.ok}
        comparison = compare(processes["old"], processes["new"], Gate())
        if failed or time.monotonic() > deadline or (number >= _LEAST_ROUNDS and is_settled(comparison)):
            break
    return comparison
