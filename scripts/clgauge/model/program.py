"""What the rows of a capture say of the program that they came from."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from clgauge.model.verdicts import RowComparison
from clgauge.results.reading import Process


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


def program_change(rows: Sequence[RowComparison], new: Sequence[Process]) -> ProgramChange | None:
    shares = {row.name: row.share for process in new for row in process.rows.values() if row.share}
    terms = [
        (shares[row.name], row.ratio, *row.interval)
        for row in rows
        if row.name in shares and row.ratio and row.interval and all(map(math.isfinite, row.interval))
    ]
    if not (covered := sum(term[0] for term in terms)):
        return None
    ratio, low, high = (sum(term[0] * term[at] for term in terms) / covered for at in (1, 2, 3))
    return ProgramChange(ratio, low, high, min(covered, 1))


def grown_deviations(old: Sequence[Process], new: Sequence[Process]) -> list[Deviation]:
    """The largest first."""
    before, after = _deviations(old), _deviations(new)
    grown = (Deviation(name, before.get(name, 0), size) for name, size in after.items())
    return sorted((one for one in grown if one.new > 2 * one.old), key=lambda one: -one.new)


def _deviations(processes: Sequence[Process]) -> dict[str, float]:
    rows = (row for process in processes for row in process.rows.values())
    return dict(sorted((row.name, row.deviation) for row in rows if row.deviation))  # The largest stays.
