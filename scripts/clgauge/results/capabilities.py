"""The extensions, features and limits that one driver has and another lacks."""

from collections.abc import Mapping, Sequence

from clgauge.lists import grouped
from clgauge.results.process import Process, finite
from clgauge.results.setups import by_model, is_described_in_full, machine

CAPABILITY = "capability/"  # starts the name of the row that stands for a loss

_LISTS = {"opencl.extensions": "extension", "opencl.features": "feature"}
_LIMITS = "opencl.limits"
# Larger limits follow the size of memory, of which each driver keeps another little for itself.
_LARGE_LIMIT, _LEAST_LARGE_FALL = 2**20, 0.05
# On a device that shares the host's memory, these follow that memory or its caches.
_OF_THE_HOST = ("MEM", "BUFFER", "IMAGE2D", "IMAGE3D", "VARIABLE")


def losses(old: Sequence[Process], new: Sequence[Process]) -> dict[str, str]:
    """Each lost capability's row, with the reason. Files that record none show no loss."""
    old, new = ([one for one in side if is_described_in_full(one)] for side in (old, new))
    if not (old and new) or len(by_model([*old, *new])) > 1:
        return {}
    before, after = (grouped(side, lambda one: machine(one).host) for side in (old, new))
    found: dict[str, str] = {}
    for host in before.keys() & after.keys():
        found |= _gone(before[host], after[host]) | _fallen(before[host], after[host])
    if not before.keys() & after.keys():
        fallen = _fallen(old, new).items()
        found = _gone(old, new) | {
            name: why for name, why in fallen if not any(map(name.count, _OF_THE_HOST))
        }
    return {CAPABILITY + name: found[name] for name in sorted(found)}


def _gone(old: Sequence[Process], new: Sequence[Process]) -> dict[str, str]:
    def in_all(side: Sequence[Process], key: str) -> set[str]:
        return set.intersection(*(set(one.texts(key)) for one in side))

    return {
        name: f"the {kind} is gone"
        for key, kind in _LISTS.items()
        for name in in_all(old, key) - in_all(new, key)
    }


def _fallen(old: Sequence[Process], new: Sequence[Process]) -> dict[str, str]:
    """A limit that varies from process to process has fallen only if it is now always lower."""
    before, after = list(map(_limits, old)), list(map(_limits, new))
    fallen = {}
    for name in before[0]:
        was, now = min(each.get(name, 0) for each in before), max(each.get(name, 0) for each in after)
        if now < was * (1 - _LEAST_LARGE_FALL * (was > _LARGE_LIMIT)):
            fallen[name] = f"the limit fell from {was:,.0f} to {now:,.0f}"
    return fallen


def _limits(process: Process) -> dict[str, float]:
    limits = process.context[_LIMITS]
    return {name: finite(value) or 0 for name, value in limits.items()} if isinstance(limits, Mapping) else {}
