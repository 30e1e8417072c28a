"""For each device, the driver builds at which rows got worse or recovered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from clgauge.model import verdicts
from clgauge.model.changes import Change, outcome_changes, severity, timing_changes, unclear_steps
from clgauge.model.differences import differences, listed, mixed_settings
from clgauge.model.pairing import pair
from clgauge.model.setups import Setup, by_build, by_model, grouped, machine, vendor
from clgauge.model.steps import FEWEST_STEPS_FOR_SCATTER, Steps, steps_between
from clgauge.model.verdicts import DEFAULT_THRESHOLD
from clgauge.results.reading import Process
from clgauge.units import counted

__all__ = ["Change", "DeviceHistory", "history"]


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
        return sorted((change for change in self.changes if change.open and not change.control), key=severity)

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
    changes = [*timing_changes(setups, steps, threshold), *outcome_changes(setups)]
    positions = {setup.label: position for position, setup in enumerate(setups)}
    changes.sort(key=lambda change: (positions[change.version], severity(change)))
    notes = list(_notes(setups, steps, {change.version for change in changes}))
    suspects = sorted(unclear_steps(setups, steps, changes, threshold), key=severity)
    return DeviceHistory(setups[0].device, setups[-1].platform, setups, changes, notes, suspects)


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
        paired_by = pair(old.processes, new.processes).by
        if paired_by == "nothing":
            yield f"{new.label} and {old.label} have no host in common, so a change may be the machine's."
        if paired_by != "round" and (mixed := mixed_settings(new.processes)):
            yield f"The processes of {new.label} are pooled although they differ in: {', '.join(mixed)}."
        if others := differences(old.processes, new.processes):
            yield f"Also changed at {new.label}: {'; '.join(map(str, others))}."
