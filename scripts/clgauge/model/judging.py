"""A verdict for every row of two sets of processes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clgauge import reasons
from clgauge.lists import joined
from clgauge.model import metrics, stats
from clgauge.model.drift import LEVELS, Level
from clgauge.model.estimate import Estimate, estimate
from clgauge.model.gate import Gate, Limits
from clgauge.model.outcomes import Side, outcome
from clgauge.model.parts import by_its_share
from clgauge.model.table import Kind, Table
from clgauge.model.verdicts import Metric, RowComparison, timing_verdict
from clgauge.results.names import is_control
from clgauge.results.pairing import Pairing

_LEAST_GAP_OF_MODES = math.log(1.3)
_APART_FROM_TIME = ("host_memory_bytes", "instructions")  # The others grow in any slower row.


@dataclass(frozen=True)
class Judge:
    """Asks the model about some rows of a table."""

    table: Table
    measures: Sequence[metrics.Measure]
    limits: dict[str, Limits]  # of the rows to judge
    questions: int = 1  # False alarms are shared among so many like this one.
    levels: Sequence[Level] = LEVELS
    fewest: int = 2  # processes a side, for a row to have an interval

    @classmethod
    def of(cls, table: Table, gate: Gate, questions: int) -> "Judge":
        limits = {name: gate.limits(name) for name in gate.chosen(table.columns)}
        return cls(table, metrics.measures(table), limits, questions)

    def rows(self, pairing: Pairing, old: Side, new: Side) -> dict[str, RowComparison]:
        rows = {}
        for name, row in self.measured(pairing).items():
            if found := outcome(name, old, new):
                row = _merged(found, row, self.limits[name])
            elif not row.reason and (old.rows[name].unstable or new.rows[name].unstable):
                row = replace(row, reason=reasons.NEVER_SETTLED)
            row = by_its_share(row, self.limits[name].tolerance, old.rows)
            if row.exit_code and self.limits[name].accept == math.inf:
                row = _accepted(row, self.limits[name])
            rows[name] = replace(row, exit_code=0) if row.control else row
        return rows

    def measured(self, pairing: Pairing) -> dict[str, RowComparison]:
        """By the measures alone, whether or not the rows failed."""
        table, time, grown = self.table, self._ask(self.table, pairing, self.levels), self._grown(pairing)
        old_logs, new_logs = (table.raw[table.lines(side)] for side in (pairing.old, pairing.new))
        old_ns, new_ns = (np.exp(stats.typical(logs)).tolist() for logs in (old_logs, new_logs))
        rows = {}
        for name, limits in self.limits.items():
            column = table.columns[name]
            row = replace(
                self._timed(name, time), old_ns=_known(old_ns[column]), new_ns=_known(new_ns[column])
            )
            if row.at_most:
                row = _with_suspicion(_gated(row, grown[name].clear, limits), grown[name].suspected)
            rows[name] = _with_modes(row, new_logs[:, column]) if row.exit_code else row
        return rows

    def _ask(
        self, table: Table, pairing: Pairing, levels: Sequence[Level], expected: bool = False
    ) -> Estimate:
        timed = stats.count(self.table.logs) > 0
        tested = sum(bool(timed[self.table.columns[name]]) and not is_control(name) for name in self.limits)
        return estimate(table, pairing, tested, self.questions, levels=levels, expected=expected)

    def _grown(self, pairing: Pairing) -> dict[str, metrics.Growth]:
        grown = {name: metrics.Growth({}, {}) for name in self.limits}
        for measure in self.measures:
            levels = [level for level in self.levels if level in measure.levels]
            found = self._ask(measure.table, pairing, levels, expected=measure.metric == "mean")
            for name, limits in self.limits.items():
                column = self.table.columns[name]
                ratio, low, _ = found.ratios[column]
                if measure.has_grown(ratio, low, limits):
                    grown[name].clear[measure.metric] = ratio
                elif measure.is_suspect(found.expected[column], limits):
                    grown[name].suspected[measure.metric] = found.expected[column]
        return grown

    def _timed(self, name: str, time: Estimate) -> RowComparison:
        """What the median shows. The row is in doubt until the gate has passed it."""
        column, limits = self.table.columns[name], self.limits[name]
        (ratio, low, high), (old, new) = time.ratios[column], map(int, time.counts[:, column])
        reason = "" if old else reasons.NEVER_TOGETHER
        row = RowComparison(name, "unclear", 3, reason, _known(ratio), processes=(old, new), doubt="too few")
        if min(old, new) < self.fewest or math.isnan(time.at_most[column]):
            return row
        return replace(
            row,
            verdict=timing_verdict(ratio, low / (1 + limits.allowance), high, limits.threshold),
            interval=None if math.isnan(low) else (low, high),
            at_most=time.at_most[column],
            detectable=_known(time.detectable(column, limits.threshold)),
            metric="median",
            metric_ratio=ratio,
            doubt="drift" if time.drift_dominates[column] else "noise",
            kind=Kind(self.table.kinds[column]),
        )


def _gated(row: RowComparison, grown: dict[Metric, float], limits: Limits) -> RowComparison:
    """A row passes only if nothing has clearly grown, and its time is shown to be within the tolerance."""
    ratio, at_most = row.ratio or 1, row.at_most or math.inf
    tail_ratio = grown.pop("p99_ns", None)  # It is only reported.
    worse: dict[Metric, float] = {"median": ratio, **grown} if row.verdict == "slower" else grown
    row = replace(row, tail_ratio=None if row.verdict == "slower" else tail_ratio)
    if not worse and at_most < 1 + limits.tolerance:
        return replace(row, exit_code=0, doubt=None)
    for metric, size in worse.items():
        if size > limits.accept:
            named = (each for each in grown if each == metric or each in _APART_FROM_TIME)
            reason = reasons.growth((each, grown[each]) for each in named)
            row = replace(row, verdict="slower" if metric in ("median", "mean") else "heavier", reason=reason)
            return replace(row, exit_code=1, metric=metric, metric_ratio=size, doubt=None)
    return _accepted(row, limits) if at_most < limits.accept else replace(row, verdict="unclear")


def _with_suspicion(row: RowComparison, suspected: dict[Metric, float]) -> RowComparison:
    if row.exit_code or not suspected:
        return row
    return row.in_doubt("growth", reasons.unproven_growth(suspected.items()))


def _accepted(row: RowComparison, limits: Limits) -> RowComparison:
    reason = reasons.accepted(limits.reason, row.reason)
    return replace(row, verdict="accepted", exit_code=0, reason=reason, doubt=None)


def _merged(found: RowComparison, measured: RowComparison, limits: Limits) -> RowComparison:
    """An outcome, with as much of the measures as still means something."""
    is_telling = measured.at_most or (measured.ratio or 1) > 1 + limits.tolerance
    if found.verdict == "fixed" and measured.exit_code and is_telling:
        return measured
    if found.verdict in ("fixed", "changed"):
        found = replace(found, ratio=measured.ratio, interval=measured.interval, processes=measured.processes)
    new_ns = None if found.verdict == "broken" else measured.new_ns
    return replace(found, old_ns=measured.old_ns, new_ns=new_ns)


def _with_modes(row: RowComparison, logs: stats.Array) -> RowComparison:
    """Names the two modes of the new processes, if a gap between them is wider than all the rest."""
    ordered = np.sort(logs[np.isfinite(logs)])
    gaps = np.diff(ordered)
    if len(gaps) < 2 or gaps.max() < max(_LEAST_GAP_OF_MODES, float(gaps.sum()) / 2):
        return row
    modes = [(math.exp(np.median(mode)), len(mode)) for mode in np.split(ordered, [gaps.argmax() + 1])]
    return replace(row, reason=joined(row.reason, reasons.two_modes(modes)))


def _known(value: float) -> float | None:
    return None if math.isnan(value) else value
