"""Which processes ran on the same model of device, the same driver build, and the same machine."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from clgauge.results.reading import Process

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

_COMMIT = re.compile(r"\b(?:g|(?=\d*[a-f]))[0-9a-f]{7,40}\b")
_PCI_ADDRESS = re.compile(r"[0-9a-f]{4}:[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]")
_PRERELEASES = ("dev", "devel", "pre", "alpha", "beta", "rc")


class Machine(NamedTuple):
    """One physical device."""

    host: str
    device_id: str

    def __str__(self) -> str:
        return " ".join(self).strip() or "an unnamed machine"


@dataclass(frozen=True)
class Setup:
    """One driver build on one model of device. What the files do not say is empty."""

    device: str
    platform: str
    version: str
    driver_hash: str
    label: str  # the version, made unique among the builds for this device
    processes: list[Process]

    @property
    def title(self) -> str:
        return (
            ", ".join(filter(None, [self.device, self.label and f"driver {self.label}"])) or "unknown device"
        )


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def machine(process: Process) -> Machine:
    return Machine(process.text("host_name"), process.text("opencl.device_id"))


def boot(process: Process) -> Hashable:
    return machine(process), process.text("os.boot_id")


def run(process: Process) -> Hashable:
    """Files that `clgauge run` did not record count as one run a folder and day."""
    unnamed = process.path.parent, process.date and process.date.date()
    return boot(process), process.text("clgauge.run") or unnamed


def vendor(platform: str) -> str:
    """Versions compare within this. A platform may be renamed, as "Intel(R) OpenCL HD Graphics" was."""
    return platform.partition(" ")[0]


def natural_order(version: str) -> list[tuple[int, int, str]]:
    """5.9 before 5.10, and 6.0-rc1 before 6.0 before 6.0.1. A commit's hash has no order."""

    def rank(part: str) -> tuple[int, int, str]:
        if part in _PRERELEASES:
            return 0, _PRERELEASES.index(part), ""
        digits = part.lstrip("0")
        return (3, len(digits), digits) if part.isdigit() else (2, 0, part)

    return [*map(rank, re.findall(r"[0-9]+|[a-z]+", _COMMIT.sub("", version.lower()))), (1, 0, "")]


def by_setup(processes: Sequence[Process]) -> list[Setup]:
    """In order of device, platform, version and date."""
    return [setup for device, found in by_model(processes) for setup in by_build(device, found)]


def by_model(processes: Sequence[Process]) -> list[tuple[str, list[Process]]]:
    """Each model's latest name and its processes.

    Either a name or an id in common makes one model: twin GPUs share the name, and a driver that renames
    its device keeps the id.
    """
    parents: dict[str, str] = {}

    def root(node: str) -> str:
        while parents.setdefault(node, node) != node:
            node = parents[node]
        return node

    def nodes(process: Process) -> list[str]:
        name, (host, device_id) = process.text("opencl.device_name"), machine(process)
        # A PCI address means something on its own host only; a processor's model does everywhere.
        scope = "" if process.text("opencl.device_type") == "cpu" else host
        if _PCI_ADDRESS.fullmatch(device_id):  # A slot outlasts its card.
            scope += f" {process.text('opencl.compute_units')}"
        return list(filter(None, [name and f"name {name}", device_id and f"id {scope} {device_id}"])) or [""]

    for first, *others in map(nodes, processes):
        for other in others:
            parents[root(other)] = root(first)
    models = grouped(processes, lambda process: root(nodes(process)[0])).values()
    return sorted(((_model_name(found), found) for found in models), key=lambda model: model[0])


def by_build(device: str, processes: Sequence[Process]) -> list[Setup]:
    """The processes of one model of device, in order of platform, version and date."""
    keys = ("opencl.platform_name", "opencl.driver_version", "opencl.driver_hash")
    builds = grouped(processes, lambda process: tuple(map(process.text, keys)))
    order = sorted(
        builds, key=lambda key: (vendor(key[0]), natural_order(key[1]), min(map(_started, builds[key])))
    )
    uses = Counter(version for _, version, _ in order)
    setups = []
    for platform, version, driver_hash in order:
        label = f"{version} ({driver_hash[:12] or platform})" if uses[version] > 1 else version
        found = builds[platform, version, driver_hash]
        setups.append(Setup(device, platform, version, driver_hash, label, found))
    return setups


def _started(process: Process) -> float:
    return process.date.timestamp() if process.date else 0


def _model_name(processes: Sequence[Process]) -> str:
    latest = max(processes, key=_started)
    return latest.text("opencl.device_name") or latest.text("opencl.device_id")
