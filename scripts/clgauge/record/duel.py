"""An `ab` inside another command, which says when each row has been measured enough."""

import math
import re
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from clgauge.model.comparison import Comparison, compare
from clgauge.model.gate import Gate
from clgauge.policy import Policy, Rule
from clgauge.record.app.command import Command
from clgauge.record.app.pairs import record_pairs
from clgauge.record.bench import DriverFailure
from clgauge.record.child import Refusal
from clgauge.record.drivers import Driver, WrongDriver
from clgauge.record.interleaving import Interleaving, Unsettled
from clgauge.record.recorder import Recorder
from clgauge.record.store import Store, new_run_id
from clgauge.record.workspace import Workspace
from clgauge.results.capabilities import CAPABILITY


class NotLoaded(Exception):
    """`bench` could not start on one of the drivers, or the loader gave it another."""


class Contender(NamedTuple):
    title: str
    driver: Driver | None
    settings: Sequence[str] = ()  # each K=V


@dataclass(frozen=True)
class Duels:
    workspace: Workspace
    gate: Gate
    budget: float  # for each
    program: Command | None = None  # runs in place of `bench`
    across_devices: bool = False
    out: Path | None = None  # gets a folder for each, with `old` and `new` in it

    def run(
        self, old: Contender, new: Contender, rows: Sequence[str] | None, unsettled: Unsettled
    ) -> Comparison:
        """Of these rows, or else of all that the gate judges."""
        deadline, ab_id = time.monotonic() + self.budget, new_run_id()
        own = replace(self.workspace, recorders=[])
        try:
            sides = [self._recorder(own, old, ab_id, "old"), self._recorder(own, new, ab_id, "new")]
            gate = with_a_row_to_run(self.gate, sides[0].rows)
            judge = partial(compare, gate=gate, across_devices=self.across_devices)
            if self.program:
                return record_pairs(sides, self.program, deadline, judge, unsettled)
            first, still_to_run = _rows_of_bench(sides, gate, rows, unsettled)
            return Interleaving(sides, first, self.budget, deadline).record(judge, still_to_run)
        except (DriverFailure, Refusal, WrongDriver) as failure:
            raise NotLoaded(_in_one_line(failure)) from failure
        finally:
            for recorder in own.recorders:
                shutil.rmtree(recorder.bench.scratch, ignore_errors=True)

    def _recorder(self, workspace: Workspace, contender: Contender, ab_id: str, side: str) -> Recorder:
        store = Store(f"{ab_id}-{side}", (self.out or self.workspace.scratch) / ab_id / side)
        context = {"clgauge.ab": ab_id, "clgauge.label": contender.title}
        try:
            return workspace.recorder(store, contender.driver, context, contender.settings)
        except (DriverFailure, Refusal) as failure:
            raise NotLoaded(f"{contender.title}: {_in_one_line(failure)}") from failure


def with_a_row_to_run(gate: Gate, rows: Sequence[str]) -> Gate:
    """Only a process can show capabilities, so a filter for them alone gets a row too, which cannot fail."""
    only, policy = gate.only, gate.policy or Policy()
    if not only or CAPABILITY.rstrip("/") not in only.pattern or any(map(only.search, rows)):
        return gate
    row = f"^{re.escape(rows[0])}$"
    anything_goes = Rule(re.compile(row), 0, threshold=math.inf, accept=math.inf)
    lenient = replace(policy, rules=(*policy.rules, anything_goes))
    return replace(gate, only=re.compile(f"{only.pattern}|{row}"), policy=lenient)


def _rows_of_bench(
    sides: Sequence[Recorder], gate: Gate, rows: Sequence[str] | None, unsettled: Unsettled
) -> tuple[list[str], Unsettled]:
    """For the first round, and for the later ones."""
    offered = gate.chosen(dict.fromkeys(row for side in sides for row in side.rows))

    def to_run(names: Sequence[str]) -> list[str]:
        """A crash at exit and a lost capability are rows that any process shows."""
        return list(dict.fromkeys(name if name in offered else offered[0] for name in names))

    def still_to_run(comparison: Comparison) -> list[str]:
        old, new = sides
        return [row for row in old.runnable(new.runnable(to_run(unsettled(comparison)))) if row in first]

    first = to_run(rows) if rows else offered
    for side in sides:
        side.repeats_checks = bool(rows)
    return first, still_to_run


def _in_one_line(failure: Exception) -> str:
    return " ".join(str(failure).split())
