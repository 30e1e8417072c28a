"""Rows that moved together, as one finding with its likely cause."""

import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from clgauge.lists import grouped, listed
from clgauge.model.table import Kind
from clgauge.model.verdicts import RowComparison
from clgauge.results.names import family
from clgauge.units import counted, format_change

_FEWEST_ROWS = 4

Test = Callable[[RowComparison], bool]


class Movement(NamedTuple):
    cause: str
    rows: list[RowComparison]  # worst first

    @property
    def ratio(self) -> float:
        return statistics.median(row.metric_ratio or 1 for row in self.rows)

    def __str__(self) -> str:
        found = (
            f"{counted(len(self.rows), 'row')} {self.rows[0].verdict}, typically {format_change(self.ratio)}"
        )
        return f"Likely cause: {self.cause}. {found}."


def movements(rows: Sequence[RowComparison]) -> list[Movement]:
    """No row is in two of them."""
    found = []
    timed = [row for row in rows if row.interval]
    for verdict in ("slower", "heavier", "faster"):
        left = [row for row in timed if row.verdict == verdict and not row.control]
        for cause, explains in _causes(timed, verdict):
            if len(explained := list(filter(explains, left))) >= _FEWEST_ROWS:
                found.append(Movement(cause, explained))
                left = [row for row in left if not explains(row)]
    return found


def _causes(rows: Sequence[RowComparison], verdict: str) -> Iterator[tuple[str, Test]]:
    """Each holds if most of the rows that it would move did move. The broadest come first."""
    clear = [math.log(row.metric_ratio or 1) for row in rows if row.verdict == verdict]
    usual = statistics.median(clear or [0])

    def has_moved(row: RowComparison) -> bool:
        """A small change is clear only in the quietest rows, so a row that leans half as far counts too."""
        leans = verdict != "heavier" and usual and math.log(row.ratio or 1) / usual > 0.5
        return row.verdict == verdict or bool(leans and not row.control)

    def mostly_moved(test: Test) -> bool:
        moved = [has_moved(row) for row in rows if test(row)]
        return 2 * sum(moved) > len(moved)

    def on(machines: tuple[str, ...]) -> Test:
        return lambda row: row.machines == machines

    def of_family(name: str) -> Test:
        return lambda row: family(row.name) == name and not row.control

    for machines in grouped(rows, lambda row: row.machines):
        if machines:
            yield f"only {listed(set(machines))}", on(machines)
    if mostly_moved(lambda row: row.control):
        yield "the host, since rows that use no driver moved too", lambda row: row.kind != Kind.KERNEL
    candidates: dict[str, Test] = {
        "every build": lambda row: family(row.name) == "build" or "/rebuild_" in row.name,
        "every launch": lambda row: (
            (row.kind == Kind.SHORT or family(row.name) == "launch") and not row.control
        ),
        "the card or its clocks, since most long kernels moved": lambda row: row.kind == Kind.KERNEL,
        **{f"the {name} family": of_family(name) for name in dict.fromkeys(family(row.name) for row in rows)},
    }
    yield from ((cause, test) for cause, test in candidates.items() if mostly_moved(test))
