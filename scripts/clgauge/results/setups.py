"""Which processes ran on the same model of device, the same driver build, and the same machine."""

import re
import zlib
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from clgauge.lists import grouped, natural_order
from clgauge.results.process import Process

PCI_ADDRESS = re.compile(r"[0-9a-f]{4}:[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]")
_NO_ID = "00000000-0000-0000-0000-000000000000"  # as Rusticl gave it to clgauge 0.1.0
_INSTRUCTION_SET = re.compile(r"gfx[0-9]")  # ROCm's name for several cards
_AMD_BUILD = re.compile(r"[0-9]{4}\.[0-9]+ \(|3[0-9]{3}(\.[0-9]+)?$")  # such as 3590.0 (HSA1.1,LC)
_PART = "driver."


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

    def is_same_driver(self, other: "Setup") -> bool:
        """As far as the files show. Hashes of two lengths come from two functions."""
        rebuilt = len(self.driver_hash) == len(other.driver_hash) and self.driver_hash != other.driver_hash
        same_version = (self.platform, self.version) == (other.platform, other.version)
        return bool(self.version) and same_version and not rebuilt and not self.other_parts(other)

    def other_parts(self, other: "Setup") -> list[str]:
        """The compiler libraries, kernel modules, layers and preloads that differ, if both record them."""
        own, others = (driver_parts(setup.processes[0]) for setup in (self, other))
        if not all(is_described_in_full(setup.processes[0]) for setup in (self, other)):
            return []
        return sorted({key.split(".", 2)[-1] for key, _ in set(own) ^ set(others)})


def machine(process: Process) -> Machine:
    device_id = process.text("opencl.device_id")
    return Machine(process.text("host_name"), "" if device_id == _NO_ID else device_id)


def is_described_in_full(process: Process) -> bool:
    """Files of 0.1.0 record no capabilities, and no parts of the driver."""
    return "opencl.limits" in process.context


def driver_parts(process: Process) -> tuple[tuple[str, str], ...]:
    return tuple(sorted((key, process.text(key)) for key in process.context if key.startswith(_PART)))


def processor(process: Process) -> Hashable:
    """Its model. A virtual machine may hide that name, but the sizes of the caches tell generations apart."""
    caches = process.context.get("caches")
    listed = [cache for cache in caches if isinstance(cache, dict)] if isinstance(caches, list) else []
    return process.text("host.processor"), str([cache.get("size") for cache in listed])


def boot(process: Process) -> Hashable:
    return machine(process), process.text("os.boot_id")


def run(process: Process) -> Hashable:
    """Files that `clgauge run` did not record count as one run a folder and day."""
    unnamed = process.path.parent, process.date and process.date.date()
    return boot(process), process.text("clgauge.run") or unnamed


def vendor(platform: str) -> str:
    """Versions compare within this. A platform may be renamed, as "Intel(R) OpenCL HD Graphics" was."""
    return platform.partition(" ")[0]


def has_unordered_versions(versions: Iterable[str]) -> bool:
    """ROCm reports 3590 for 5.7, 3625 for 6.2, and 3581 for later builds."""
    return any(map(_AMD_BUILD.match, versions))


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
        name, (host, device_id) = _full_name(process), machine(process)
        # A PCI address means something on its own host only; a processor's model does everywhere.
        scope = "" if process.text("opencl.device_type") == "cpu" else host
        if PCI_ADDRESS.fullmatch(device_id):  # A slot outlasts its card.
            scope += f" {process.text('opencl.compute_units')}"
        return list(filter(None, [name and f"name {name}", device_id and f"id {scope} {device_id}"])) or [""]

    for first, *others in map(nodes, processes):
        for other in others:
            parents[root(other)] = root(first)
    models = grouped(processes, lambda process: root(nodes(process)[0])).values()
    return sorted(((_model_name(found), found) for found in models), key=lambda model: model[0])


def by_device(processes: Sequence[Process]) -> Iterator[tuple[str, list[Process]]]:
    """Twin devices of one host have a history each. One model on many hosts is a fleet, and has one."""
    for model, found in by_model(processes):
        twins = grouped(found, machine)
        on_one_host = len(twins) > 1 and len({twin.host for twin in twins}) == 1
        # A cloud machine gets another twin at each start, and then none has a history of its own.
        if on_one_host and all(twin.device_id and len(by_build(model, twins[twin])) > 1 for twin in twins):
            yield from ((f"{model} ({twin.device_id})", twins[twin]) for twin in sorted(twins))
        else:
            yield model, found


def by_build(device: str, processes: Sequence[Process]) -> list[Setup]:
    """The processes of one model of device, in order of platform, version and date."""
    keys = ("opencl.platform_name", "opencl.driver_version", "opencl.driver_hash")
    builds = grouped(processes, lambda process: (tuple(map(process.text, keys)), driver_parts(process)))
    by_date = {vendor(platform) for (platform, version, _), _ in builds if has_unordered_versions([version])}

    def rank(found: list[Process]) -> tuple[str, list[tuple[int, int, str]], float]:
        maker, version = vendor(found[0].text(keys[0])), found[0].text(keys[1])
        return maker, natural_order("" if maker in by_date else version), min(map(_started, found))

    versions, libraries = Counter(key[1] for key, _ in builds), Counter(key for key, _ in builds)
    setups = []
    for found in sorted(builds.values(), key=rank):
        platform, version, driver_hash = library = tuple(map(found[0].text, keys))
        build = driver_hash[:12] or platform
        if libraries[library] > 1:
            build += f"+{zlib.crc32(repr(driver_parts(found[0])).encode()):08x}"
        label = f"{version} ({build})" if versions[version] > 1 else version
        setups.append(Setup(device, platform, version, driver_hash, label, found))
    return setups


def _started(process: Process) -> float:
    return process.date.timestamp() if process.date else 0


def _model_name(processes: Sequence[Process]) -> str:
    latest = max(processes, key=_started)
    return _full_name(latest) or latest.text("opencl.device_id")


def _full_name(process: Process) -> str:
    """ROCm's name for the board may be missing, or be a mere "AMD Radeon Graphics"."""
    name, units = process.text("opencl.device_name"), process.text("opencl.compute_units")
    return f"{name} with {units} compute units" if units and _INSTRUCTION_SET.match(name) else name
