"""What happened to each row over a series of driver builds."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from clgauge.model import stats, verdicts
from clgauge.model.change_points import Move, find_moves, noisy_return
from clgauge.model.setups import Setup
from clgauge.model.steps import Steps
from clgauge.model.summary import RowSummary
from clgauge.model.verdicts import LARGE_CHANGE, WORST_FIRST, Verdict
from clgauge.results.names import EXIT_ROW, is_control
from clgauge.results.reading import row_names, selected_names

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
        return self.verdict in ("slower", "broken", "changed", "missing") and not (
            self.undone_in or self.recovered
        )


def severity(change: Change) -> tuple[bool, int, float]:
    return change.control, WORST_FIRST.index(change.verdict), -abs(math.log(change.ratio or 1))


def timing_changes(setups: Sequence[Setup], steps: Steps, threshold: float) -> Iterator[Change]:
    for column, name in enumerate(steps.names):
        timed = np.flatnonzero(steps.timed[:, column])
        # A step that cannot be compared, as across revisions, starts a new series.
        for builds in np.split(timed, np.flatnonzero(np.isnan(steps.change[timed, column]))):
            change, low, high = (array[builds[1:], column] for array in (steps.change, steps.low, steps.high))
            if moves := list(find_moves(change, low, high, threshold)):
                labels = [setups[build].label for build in builds]
                yield from _with_recoveries(name, moves, change, labels, threshold)


def _with_recoveries(
    name: str, moves: Sequence[Move], steps: stats.Array, labels: Sequence[str], threshold: float
) -> list[Change]:
    settled: list[Change] = []
    outstanding: list[Change] = []
    loss = worst_loss = 0.0
    for move, stop in zip(moves, [*(move.start for move in moves[1:]), len(steps)], strict=True):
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
        if loss >= min(max(move.change - move.low, threshold), worst_loss / 2):
            outstanding.append(change)
            if not (back := noisy_return(steps[move.end : stop], loss)):
                continue
            builds, gain = back
            reason = "back where it was, although the step is too noisy to prove"
            change = Change(
                name, "faster", labels[move.end + builds], change.version, math.exp(gain), reason=reason
            )
        settled += [*(_undone(old, change.version) for old in outstanding), replace(change, recovered=True)]
        outstanding, loss, worst_loss = [], 0.0, 0.0
    return settled + outstanding


def outcome_changes(setups: Sequence[Setup]) -> Iterator[Change]:
    """Rows that broke, were fixed, or compute something else."""
    rows = (row for setup in setups for process in setup.processes for row in process.rows.values())
    known_revisions = {setup.label: verdicts.revisions(setup.processes) for setup in setups}
    yield from _gaps(setups)
    for name in dict.fromkeys(
        row.name for row in rows if (not row.ok or row.digest) and row.name != EXIT_ROW
    ):
        series = [
            (setup, RowSummary(name, found))
            for setup in setups
            if (found := [process.rows[name] for process in setup.processes if name in process.rows])
        ]
        yield from _failures(name, series)
        yield from _other_outputs(name, series, known_revisions)


def _gaps(setups: Sequence[Setup]) -> Iterator[Change]:
    """What leaves no trace in other builds: a selected row that is missing, and a crash at exit."""

    def troubles(setup: Setup) -> set[str]:
        present = set(row_names(setup.processes))
        return selected_names(setup.processes) - present | present & {EXIT_ROW}

    found = list(map(troubles, setups))
    for index in range(1, len(setups)):
        for name in sorted(found[index] - found[index - 1]):
            end = next(
                (setups[later].label for later in range(index, len(setups)) if name not in found[later]), ""
            )
            verdict: Verdict = "broken" if name == EXIT_ROW else "missing"
            reason = (
                "bench failed after its last row" if name == EXIT_ROW else "selected, but not in the results"
            )
            yield Change(
                name, verdict, setups[index].label, setups[index - 1].label, undone_in=end, reason=reason
            )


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


def unclear_steps(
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
