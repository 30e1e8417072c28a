"""One run of a program, as the entries of a result file."""

from collections.abc import Mapping

from clgauge.record.app.command import Command
from clgauge.record.layer import Tally, Watched
from clgauge.results.entries import Entry

# The smallest parts, which together take less than this, are `minor`: too noisy and too small to be judged.
_MINOR_CALLS_SHARE = 0.1  # of the whole run
_MINOR_KERNELS_SHARE, _MINOR_KERNELS_NS = 0.02, 100e3  # of all kernels' time, or else
# A program that polls spends whatever share of its wait in this call that its loop and the scheduler leave.
_POLLING = "clGetEventInfo"


def entries_of(command: Command, run: Watched) -> list[Entry]:
    """A part's time is its sum over the run, so it does not matter into how many calls a wait is cut."""
    total = _entry(command.total_row, run.wall_ns, "The whole program, from its start to its exit.")
    total |= {"cpu_time": run.cpu_ns, "host_memory_bytes": run.memory_bytes}

    kernels = {name: tally for name, tally in run.seen.kernels.items() if tally.ns}
    few_ns = max(_MINOR_KERNELS_SHARE * sum(tally.ns for tally in kernels.values()), _MINOR_KERNELS_NS)
    # The loader starts the drivers inside the first such call.
    loading = Tally(*map(sum, zip(*run.seen.drivers.values(), strict=True)))
    calls = {"clGetPlatformIDs": loading, **run.seen.calls}
    return [
        total,
        _entry(
            f"{command.family}/host/wall", run.keeper_ns, "A control: starting a process that uses no OpenCL."
        ),
        *_parts(f"{command.family}/kernel:{{}}/device", kernels, few_ns, "All launches of this kernel."),
        *_parts(
            f"{command.family}/call:{{}}/wall", calls, _MINOR_CALLS_SHARE * run.wall_ns, "All these calls."
        ),
    ]


def _parts(row: str, tallies: Mapping[str, Tally], minor_ns: float, description: str) -> list[Entry]:
    """The largest first."""
    entries, so_far_ns = [], 0.0
    for name, (count, ns) in sorted(tallies.items(), key=lambda item: item[1].ns):
        so_far_ns += 0 if name == _POLLING else ns
        minor = {"minor": True} if so_far_ns < minor_ns or name == _POLLING else {}
        entries.append({**_entry(row.format(name), max(ns, 1), description), "calls": count, **minor})
    return entries[::-1]


def _entry(row: str, time_ns: float, description: str) -> Entry:
    return {
        "name": row,
        "run_name": row,
        "run_type": "iteration",
        "iterations": 1,
        "real_time": round(time_ns),
        "cpu_time": 0,
        "time_unit": "ns",
        "description": description,
    }
