"""For each device, the driver builds at which rows got worse or recovered."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from clgauge import stats
from clgauge.analysis import verdicts
from clgauge.analysis.change_points import Move, find_moves
from clgauge.analysis.differences import differences, listed, mixed_settings
from clgauge.analysis.pairing import pair
from clgauge.analysis.setups import Setup, by_build, by_model, grouped, machine, vendor
from clgauge.analysis.steps import FEWEST_STEPS_FOR_SCATTER, Steps, steps_between
from clgauge.analysis.summary import RowSummary
from clgauge.analysis.verdicts import DEFAULT_THRESHOLD, LARGE_CHANGE, WORST_FIRST, Verdict
from clgauge.names import is_control
from clgauge.results import Process
from clgauge.units import counted

Series = Sequence[tuple[Setup, RowSummary]]  # one row, in each build that has it


@dataclass(frozen=True)
class Change:
    name: str
    verdict: Verdict
    version: str  # the label of the first build that shows it, or of the last build of a drift
    since: str  # the label of the build that it is measured against
    ratio: float | None = None
    interval: tuple[float, float] | None = None
    gradual: bool = False
    recovered: bool = False  # it brings the row back to where it was before it got worse
    undone_in: str = ""  # for a change for the worse: the build that recovered from it, if any has
    reason: str = ""

    @property
    def control(self) -> bool:
        return is_control(self.name)

    @property
    def open(self) -> bool:
        """Whether the newest build still suffers from it."""
        return self.verdict in ("slower", "broken", "changed") and not (self.undone_in or self.recovered)


@dataclass(frozen=True)
class DeviceHistory:
    device: str
    platform: str
    setups: list[Setup]  # oldest first
    changes: list[Change]  # by build, and worst first within each
    notes: list[str]
    suspects: list[Change]  # `unclear` steps to a much longer time, the largest first

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.device or "unknown device", self.platform]))

    @cached_property
    def builds(self) -> dict[str, Setup]:
        return {setup.label: setup for setup in self.setups}

    @property
    def outstanding(self) -> list[Change]:
        """The changes for the worse that the newest build still has, worst first."""
        return sorted(
            (change for change in self.changes if change.open and not change.control), key=_severity
        )

    @property
    def headline(self) -> str:
        if not self.changes:
            return "No clear change found." if self.suspects else "No change found."
        changed, worse = ({change.name for change in found} for found in (self.changes, self.outstanding))
        still = f"{len(worse)} still worse" if worse else "none is still worse"
        return f"{counted(len(changed), 'row')} changed; {still} in the newest build."


def history(processes: Sequence[Process], *, threshold: float = DEFAULT_THRESHOLD) -> list[DeviceHistory]:
    return [
        _device_history(setups, threshold)
        for device, found in _devices(processes)
        for setups in grouped(by_build(device, found), lambda setup: vendor(setup.platform)).values()
    ]


def _devices(processes: Sequence[Process]) -> Iterator[tuple[str, list[Process]]]:
    """Twin devices of one host have a history each. One model on many hosts is a fleet, and has one."""
    for model, found in by_model(processes):
        twins = grouped(found, machine)
        on_one_host = len(twins) > 1 and len({twin.host for twin in twins}) == 1
        # A cloud machine gets another twin at each start, and then none has a history of its own.
        if on_one_host and all(twin.device_id and len(by_build(model, twins[twin])) > 1 for twin in twins):
            yield from ((f"{model} ({twin.device_id})", twins[twin]) for twin in sorted(twins))
        else:
            yield model, found


def _device_history(setups: list[Setup], threshold: float) -> DeviceHistory:
    steps = steps_between(setups)
    changes = [*_timing_changes(setups, steps, threshold), *_outcome_changes(setups)]
    positions = {setup.label: position for position, setup in enumerate(setups)}
    changes.sort(key=lambda change: (positions[change.version], _severity(change)))
    notes = list(_notes(setups, steps, {change.version for change in changes}))
    suspects = sorted(_suspects(setups, steps, changes, threshold), key=_severity)
    return DeviceHistory(setups[0].device, setups[-1].platform, setups, changes, notes, suspects)


def _suspects(
    setups: Sequence[Setup], steps: Steps, changes: Sequence[Change], threshold: float
) -> Iterator[Change]:
    """The steps for which `compare` would exit 3."""
    explained = {(change.name, change.version) for change in changes}
    large = stats.ratios(steps.change) > 1 + max(LARGE_CHANGE, threshold)
    for build, column in np.argwhere(large).tolist():
        name, version = steps.names[column], setups[build].label
        if (name, version) not in explained and not is_control(name):
            since = setups[np.flatnonzero(steps.timed[:build, column])[-1]].label
            yield Change(name, "unclear", version, since, math.exp(steps.change[build, column]))


def _severity(change: Change) -> tuple[bool, int, float]:
    return change.control, WORST_FIRST.index(change.verdict), -abs(math.log(change.ratio or 1))


def _timing_changes(setups: Sequence[Setup], steps: Steps, threshold: float) -> Iterator[Change]:
    for column, name in enumerate(steps.names):
        timed = np.flatnonzero(steps.timed[:, column])
        # A step that cannot be compared, as across revisions, starts a new series.
        for builds in np.split(timed, np.flatnonzero(np.isnan(steps.change[timed, column]))):
            change, low, high = (array[builds[1:], column] for array in (steps.change, steps.low, steps.high))
            if moves := list(find_moves(change, low, high, threshold)):
                yield from _with_recoveries(name, moves, [setups[build].label for build in builds], threshold)


def _with_recoveries(
    name: str, moves: Sequence[Move], labels: Sequence[str], threshold: float
) -> list[Change]:
    settled: list[Change] = []
    outstanding: list[Change] = []
    loss = worst_loss = 0.0
    for move in moves:
        ratio, low, high = move.ratios()
        change = Change(
            name, move.verdict(threshold), labels[move.end], labels[move.start], ratio, (low, high)
        )
        change = replace(change, gradual=move.end - move.start > 1)
        if change.verdict == "faster" and not outstanding:
            settled.append(change)
            continue
        loss += move.change
        worst_loss = max(loss, worst_loss)
        if loss < min(max(move.change - move.low, threshold), worst_loss / 2):
            settled += [_undone(old, change.version) for old in outstanding]
            settled.append(replace(change, recovered=True))
            outstanding, loss, worst_loss = [], 0.0, 0.0
        else:
            outstanding.append(change)
    return settled + outstanding


def _outcome_changes(setups: Sequence[Setup]) -> Iterator[Change]:
    """Rows that broke, were fixed, or compute something else."""
    rows = (row for setup in setups for process in setup.processes for row in process.rows.values())
    known_revisions = {setup.label: verdicts.revisions(setup.processes) for setup in setups}
    for name in dict.fromkeys(row.name for row in rows if not row.ok or row.digest):
        series = [
            (setup, RowSummary(name, found))
            for setup in setups
            if (found := [process.rows[name] for process in setup.processes if name in process.rows])
        ]
        yield from _failures(name, series)
        yield from _other_outputs(name, series, known_revisions)


def _failures(name: str, series: Series) -> Iterator[Change]:
    fixed_in = ""
    for (before, old), (after, new) in reversed(list(pairwise(series))):
        if reason := verdicts.breakage(name, before.processes, after.processes):
            yield Change(name, "broken", after.label, before.label, undone_in=fixed_in, reason=reason)
        elif reason := verdicts.repair(old, new):
            fixed_in = after.label
            yield Change(name, "fixed", after.label, before.label, recovered=True, reason=reason)


def _other_outputs(name: str, series: Series, revisions: Mapping[str, verdicts.Revisions]) -> list[Change]:
    changes: list[Change] = []
    left_at: dict[str | None, int] = {}  # for each digest, the change that moved away from it
    for (before, old), (after, new) in pairwise((setup, row) for setup, row in series if row.digest):
        revised = verdicts.revision_change(name, revisions[before.label], revisions[after.label])
        if not revised and (reason := verdicts.output_change(old, new)):
            back = new.digest in left_at
            if back:
                undone = changes[left_at[new.digest] :]
                changes[-len(undone) :] = [_undone(change, after.label) for change in undone]
            left_at[old.digest] = len(changes)
            changes.append(Change(name, "changed", after.label, before.label, recovered=back, reason=reason))
    return changes


def _undone(change: Change, version: str) -> Change:
    return replace(change, undone_in=version) if change.open else change


def _notes(setups: Sequence[Setup], steps: Steps, changed_in: set[str]) -> Iterator[str]:
    if len(setups) == 1:
        yield "These results name only one driver build, so there is nothing to compare."
    untested = np.isfinite(steps.change).any(axis=1) & np.isnan(steps.low).all(axis=1)
    if labels := {setups[index].label for index in np.flatnonzero(untested).tolist()}:
        yield (
            f"Times were not judged at {listed(labels)}: that takes "
            f"several processes a build, or more than {FEWEST_STEPS_FOR_SCATTER} builds."
        )
    for old, new in pairwise(setups):
        before, after = verdicts.revisions(old.processes), verdicts.revisions(new.processes)
        if revised := {family for family in after if len(after[family] | before.get(family, set())) > 1}:
            yield f"At {new.label} the benchmarks of {listed(revised)} changed, so that step is left out."
        if new.label not in changed_in:
            continue
        if pair(old.processes, new.processes).by == "nothing":
            yield f"{new.label} and {old.label} have no host in common, so a change may be the machine's."
        if mixed := mixed_settings(new.processes):
            yield f"The processes of {new.label} are pooled although they differ in: {', '.join(mixed)}."
        if others := differences(old.processes, new.processes):
            yield f"Also changed at {new.label}: {'; '.join(map(str, others))}."
