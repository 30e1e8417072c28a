"""What else differs between two sets of processes, and might explain a change."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from clgauge.lists import listed
from clgauge.results.process import Process

_LABELS = {
    "os.name": "OS",
    "os.kernel": "OS kernel",
    "host_name": "host",
    "host.processor": "processor",
    "num_cpus": "processors",
    "cpu_scaling_enabled": "CPU frequency scaling",
    "opencl.platform_name": "platform",
    "opencl.device_name": "device name",
    "opencl.device_id": "device id",
    "opencl.compute_units": "compute units",
    "opencl.max_clock_mhz": "clock in MHz",
    "opencl.global_memory_bytes": "memory in bytes",
    "opencl.timer_resolution_ns": "timer resolution in ns",
    "clgauge.version": "suite version",
    "clgauge.arguments": "bench flags",
    "clgauge.command": "command",
    "library_version": "Google Benchmark",
    "library_build_type": "Google Benchmark build",
}
# These name the driver or the recording, or move by themselves. Any other key may be a user's own record.
_NO_EXPLANATION = re.compile(
    r"clgauge\..*|opencl\.(driver_.*|platform_version|extensions|features|limits)|os\.boot_id"
    r"|date|executable|load_avg|mhz_per_cpu|caches|json_schema_version"
)
_SETTING = "env."
_PART = re.compile(r"^driver\.(\w+)\.")


class Difference(NamedTuple):
    label: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.label} from {self.old} to {self.new}"


def differences(old: Sequence[Process], new: Sequence[Process]) -> list[Difference]:
    values = ((key, _values(old, key), _values(new, key)) for key in _telling_keys([*old, *new]))
    return [Difference(_label(key), listed(was), listed(now)) for key, was, now in values if was != now]


def peculiarities(siblings: Sequence[Process], own: Sequence[Process]) -> list[Difference]:
    """What all of a machine's siblings agree on, and it does not."""
    keys = (key for key in _telling_keys([*siblings, *own]) if key not in ("host_name", "opencl.device_id"))
    shared = {_label(key) for key in keys if len(_values(siblings, key)) == 1}
    return [difference for difference in differences(siblings, own) if difference.label in shared]


def mixed_settings(processes: Sequence[Process]) -> list[str]:
    """The settings that vary among processes that are about to be pooled."""
    keys = {key for process in processes for key in process.context if key.startswith(_SETTING)}
    keys |= {"os.kernel", "clgauge.arguments"}
    return [_label(key) for key in sorted(keys) if len(_values(processes, key)) > 1]


def _telling_keys(processes: Sequence[Process]) -> list[str]:
    others = {key for process in processes for key in process.context} - _LABELS.keys()
    return [*_LABELS, *sorted(key for key in others if not _NO_EXPLANATION.fullmatch(key))]


def _label(key: str) -> str:
    return _LABELS.get(key, _PART.sub(r"\1 ", key).removeprefix(_SETTING))


def _values(processes: Sequence[Process], key: str) -> set[str]:
    def value(process: Process) -> str:
        is_list = isinstance(process.context.get(key), list)
        return (" ".join(process.texts(key)) if is_list else process.text(key)) or "(none)"

    return set(map(value, processes))
