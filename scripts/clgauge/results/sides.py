"""Which results may be held against each other."""

from collections.abc import Iterable, Sequence

from clgauge.errors import InputError
from clgauge.lists import listed
from clgauge.results.names import is_control
from clgauge.results.process import Process, row_names
from clgauge.results.setups import Setup, by_model, by_setup


def two_setups(old: Sequence[Process], new: Sequence[Process], across_devices: bool) -> tuple[Setup, Setup]:
    """One driver a side, on one model of device, with rows in common."""
    remedy = "name a folder of one, or use clgauge history"
    before, after = only_setup(old, "the old results", remedy), only_setup(new, "the new results", remedy)
    if before.device and after.device and len(by_model([*old, *new])) > 1 and not across_devices:
        raise InputError(
            f"these are different devices, {before.device} and {after.device}; "
            "--across-devices compares them anyway"
        )
    _require_common_rows(set(row_names(old)), set(row_names(new)))
    return before, after


def refuse_overlap(old: Iterable[Process], new: Iterable[Process]) -> None:
    """A file that is on both sides, itself or as a copy, would be evidence that nothing changed."""
    baseline = {process.fingerprint for process in old}
    for process in new:
        if process.fingerprint in baseline:
            raise InputError(f"{process.path} is among both the old and the new results; keep them apart")


def _require_common_rows(old: set[str], new: set[str]) -> None:
    if not (common := old & new):
        raise InputError("the old and the new results have no row in common")
    if all(map(is_control, common)) and not all(map(is_control, old | new)):
        raise InputError(
            "the old and the new results have no row in common but controls, which use no driver"
        )


def only_setup(processes: Sequence[Process], subject: str, remedy: str) -> Setup:
    setups = by_setup(processes)
    if not setups:
        raise InputError(f"{subject} hold none of the rows")
    if len(setups) == 1:
        return setups[0]
    devices = {setup.device or "unknown" for setup in setups}
    drivers = {setup.label or "unknown" for setup in setups}
    mix = f"devices ({listed(devices)})" if len(devices) > 1 else f"drivers ({listed(drivers)})"
    first, second = (setup.processes[0].path for setup in setups[:2])
    raise InputError(f"{subject} mix {mix}, as in {first} and {second}; {remedy}")
