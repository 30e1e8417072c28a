"""How `ab` spends its budget on two drivers.

It may look after every round and drop whichever rows are clear, because the comparison's intervals for
interleaved rounds hold however often they are looked at.
"""

import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from operator import attrgetter

from clgauge.model.comparison import Comparison
from clgauge.record.member import Member
from clgauge.record.orders import shuffled
from clgauge.record.priorities import Rota, next_rows
from clgauge.record.recorder import Recorder
from clgauge.record.squad import DeviceTaken, live_squad
from clgauge.record.turns import Pace, RowTurns
from clgauge.results.process import Process

Judge = Callable[[list[Process], list[Process]], Comparison]
Unsettled = Callable[[Comparison], list[str]]  # the rows that need further rounds
Plan = dict[str, int]  # a round's rows, with how many pairs of processes measure each

_FIRST_PAIRS, _MOST_PAIRS = 2, 4
_DEVICE_BYTES_A_PAIR = 2 * 2**30  # A context takes hundreds of MB before it holds any data.
_ROUNDS_IN_BUDGET = 15
_PROCESSES_IN_BUDGET = 96  # Laps leave a row time for this many, since intervals from a few are very wide.
_LONGEST_ROUND_SECONDS = 60  # No more than this is lost if a driver hangs the whole machine.
_MOST_ROUNDS = 100
_LATE = 0.2  # the last part of the budget


class Interleaving:
    def __init__(
        self, sides: Sequence[Recorder], rows: Sequence[str], budget: float, deadline: float
    ) -> None:
        self._sides = sides
        self._budget, self._deadline = budget, deadline
        self._display = sides[0].display
        self._display.expected_end = deadline
        self._rows = list(rows)
        self._row_seconds = budget / len(rows)  # an unsettled row's share
        self._shares_device = True
        self._processes: Counter[str] = Counter()
        # In seconds for each process:
        self._row_costs: dict[str, float] = {}
        self._start_cost = 0.0

    def record(self, judge: Judge, unsettled: Unsettled = attrgetter("unclear_rows")) -> Comparison:
        """Every row once, then the unsettled ones until none is left or the budget is spent."""
        pending = dict.fromkeys(self._rows, _FIRST_PAIRS)
        while pending:
            pending = self._record_round(pending, until=time.monotonic() + _LONGEST_ROUND_SECONDS)
        rota = Rota()
        while True:
            began = time.monotonic()
            comparison = judge(*(side.processes for side in self._sides))
            rows = unsettled(comparison)
            self._row_seconds = self._budget / max(len(rows), 1)
            candidates = rota.candidates(comparison, rows, self._deadline - began < _LATE * self._budget)
            plan = self._plan(comparison, candidates, judging_seconds=time.monotonic() - began)
            if not plan or self._sides[0].round >= _MOST_ROUNDS:
                return comparison
            self._record_round(plan, until=self._deadline)
            rota.count(plan, time.monotonic() - began)

    def _plan(self, comparison: Comparison, rows: Sequence[str], judging_seconds: float) -> Plan:
        """Has fewer pairs when time runs out, and for dear rows."""
        memory = min(int(side.first_context["opencl.global_memory_bytes"]) for side in self._sides)
        for most in range(max(min(memory // _DEVICE_BYTES_A_PAIR, _MOST_PAIRS), _FIRST_PAIRS), 0, -1):
            pairs = {row: min(self._affordable_pairs(row), most) for row in rows}
            costs = {row: 2 * pairs[row] * self._row_costs[row] for row in pairs}
            overhead = 2 * most * self._start_cost + judging_seconds
            seconds = max(min(self._budget / _ROUNDS_IN_BUDGET, _LONGEST_ROUND_SECONDS), 4 * overhead)
            left = self._deadline - time.monotonic() - overhead
            if chosen := next_rows(comparison, self._processes, costs, seconds, left):
                # In bench's order, in which neighbours share programs.
                return {row: pairs[row] for row in self._rows if row in chosen}
        return {}

    def _affordable_pairs(self, row: str) -> int:
        """So that the row's share of the budget lasts for two rounds."""
        return max(int(self._row_seconds / 2 / (2 * self._row_costs[row])), _FIRST_PAIRS)

    def _record_round(self, plan: Plan, until: float) -> Plan:
        """Returns what it had not begun by `until`."""
        for side in self._sides:
            side.round += 1
        pairs = [shuffled(self._sides) for _ in range(max(plan.values()))]
        if self._shares_device:
            try:
                return self._record_squad([side for pair in pairs for side in pair], plan, until)
            except DeviceTaken:
                self._shares_device = False
                self._display.say("the device takes one process at a time, so verdicts will be less sharp")
        for number, pair in enumerate(pairs):
            for side in pair:
                self._record_squad([side], {row: 1 for row in plan if plan[row] > number}, math.inf)
        return {}

    def _record_squad(self, lineup: Sequence[Recorder], plan: Plan, until: float) -> Plan:
        self._display.begin_round(f"round {lineup[0].round}", len(plan))
        began, pending = time.monotonic(), list(plan)
        with live_squad(lineup) as squad:
            squad.ready_for(pending)
            start_seconds = (time.monotonic() - began) / len(lineup)
            pace = Pace(start_seconds / len(plan), self._row_seconds / _PROCESSES_IN_BUDGET, self._deadline)
            while pending:
                members, row = squad.ready_for(pending), pending.pop(0)
                self._measure(row, members[: 2 * plan[row]], pace)
                if (finished := time.monotonic()) > until:
                    break
        self._start_cost = start_seconds + (time.monotonic() - finished) / len(lineup)
        return {row: plan[row] for row in pending}

    def _measure(self, row: str, members: Sequence[Member], pace: Pace) -> None:
        self._display.begin_row(row)
        self._row_costs[row] = RowTurns(row, pace).measure(members)
        self._processes[row] += len(members)
        self._display.end_row()
