"""What the model is fitted to: a logarithm for each process and row, and what is known of each."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from clgauge.model import canaries, stats
from clgauge.model.stats import Array, Labels, Mask
from clgauge.results.names import clock, is_control, is_host_transfer
from clgauge.results.process import Process, Row, row_names
from clgauge.results.setups import boot, machine, processor, run


class Kind(IntEnum):
    SHORT = 0  # under 100 µs, so that the launch dominates
    HOST = 1  # longer, with much of the time spent outside kernels: builds, transfers, libraries
    KERNEL = 2  # longer, and spent in a kernel


_SHORT_NS, _LAUNCH_NS = 100e3, 10e3
_KERNEL_SHARE = 0.8


@dataclass(frozen=True)
class Table:
    """One line a process and one column a row."""

    processes: Mapping[Process, int]
    columns: Mapping[str, int]
    units: Labels  # for each process, the numbers of its run, boot, machine and model of processor
    logs: Array
    raw: Array  # the times as they were measured
    host: Array  # the part of each value that was the host's doing, and is not in `logs`
    kinds: Labels
    controls: Mask
    exposure: Array  # how far the row follows the host: 0 for a GPU's long kernel, 1 for a build
    on_bus: Array  # the share of its time in which it moves data between the host and the device
    adjusted: Mask
    adjustment: canaries.Adjustment | None = None

    def lines(self, processes: Iterable[Process]) -> Labels:
        return np.array([self.processes[process] for process in processes])

    def values(self, value: Callable[[Row], float | None]) -> Array:
        return _values(list(self.processes), self.columns, value)


def raw_table(processes: Sequence[Process], names: Sequence[str] | None = None) -> Table:
    columns = {name: column for column, name in enumerate(names or row_names(processes))}
    logs = np.log(_values(processes, columns, lambda row: row.time_ns))
    times_ns = dict(zip(columns, np.exp(stats.typical(logs)).tolist(), strict=True))
    kinds = np.array([_kind(name, times_ns) for name in columns], dtype=np.intp)
    on_host = (kinds != Kind.KERNEL) | (processes[0].text("opencl.device_type") == "cpu")
    launch_share = _LAUNCH_NS / np.fmax(list(times_ns.values()), _LAUNCH_NS)
    exposure = np.where(on_host, 1, launch_share)
    on_bus = np.fromiter(map(is_host_transfer, columns), bool) * (1 - launch_share)
    units = np.transpose([_numbered(map(unit, processes)) for unit in (run, boot, machine, processor)])
    lines = {process: line for line, process in enumerate(processes)}
    controls = np.fromiter(map(is_control, columns), bool)
    host, adjusted = np.zeros_like(logs), np.zeros_like(controls)
    return Table(lines, columns, units, logs, logs, host, kinds, controls, exposure, on_bus, adjusted)


def adjusted_table(processes: Sequence[Process], names: Sequence[str] | None = None) -> Table:
    """With the times that a host of one steady speed would have given, where the files have canaries."""
    table = raw_table(processes, names)
    if not (found := canaries.adjustment(processes, table.columns, table.raw, table.exposure)):
        return table
    streams = np.nansum(table.values(lambda row: row.moves_bytes), axis=0) > 0
    share = (table.kinds != Kind.SHORT) * table.exposure
    found = canaries.with_memory(found, table.units[:, 0], share, streams)
    # A row is adjusted in all processes or in none.
    adjusted = stats.count(found.times) == stats.count(table.raw)
    # Whatever its slopes, a row may wait on what no canary shows, such as a disk or a bus.
    exposure = np.clip(found.slopes.sum(axis=1) / canaries.USUAL_SLOPE, 0.85 * table.exposure, 1)
    return replace(
        table,
        logs=np.where(adjusted, found.times, table.raw),
        host=np.where(adjusted, found.host, 0),
        exposure=np.where(adjusted, exposure, table.exposure),
        adjusted=adjusted,
        adjustment=found,
    )


def paired_table(processes: Sequence[Process], names: Sequence[str]) -> Table:
    """With the times that `clgauge ab` found by taking turns, which compare only within a round."""
    table = raw_table(processes, names)
    logs = np.log(table.values(lambda row: row.paired_ns or row.time_ns))
    return replace(table, logs=logs, host=table.raw - logs)


def spreads(processes: Sequence[Process]) -> dict[str, float]:
    """Each row's standard deviation between processes, once adjusted. NaN takes the place of too few."""
    table = adjusted_table(processes)
    return dict(zip(table.columns, np.sqrt(stats.variance(table.logs)).tolist(), strict=True))


def _values(
    processes: Sequence[Process], columns: Mapping[str, int], value: Callable[[Row], float | None]
) -> Array:
    values = np.full((len(processes), len(columns)), math.nan)
    for line, process in zip(values, processes, strict=True):
        timed = (row for row in process.rows.values() if row.name in columns and not row.check_only)
        found = {columns[row.name]: value(row) for row in timed}
        line[list(found)] = list(found.values())
    return values


def _kind(name: str, times_ns: Mapping[str, float]) -> Kind:
    if times_ns[name] < _SHORT_NS:
        return Kind.SHORT
    # A wall row's twin on the device clock shows how much of it is the kernel.
    twin = name.replace("/wall", "/device") if clock(name) and not is_control(name) else ""
    return Kind.KERNEL if times_ns.get(twin, 0) >= _KERNEL_SHARE * times_ns[name] else Kind.HOST


def _numbered(keys: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]
