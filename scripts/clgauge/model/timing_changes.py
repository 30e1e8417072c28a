"""The builds at which rows got slower or recovered. A fit proposes the steps, and the model judges them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from clgauge import reasons
from clgauge.lists import grouped
from clgauge.model import stats
from clgauge.model.changes import Change, undone
from clgauge.model.estimate import estimate
from clgauge.model.gate import Gate
from clgauge.model.step_fit import Step, fit_steps
from clgauge.model.table import adjusted_table
from clgauge.model.verdicts import LARGE_CHANGE, timing_verdict
from clgauge.results.pairing import Pairing
from clgauge.results.series import comparable_stretches, machine_series
from clgauge.results.setups import Setup

_RETURNED_SHARE = 0.75


def timing_changes(setups: Sequence[Setup], names: Sequence[str], gate: Gate) -> list[Change]:
    """With the `unclear` steps to a much longer time. Of what several machines show, the largest."""
    all_series = machine_series(setups)
    questions = sum(len(series) - 1 for series in all_series)
    changes = [
        change
        for series in all_series
        for builds, rows in comparable_stretches(series, names)
        for name, steps in _judged_steps(builds, rows, gate, len(names), questions).items()
        for change in _with_recoveries(steps, gate.limits(name).threshold)
    ]
    changes.sort(
        key=lambda change: (change.open, change.verdict != "unclear", abs(math.log(change.ratio or 1)))
    )
    return list({(change.name, change.version): change for change in changes}.values())


def _judged_steps(
    builds: Sequence[Setup], names: Sequence[str], gate: Gate, rows: int, questions: int
) -> dict[str, list[Change]]:
    table = adjusted_table([process for build in builds for process in build.processes], names)
    position = np.repeat(np.arange(len(builds)), [len(build.processes) for build in builds])
    timed = stats.Groups(position).count(table.logs) > 0
    proposed = [
        (step, column) for column, steps in enumerate(fit_steps(table.logs, position)) for step in steps
    ]
    changes: dict[str, list[Change]] = {}
    for step, found in sorted(grouped(proposed, lambda each: each[0]).items()):
        columns = [column for _, column in found]
        old, new = (
            [process for build in part for process in build.processes]
            for part in (builds[step.start : step.end], builds[step.first : step.stop])
        )
        judged = estimate(table, Pairing("nothing", [(old, new)]), rows, questions, columns=np.array(columns))
        for column, bounds in zip(columns, judged.ratios, strict=True):
            name, measured = names[column], np.flatnonzero(timed[:, column])
            ratio, low, high = (each ** _reach(step) for each in bounds)
            before, after = measured[measured < step.end][-1], measured[measured >= step.first][0]
            since, version = (step.start, step.stop - 1) if step.gradual else (int(before), int(after))
            verdict = timing_verdict(ratio, low, high, gate.limits(name).threshold)
            interval = (low, high) if verdict in ("slower", "faster") else None
            change = Change(name, verdict, builds[version].label, builds[since].label, ratio, interval)
            changes.setdefault(name, []).append(replace(change, gradual=step.gradual))
    return changes


def _reach(step: Step) -> float:
    """A slope runs on past the middles of the two stretches that measure it."""
    middles_apart = (step.first + step.stop - step.start - step.end) / 2
    return (step.stop - 1 - step.start) / middles_apart if step.gradual else 1


def _with_recoveries(steps: Sequence[Change], threshold: float) -> list[Change]:
    """Only rows that got worse are asked whether they are back, so that takes less evidence than a step."""
    levels = list(accumulate((math.log(step.ratio or 1) for step in steps), initial=0.0))
    settled: list[Change] = []
    outstanding: list[Change] = []
    start = 0
    for at, step in enumerate(steps, 1):
        start = start if outstanding else at - 1
        level = levels[at] if step.verdict == "faster" else max(levels[at:])
        worst_loss = max(levels[start:at]) - levels[start]
        if outstanding and level - levels[start] < max((1 - _RETURNED_SHARE) * worst_loss, threshold):
            reason = "" if step.interval else reasons.UNPROVEN_RECOVERY
            settled += [undone(change, step.version) for change in outstanding]
            settled.append(replace(step, verdict="faster", recovered=True, reason=reason))
            outstanding = []
        elif step.verdict == "slower":
            outstanding.append(step)
        elif step.verdict == "faster" or (step.verdict == "unclear" and (step.ratio or 1) > 1 + LARGE_CHANGE):
            settled.append(step)
    return settled + outstanding
