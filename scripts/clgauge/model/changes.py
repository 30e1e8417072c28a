"""What happened to each row over a series of driver builds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from clgauge import reasons
from clgauge.model.outcomes import Side, outcome
from clgauge.model.verdicts import WORST_FIRST, Verdict
from clgauge.results.capabilities import losses
from clgauge.results.names import EXIT_ROW, is_control
from clgauge.results.process import row_names, selected_names
from clgauge.results.setups import Setup, is_described_in_full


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


def undone(change: Change, version: str) -> Change:
    return replace(change, undone_in=version) if change.open else change


def outcome_changes(setups: Sequence[Setup]) -> Iterator[Change]:
    """Rows that broke, went missing, were fixed, or compute something else."""
    yield from _gaps(setups)
    yield from _lost_capabilities(setups)
    rows = (row for setup in setups for process in setup.processes for row in process.rows.values())
    names = dict.fromkeys(row.name for row in rows if not row.ok or row.digest or row.timer_fault)
    sides = [
        (setup.label, Side([process.with_rows(names) for process in setup.processes])) for setup in setups
    ]
    for name in names:
        if name != EXIT_ROW:
            series = [(label, side) for label, side in sides if name in side.rows]
            yield from _failures(name, series)
            yield from _other_outputs(name, [each for each in series if each[1].rows[name].times_ns])


def _gaps(setups: Sequence[Setup]) -> Iterator[Change]:
    """What leaves no trace in other builds: a selected row that is missing, and a crash at exit."""

    def troubles(setup: Setup) -> set[str]:
        present = set(row_names(setup.processes))
        return selected_names(setup.processes) - present | present & {EXIT_ROW}

    found = list(map(troubles, setups))
    for index in range(1, len(setups)):
        for name in sorted(found[index] - found[index - 1]):
            ends = (setups[later].label for later in range(index, len(setups)) if name not in found[later])
            verdict: Verdict = "broken" if name == EXIT_ROW else "missing"
            reason = reasons.FAILED_OUTSIDE_ROWS if name == EXIT_ROW else reasons.NEVER_MEASURED
            labels = setups[index].label, setups[index - 1].label
            yield Change(name, verdict, *labels, undone_in=next(ends, ""), reason=reason)


def _lost_capabilities(setups: Sequence[Setup]) -> Iterator[Change]:
    known = [setup for setup in setups if any(map(is_described_in_full, setup.processes))]
    for at, (old, new) in enumerate(pairwise(known)):
        for name, reason in losses(old.processes, new.processes).items():
            back = (one.label for one in known[at + 2 :] if name not in losses(old.processes, one.processes))
            yield Change(name, "broken", new.label, old.label, undone_in=next(back, ""), reason=reason)


def _failures(name: str, series: Sequence[tuple[str, Side]]) -> Iterator[Change]:
    fixed_in = ""
    for (before, old), (after, new) in reversed(list(pairwise(series))):
        found = outcome(name, old, new)
        if found and found.verdict == "broken" and not found.still_failing:
            yield Change(name, "broken", after, before, undone_in=fixed_in, reason=found.reason)
        elif found and found.verdict == "fixed":
            fixed_in = after
            yield Change(name, "fixed", after, before, recovered=True, reason=found.reason)


def _other_outputs(name: str, series: Sequence[tuple[str, Side]]) -> list[Change]:
    changes: list[Change] = []
    left_at: dict[str | None, int] = {}  # for each stable output, the change that moved away from it
    for (before, old), (after, new) in pairwise(series):
        was, now = old.rows[name].digest, new.rows[name].digest
        found = outcome(name, old, new)
        if now != was and now in left_at:
            since = left_at.pop(now)
            changes[since:] = [undone(change, after) for change in changes[since:]]
            reason = reasons.earlier_output(now)
            changes.append(Change(name, "changed", after, before, recovered=True, reason=reason))
        elif found and found.verdict == "changed":
            left_at[was] = len(changes)
            changes.append(Change(name, "changed", after, before, reason=found.reason))
    return changes
