"""What the rows of a capture say of the program that they came from."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clgauge.model.comparison import Comparison
from clgauge.model.verdicts import timing_verdict
from clgauge.results.process import Process
from clgauge.units import counted, format_change, format_interval

_ALL_BUT_ROUNDING = 0.995


class ProgramChange(NamedTuple):
    ratio: float  # new time over old, with each kernel weighted by its share of the program's device time
    low: float  # as if all kernels were at the same end of their intervals
    high: float
    covered: float  # the share of that time which has a ratio


class Deviation(NamedTuple):
    """The largest allowed difference from an expected output, as a share of a typical value."""

    name: str
    old: float
    new: float


def program_change(comparison: Comparison) -> ProgramChange | None:
    new = comparison.new.processes
    shares = {row.name: row.share for process in new for row in process.rows.values() if row.share}
    terms = [
        (shares[row.name], row.ratio, *row.interval)
        for row in comparison.rows
        if row.name in shares and row.ratio and row.interval and all(map(math.isfinite, row.interval))
    ]
    if not (covered := sum(term[0] for term in terms)):
        return None
    ratio, low, high = (sum(term[0] * term[at] for term in terms) / covered for at in (1, 2, 3))
    return ProgramChange(ratio, low, high, min(covered, 1))


def program_sentence(comparison: Comparison) -> str:
    if not (change := program_change(comparison)):
        return ""
    size = format_change(change.ratio).lstrip("+-")
    verdict = timing_verdict(change.ratio, change.low, change.high, comparison.threshold)
    how = f"are {size} {verdict}" if verdict in ("slower", "faster") else "show no clear change"
    part = f", in {change.covered:.0%} of their time" if change.covered < _ALL_BUT_ROUNDING else ""
    return f"Your program's kernels {how} overall ({format_interval((change.low, change.high))}{part})."


def rounding_notes(comparison: Comparison) -> Iterator[str]:
    if grown := _grown_deviations(comparison.old.processes, comparison.new.processes):
        name, old, new = grown[0]
        yield (
            f"The output of {counted(len(grown), 'row')} is further from the expected one, within what "
            f"is allowed. The furthest is {name}: by {new:.2g} of a typical value, where it was {old:.2g}."
        )


def _grown_deviations(old: Sequence[Process], new: Sequence[Process]) -> list[Deviation]:
    """The largest first."""
    before, after = _deviations(old), _deviations(new)
    grown = (Deviation(name, before.get(name, 0), size) for name, size in after.items())
    return sorted((one for one in grown if one.new > 2 * one.old), key=lambda one: -one.new)


def _deviations(processes: Sequence[Process]) -> dict[str, float]:
    rows = (row for process in processes for row in process.rows.values())
    return dict(sorted((row.name, row.deviation) for row in rows if row.deviation))  # The largest stays.
