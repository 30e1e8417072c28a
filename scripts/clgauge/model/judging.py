"""A verdict for every row of two sets of processes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from clgauge.model import metrics, stats
from clgauge.model.drift import LEVELS, Level
from clgauge.model.estimate import estimate
from clgauge.model.gate import Gate, Limits
from clgauge.model.outcomes import Side, outcome
from clgauge.model.pairing import Pairing
from clgauge.model.table import Kind, Table
from clgauge.model.verdicts import Metric, RowComparison, timing_verdict
from clgauge.results.names import is_control
from clgauge.units import format_change, format_time

_MODES_APART = math.log(1.3)
_GROWN = {
    "mean": "stalls or slow processes raised the mean",
    "cpu_time": "processor time grew",
    "host_memory_bytes": "host memory grew",
    "instructions": "instructions grew",
}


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
                row = _merged(found, row)
            elif not row.reason and (old.rows[name].unstable or new.rows[name].unstable):
                row = replace(row, reason="its time never settled in some processes")
            if row.exit_code and self.limits[name].accept == math.inf:
                row = _accepted(row, self.limits[name])
            rows[name] = replace(row, exit_code=0) if row.control else row
        return rows

    def measured(self, pairing: Pairing) -> dict[str, RowComparison]:
        """By the measures alone, whether or not the rows failed."""
        table, tested = self.table, sum(not is_control(name) for name in self.limits)
        ask = partial(estimate, pairing=pairing, rows=tested, questions=self.questions)
        time, others = ask(table, levels=self.levels), []
        for each in self.measures:
            levels = [level for level in self.levels if level in each.levels]
            others.append((each, ask(each.table, levels=levels, expected=each.metric == "mean").ratios()))
        bounds, at_most = time.ratios(), stats.ratios(time.at_most).tolist()
        old_logs, new_logs = (table.raw[table.lines(side)] for side in (pairing.old, pairing.new))
        old_ns, new_ns = (np.exp(stats.typical(logs)).tolist() for logs in (old_logs, new_logs))

        def judge(name: str, limits: Limits) -> RowComparison:
            column = table.columns[name]
            ratio, low, high = bounds[column]
            old_count, new_count = map(int, time.counts[:, column])
            row = RowComparison(
                name,
                "unclear",
                exit_code=3,
                reason="" if old_count else "never measured on both sides together",
                ratio=_known(ratio),
                old_ns=_known(old_ns[column]),
                new_ns=_known(new_ns[column]),
                processes=(old_count, new_count),
                doubt="too few",
            )
            if min(old_count, new_count) < self.fewest or math.isnan(at_most[column]):
                return row
            grown = {
                each.metric: ratios[column][0]
                for each, ratios in others
                if each.has_grown(
                    ratios[column][0], ratios[column][1], max(limits.threshold, limits.allowance)
                )
            }
            verdict = timing_verdict(ratio, low / (1 + limits.allowance), high, limits.threshold)
            tail_ratio = grown.pop("p99_ns", None)
            row = replace(
                row,
                verdict=verdict,
                interval=None if math.isnan(low) else (low, high),
                at_most=at_most[column],
                detectable=_known(time.detectable(column, limits.threshold)),
                metric="median",
                metric_ratio=ratio,
                tail_ratio=None if verdict == "slower" else tail_ratio,
                doubt="drift" if time.drift_dominates[column] else "noise",
                kind=Kind(table.kinds[column]),
            )
            row = _gated(row, grown, limits)
            return _with_modes(row, new_logs[:, column]) if row.exit_code else row

        return {name: judge(name, limits) for name, limits in self.limits.items()}


def _gated(row: RowComparison, grown: dict[Metric, float], limits: Limits) -> RowComparison:
    """A row passes only if nothing has clearly grown, and its time is shown to be within the tolerance."""
    ratio, at_most = row.ratio or 1, row.at_most or math.inf
    worse: dict[Metric, float] = {"median": ratio, **grown} if row.verdict == "slower" else grown
    if not worse and at_most < 1 + limits.tolerance:
        return replace(row, exit_code=0, doubt=None)
    for metric, size in worse.items():
        if size > limits.accept:
            reason = f"{_GROWN[metric]}: {format_change(size)}" if metric in _GROWN else ""
            row = replace(row, verdict="slower" if metric in ("median", "mean") else "heavier", reason=reason)
            return replace(row, exit_code=1, metric=metric, metric_ratio=size, doubt=None)
    return _accepted(row, limits) if at_most < limits.accept else replace(row, verdict="unclear")


def _accepted(row: RowComparison, limits: Limits) -> RowComparison:
    reason = f"{limits.reason} ({row.reason})" if row.reason else limits.reason
    return replace(row, verdict="accepted", exit_code=0, reason=reason, doubt=None)


def _merged(found: RowComparison, measured: RowComparison) -> RowComparison:
    """An outcome, with as much of the measures as still means something."""
    if found.verdict == "fixed" and measured.at_most and measured.exit_code:
        return measured
    if found.verdict in ("fixed", "changed"):
        found = replace(found, ratio=measured.ratio, interval=measured.interval, processes=measured.processes)
    new_ns = None if found.verdict == "broken" else measured.new_ns
    return replace(found, old_ns=measured.old_ns, new_ns=new_ns)


def _with_modes(row: RowComparison, logs: stats.Array) -> RowComparison:
    """Names the two modes of the new processes, if a gap between them is wider than all the rest."""
    ordered = np.sort(logs[np.isfinite(logs)])
    gaps = np.diff(ordered)
    if len(gaps) < 2 or gaps.max() < max(_MODES_APART, gaps.sum() / 2):
        return row
    modes = np.split(ordered, [gaps.argmax() + 1])
    named = " and ".join(f"{format_time(math.exp(np.median(mode)))} in {len(mode)}" for mode in modes)
    reason = "; ".join(filter(None, [row.reason, f"two modes: {named} of {len(ordered)} processes"]))
    return replace(row, reason=reason)


def _known(value: float) -> float | None:
    return None if math.isnan(value) else value
