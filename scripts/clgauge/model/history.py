"""For each device, the driver builds at which rows got worse or recovered."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from clgauge.lists import grouped
from clgauge.model.changes import Change, outcome_changes, severity
from clgauge.model.gate import Gate
from clgauge.model.parts import matters
from clgauge.model.timing_changes import timing_changes
from clgauge.results.names import total_of
from clgauge.results.process import Process, row_names, selected_names
from clgauge.results.setups import Setup, by_build, by_device, vendor
from clgauge.results.summary import summarize


@dataclass(frozen=True)
class DeviceHistory:
    device: str
    platform: str
    setups: list[Setup]  # oldest first
    changes: list[Change]  # by build, and worst first within each
    suspects: list[Change]  # `unclear` steps to a much longer time, the largest first
    rows: list[str]  # those that were looked at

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


def history(processes: Sequence[Process], gate: Gate) -> list[DeviceHistory]:
    histories = [
        _device_history(setups, gate)
        for device, found in by_device(processes)
        for setups in grouped(by_build(device, found), lambda setup: vendor(setup.platform)).values()
    ]
    changed = {change.name for device in histories for change in device.changes}
    chosen = set(gate.chosen({*row_names(processes), *selected_names(processes), *changed}))

    def kept(changes: list[Change]) -> list[Change]:
        return [change for change in changes if change.name in chosen]

    return [replace(one, changes=kept(one.changes), suspects=kept(one.suspects)) for one in histories]


def _device_history(setups: list[Setup], gate: Gate) -> DeviceHistory:
    names = row_names(process for setup in setups for process in setup.processes)
    if any(map(total_of, names)):
        builds = [summarize(setup.processes) for setup in setups]
        names = [name for name in names if any(matters(name, rows) for rows in builds)]
    every = [*timing_changes(setups, names, gate), *outcome_changes(setups)]
    found = [_under_policy(change, gate) for change in every]
    positions = {setup.label: position for position, setup in enumerate(setups)}
    changes = [change for change in found if change.verdict != "unclear"]
    changes.sort(key=lambda change: (positions[change.version], severity(change)))
    suspects = [change for change in found if change.verdict == "unclear" and not change.control]
    suspects.sort(key=severity)
    rows = list(filter(gate.judges, names))
    return DeviceHistory(setups[0].device, setups[-1].platform, setups, changes, suspects, rows)


def _under_policy(change: Change, gate: Gate) -> Change:
    limits = gate.limits(change.name)
    if change.open and (change.ratio or math.inf) <= limits.accept:
        return replace(change, verdict="accepted", reason=limits.reason)
    return change
