"""A verdict for every row of two sets of processes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clgauge.model import stats, verdicts
from clgauge.model.allowances import Kind
from clgauge.model.estimates import Estimates, Timings, estimate, paired_counts
from clgauge.model.pairing import Pairing
from clgauge.model.reproduce import reproduce_command
from clgauge.model.summary import RowSummary, summarize
from clgauge.model.verdicts import LARGE_CHANGE, WORST_EXIT_FIRST, WORST_FIRST, Verdict, timing_verdict
from clgauge.results.names import is_control
from clgauge.results.reading import Process, selected_names


@dataclass(frozen=True)
class RowComparison:
    name: str
    verdict: Verdict
    ratio: float | None = None  # new time over old
    interval: tuple[float, float] | None = None
    old_ns: float | None = None
    new_ns: float | None = None
    processes: tuple[int, int] = (0, 0)  # old and new, behind the ratio
    reason: str = ""
    detectable: float | None = None  # the ratio that would be found `slower` nine times in ten
    tail_ratio: float | None = None  # only where the 99th percentile got worse and the median did not
    selected: bool = False  # for a missing row: the new run was meant to measure it
    still_failing: bool = False  # it fails on both sides
    reproduce: str = ""
    kind: Kind | None = None  # where there is an interval

    @property
    def control(self) -> bool:
        return is_control(self.name)

    @property
    def exit_code(self) -> int:
        if self.control:
            return 0
        if self.verdict in ("broken", "changed", "slower") or self.selected:
            return 1
        suspect = self.verdict == "unclear" and (self.ratio or 1) > 1 + LARGE_CHANGE
        return 3 if suspect or self.verdict == "incomparable" else 0


def worst_first(row: RowComparison) -> tuple[int, int, float]:
    ratio = row.ratio or 1
    severity = WORST_EXIT_FIRST.index(row.exit_code)
    return severity, WORST_FIRST.index(row.verdict), ratio if row.verdict == "faster" else -ratio


class Judge:
    """False alarms are controlled over `tables` tables like this one."""

    def __init__(
        self,
        old: Sequence[Process],
        new: Sequence[Process],
        pairing: Pairing,
        threshold: float,
        *,
        tables: int = 1,
        fewest_processes: int = 2,
    ) -> None:
        self._old_processes, self._new_processes = old, new
        self._pairing, self._threshold, self._fewest = pairing, threshold, fewest_processes
        self._old, self._new = summarize(old), summarize(new)
        self._revisions = verdicts.revisions(old), verdicts.revisions(new)
        self._timings = Timings([*old, *new])
        self._counts = np.transpose(paired_counts(self._timings, pairing))
        self._tests = tables * int(self._counts.all(axis=1).sum())
        self.estimates = estimate(self._timings, pairing, self._tests)
        self._bounds = _bounds(self.estimates)
        self._detectable = stats.ratios(self.estimates.detectable(threshold)).tolist()

    def rows(self) -> list[RowComparison]:
        return sorted(map(self._with_command, map(self._judge, self._timings.names)), key=worst_first)

    def unsettled_outputs(self) -> set[str]:
        """The rows whose output was the same in all old processes, and varies in the new."""
        varying = {name for name, row in self._new.items() if row.status == "ok" and not row.digest}
        return {name for name, row in self._old.items() if row.digest and name in varying}

    def _judge(self, name: str) -> RowComparison:
        old, new = self._old.get(name), self._new.get(name)
        if new is None:
            selected = name in self._selected
            reason = "selected, but not in the results" if selected else ""
            return self._untimed(name, "missing", reason, selected=selected)
        if reason := verdicts.breakage(name, self._old_processes, self._new_processes):
            return self._untimed(name, "broken", reason)
        if old is None:
            return self._untimed(name, "new", new.message)
        if reason := verdicts.revision_change(name, *self._revisions):
            return self._untimed(name, "incomparable", reason)
        timed = replace(self._timed(old, new), still_failing=new.status == "failed")
        if reason := verdicts.output_change(old, new):
            return replace(timed, verdict="changed", reason=reason)
        if timed.verdict != "slower" and (reason := verdicts.repair(old, new)):
            return replace(timed, verdict="fixed", reason=reason)
        return timed

    def _untimed(self, name: str, verdict: Verdict, reason: str, *, selected: bool = False) -> RowComparison:
        old_ns, new_ns = (
            side[name].time_ns if name in side and side[name].status == "ok" else None
            for side in (self._old, self._new)
        )
        return RowComparison(name, verdict, old_ns=old_ns, new_ns=new_ns, reason=reason, selected=selected)

    def _timed(self, old: RowSummary, new: RowSummary) -> RowComparison:
        column = self._timings.columns[new.name]
        reason = f"still {new.status}: {new.message}" if new.status != "ok" else ""
        old_count, new_count = self._counts[column].tolist()
        if not old_count:
            return self._untimed(new.name, "unclear", reason or "never measured on both sides together")
        if not reason and (old.unstable or new.unstable):
            reason = "its time never settled in some processes"
        if column in self.estimates.only_on:
            reason = f"on {self.estimates.only_on[column]}, and not on most machines"
        ratio, low, high = self._bounds[column]
        shift = self.estimates.shift
        old_ns, new_ns = math.exp(shift.old[column]), math.exp(shift.new[column])
        row = RowComparison(new.name, "unclear", ratio, None, old_ns, new_ns, (old_count, new_count), reason)
        if min(old_count, new_count) < self._fewest or math.isnan(low):
            return row
        verdict = timing_verdict(ratio, low, high, self._threshold)
        return replace(
            row,
            verdict=verdict,
            interval=(low, high),
            kind=Kind(self._timings.kinds[column]),
            detectable=self._detectable[column],
            tail_ratio=None if verdict == "slower" else self._worse_tail(column),
        )

    def _worse_tail(self, column: int) -> float | None:
        ratio, low, high = self._tail_bounds[column]
        threshold = max(self._threshold, LARGE_CHANGE)
        return ratio if timing_verdict(ratio, low, high, threshold) == "slower" else None

    def _with_command(self, row: RowComparison) -> RowComparison:
        if row.verdict not in ("broken", "changed", "slower"):
            return row
        return replace(row, reproduce=reproduce_command(row.name, self._new_processes))

    @cached_property
    def _tail_bounds(self) -> list[list[float]]:
        tails = Timings([*self._old_processes, *self._new_processes], lambda row: row.p99_ns or math.nan)
        return _bounds(estimate(tails, self._pairing, self._tests))

    @cached_property
    def _selected(self) -> set[str]:
        return selected_names(self._new_processes)


def _bounds(estimates: Estimates) -> list[list[float]]:
    """Each row's ratio, and the ends of its interval."""
    return list(stats.ratios(np.transpose([estimates.change, estimates.low, estimates.high])).tolist())
