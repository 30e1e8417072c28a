"""How `ab` spends its budget on two drivers.

It may look after every round and drop whichever rows are clear, because the comparison's intervals for
interleaved rounds hold however often they are looked at.
"""

import math
import random
import time
from collections import Counter
from collections.abc import Callable, Sequence

from clgauge.model.comparison import Comparison
from clgauge.record.member import Member
from clgauge.record.priorities import next_rows
from clgauge.record.recorder import Recorder
from clgauge.record.squad import DeviceTaken, live_squad
from clgauge.record.turns import Pace, RowTurns
from clgauge.results.reading import Process

Judge = Callable[[list[Process], list[Process]], Comparison]

_FIRST_PAIRS, _MOST_PAIRS = 2, 4
_DEVICE_BYTES_A_PAIR = 2 * 2**30  # A context takes hundreds of MB before it holds any data.
_ROUNDS_IN_BUDGET = 15
_PROCESSES_IN_BUDGET = 48  # Laps leave time for a row to have this many.
_LONGEST_ROUND_SECONDS = 60  # No more than this is lost if a driver hangs the whole machine.
_MOST_ROUNDS = 100


class Interleaving:
    def __init__(
        self, sides: Sequence[Recorder], rows: Sequence[str], budget: float, deadline: float
    ) -> None:
        self._sides = sides
        self._budget, self._deadline = budget, deadline
        self._display = sides[0].display
        self._display.expected_end = deadline
        self._rows = list(rows)
        self._shares_device = True
        self._processes: Counter[str] = Counter()
        # In seconds for each process:
        self._row_costs: dict[str, float] = {}
        self._start_cost = 0.0

    def record(self, judge: Judge) -> Comparison:
        """Every row once, then the unsettled ones until none is left or the budget is spent."""
        pending = self._rows
        while pending:
            until = time.monotonic() + _LONGEST_ROUND_SECONDS
            pending = self._record_round(pending, _FIRST_PAIRS, len(self._rows), until)
        while True:
            began = time.monotonic()
            comparison = judge(*(side.processes for side in self._sides))
            rows, pairs = self._plan(comparison, judging_seconds=time.monotonic() - began)
            if not rows or self._sides[0].round >= _MOST_ROUNDS:
                return comparison
            self._record_round(rows, pairs, len(comparison.unclear_rows), self._deadline)

    def _plan(self, comparison: Comparison, judging_seconds: float) -> tuple[list[str], int]:
        """The next round's rows and pairs of processes, of which there are fewer when time runs out."""
        memory = min(int(side.first_context["opencl.global_memory_bytes"]) for side in self._sides)
        for pairs in range(max(min(memory // _DEVICE_BYTES_A_PAIR, _MOST_PAIRS), _FIRST_PAIRS), 0, -1):
            overhead = 2 * pairs * self._start_cost + judging_seconds
            costs = {row: 2 * pairs * cost for row, cost in self._row_costs.items()}
            seconds = max(min(self._budget / _ROUNDS_IN_BUDGET, _LONGEST_ROUND_SECONDS), 4 * overhead)
            left = self._deadline - time.monotonic() - overhead
            if chosen := next_rows(comparison, self._processes, costs, seconds, left):
                return sorted(
                    chosen, key=self._rows.index
                ), pairs  # neighbours in bench's order share programs
        return [], 0

    def _record_round(self, rows: Sequence[str], pairs: int, rivals: int, until: float) -> list[str]:
        """`rivals` rows share the budget. Returns the rows that it had not begun by `until`."""
        for side in self._sides:
            side.round += 1
        lineup = [side for _ in range(pairs) for side in random.sample(self._sides, len(self._sides))]
        lap_seconds = self._budget / rivals / _PROCESSES_IN_BUDGET
        if self._shares_device:
            try:
                return self._record_squad(lineup, rows, lap_seconds, until)
            except DeviceTaken:
                self._shares_device = False
                self._display.say("the device takes one process at a time, so verdicts will be less sharp")
        for side in lineup:
            self._record_squad([side], rows, lap_seconds, math.inf)
        return []

    def _record_squad(
        self, lineup: Sequence[Recorder], rows: Sequence[str], lap_seconds: float, until: float
    ) -> list[str]:
        self._display.begin_round(f"round {lineup[0].round}", len(rows))
        began, pending = time.monotonic(), list(rows)
        with live_squad(lineup) as squad:
            squad.ready_for(pending)
            start_seconds = (time.monotonic() - began) / len(lineup)
            pace = Pace(start_seconds / len(rows), lap_seconds, self._deadline)
            while pending:
                self._measure(pending[0], squad.ready_for(pending), pace)
                del pending[0]
                if (finished := time.monotonic()) > until:
                    break
        self._start_cost = start_seconds + (time.monotonic() - finished) / len(lineup)
        return pending

    def _measure(self, row: str, members: Sequence[Member], pace: Pace) -> None:
        self._display.begin_row(row)
        self._row_costs[row] = RowTurns(row, pace).measure(members)
        if not all(side.can_time(row) for side in self._sides):
            del self._row_costs[row]  # so it is never planned again
        self._processes[row] += len(members)
        self._display.end_row()
