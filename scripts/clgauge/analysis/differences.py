"""What else differs between two sets of processes, and might explain a change."""

from collections.abc import Sequence
from typing import NamedTuple

from clgauge.analysis.setups import natural_order
from clgauge.results import Process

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
    "library_version": "Google Benchmark",
    "library_build_type": "Google Benchmark build",
}
_SETTING = "env."
_MOST_VALUES = 4


class Difference(NamedTuple):
    label: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.label} from {self.old} to {self.new}"


def differences(old: Sequence[Process], new: Sequence[Process]) -> list[Difference]:
    settings = {key for process in (*old, *new) for key in process.context if key.startswith(_SETTING)}
    found = []
    for key in (*_LABELS, *sorted(settings)):
        before, after = _values(old, key), _values(new, key)
        if before != after:
            found.append(Difference(_label(key), listed(before), listed(after)))
    return found


def mixed_settings(processes: Sequence[Process]) -> list[str]:
    """The settings that vary among processes that are about to be pooled."""
    keys = {key for process in processes for key in process.context if key.startswith(_SETTING)}
    keys |= {"os.kernel", "clgauge.arguments"}
    return [_label(key) for key in sorted(keys) if len(_values(processes, key)) > 1]


def listed(values: set[str]) -> str:
    ordered = sorted(values, key=lambda value: (natural_order(value), value))
    rest = len(ordered) - _MOST_VALUES
    return ", ".join(ordered[:_MOST_VALUES]) + (f" and {rest} more" if rest > 0 else "")


def _label(key: str) -> str:
    return _LABELS.get(key, key.removeprefix(_SETTING))


def _values(processes: Sequence[Process], key: str) -> set[str]:
    def value(process: Process) -> str:
        is_list = isinstance(process.context.get(key), list)
        return (" ".join(process.texts(key)) if is_list else process.text(key)) or "(none)"

    return set(map(value, processes))
