"""How `ab` spends its budget on two drivers.

It may look after every round and drop whichever rows are clear, because the comparison's intervals for
interleaved rounds hold however often they are looked at.
"""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from clgauge.model.comparison import Comparison
from clgauge.record.bench import STARTUP
from clgauge.record.drivers import Driver
from clgauge.record.recorder import Recorder
from clgauge.record.rounds import fitting, shuffled
from clgauge.record.store import Store, new_run_id
from clgauge.record.workspace import Workspace
from clgauge.results.reading import Process

_LEAST_FULL_ROUNDS, _FULL_ROUNDS = 2, 4
_ROUNDS_IN_BUDGET = 120  # Many short processes tell more than a few long ones.
_MOST_ROUNDS = 200
# On a CPU device the noise lies in where the threads land, and a longer row does not average that out.
_BRIEF_ROWS = ["--benchmark_min_time=0.01"]


def both_sides(workspace: Workspace, drivers: Sequence[Driver], out: Path | None) -> list[Recorder]:
    """The old and the new driver's recorders. A shared id tells `compare` that their rounds pair up."""
    ab_id = new_run_id()
    return [
        workspace.recorder(Store(f"{ab_id}-{side}", out and out / side), driver, {"clgauge.ab": ab_id})
        for side, driver in zip(("old", "new"), drivers, strict=True)
    ]


def interleave(
    sides: Sequence[Recorder], budget: float, compare: Callable[[list[Process], list[Process]], Comparison]
) -> Iterator[Comparison]:
    """A few rounds of all rows, then rounds of the unclear ones until none is left or the budget is spent.

    Yields the comparison so far after each round.
    """
    deadline = time.monotonic() + budget
    every_row = list(dict.fromkeys(row for side in sides for row in side.rows))
    rounds_by_row: Counter[str] = Counter()

    def cost(row: str) -> float:
        return sum(side.cost(row) for side in sides)

    rows = every_row
    for number in range(1, _MOST_ROUNDS + 1):
        order = shuffled(rows)
        for side in random.sample(sides, len(sides)):
            side.record_round(order, f"round {number}")
        rounds_by_row.update(rows)
        comparison = compare(*(side.processes for side in sides))
        yield comparison

        left = deadline - time.monotonic()
        can_afford_all = left - sum(side.expected_seconds(every_row) for side in sides) > budget / 2
        if number < _LEAST_FULL_ROUNDS or (number < _FULL_ROUNDS and can_afford_all):
            continue
        if all(side.device_type == "cpu" for side in sides):
            for side in sides:
                side.bench.default_flags = _BRIEF_ROWS
        startup = cost(STARTUP)
        due = [
            row
            for row in most_due(comparison.unclear_rows, rounds_by_row, cost)
            if startup + cost(row) < left
        ]
        if not due:
            break
        # Starting up takes a third of a round at most, and the row that is most due always runs.
        seconds = max(budget / _ROUNDS_IN_BUDGET - startup, 2 * startup, cost(due[0]))
        rows = fitting(due, cost, min(seconds, left - startup))


def most_due(unclear: Sequence[str], rounds: Mapping[str, int], cost: Callable[[str], float]) -> list[str]:
    """Orders the rows so that, over many rounds, the nth most suspicious gets 1/n of the first one's time.

    Spending all on the first few would starve a slower row whose early rounds happened to look harmless.
    """
    rank = {row: place for place, row in enumerate(unclear, 1)}
    return sorted(unclear, key=lambda row: rank[row] * rounds[row] * cost(row))
