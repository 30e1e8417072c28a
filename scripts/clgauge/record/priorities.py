"""Which unsettled rows the next round of `ab` measures."""

import math
from collections.abc import Collection, Mapping, Sequence

from clgauge.model.comparison import Comparison
from clgauge.model.gate import Gate
from clgauge.model.verdicts import RowComparison
from clgauge.record.fitting import fitting

_BLOCKING_SHARE = 2 / 3  # of a round, if other rows wait
# An interval counts as no narrower and no wider than this, so that one wild process cannot take the budget.
_NARROW, _WIDE = 0.02, 0.18
_SUSPECT_WEIGHT = 2


class Rota:
    """Gives the rows that block the gate rounds of their own, for as long as the other rounds have taken.

    A round adds only a few processes to a row. So a cheap row with two modes needs many short rounds.
    """

    def __init__(self) -> None:
        self._credit = 0.0
        self._is_own_round = False
        self._latest: Collection[str] = ()

    def candidates(self, comparison: Comparison, unsettled: Sequence[str], is_late: bool) -> Sequence[str]:
        """Late on, a passed row goes on only if it is under way, since a new doubt could not be settled."""
        blocking = _blocking(comparison, unsettled)
        self._is_own_round = bool(blocking) and (is_late or self._credit > 0)
        if self._is_own_round:
            return blocking
        return [row for row in unsettled if row in self._latest] if is_late and self._latest else unsettled

    def count(self, rows: Collection[str], seconds: float) -> None:
        self._credit += -seconds if self._is_own_round else seconds
        self._latest = rows


def next_rows(
    comparison: Comparison,
    processes: Mapping[str, int],
    costs: Mapping[str, float],
    seconds: float,
    at_most: float,
) -> list[str]:
    """For about `seconds`. `costs` has what one more round of each unsettled row would take."""
    rows = [row for row in comparison.rows if row.name in costs]
    # The gate needs every one of these, however dear.
    blocking = sorted(_blocking(comparison, costs), key=lambda name: (processes[name], costs[name]))
    # What a further round gains falls with the processes so far. So a row that waits comes to the front.
    needs = {row.name: _need(row, comparison.gate) for row in rows if row.exit_code != 3}
    others = sorted(needs, key=lambda name: processes[name] * costs[name] / needs[name])

    cost = costs.__getitem__
    reserved = min(sum(map(cost, others)), (1 - _BLOCKING_SHARE) * seconds)
    chosen = fitting(blocking, cost, seconds - reserved, at_most)
    spent = sum(map(cost, chosen))
    return chosen + fitting(others, cost, max(seconds - spent, reserved), at_most - spent)


def _blocking(comparison: Comparison, among: Collection[str]) -> list[str]:
    return [row.name for row in comparison.rows if row.exit_code == 3 and row.name in among]


def _need(row: RowComparison, gate: Gate) -> float:
    low, high = row.interval or (0, math.inf)
    width = math.log(high / low) if low > 0 else math.inf
    is_suspect = (row.ratio or 1) > 1 + gate.limits(row.name).threshold
    return math.sqrt(min(max(width, _NARROW), _WIDE)) * (_SUSPECT_WEIGHT if is_suspect else 1)
