"""From the entries of a file's `benchmarks` array to rows."""

import operator
import statistics
import struct
import sys
from collections import Counter
from functools import reduce
from typing import Any

from clgauge.results.names import without_run_options
from clgauge.results.process import NUMBERS, Row, as_text, finite

_NANOSECONDS = {"ns": 1.0, "us": 1e3, "ms": 1e6, "s": 1e9}
# No benchmark lies outside these, and the ratio of any two times inside them is a finite number.
_SHORTEST_NS, _LONGEST_NS = 1e-12, 1e18

Entry = dict[str, Any]


def read_rows(entries: list[Any], keep_fields: bool) -> dict[str, Row]:
    """Raises a ValueError that names the cause if these are no benchmarks."""
    return {row.name: row for row in (_merge(*found, keep_fields) for found in _by_row(entries).items())}


def _by_row(entries: list[Any]) -> dict[str, list[Entry]]:
    """Each row's repetitions, or its median or mean where the file holds aggregates only."""
    if not all(isinstance(entry, dict) and isinstance(entry.get("name"), str) for entry in entries):
        raise ValueError('not Google Benchmark JSON: an entry of "benchmarks" has no name')
    names = {entry["name"] for entry in entries}
    kinds: dict[str, dict[str, list[Entry]]] = {}
    for entry in entries:
        name, kind = _name_and_aggregate(entry, names)
        if kind in ("", "median", "mean"):
            kinds.setdefault(name, {}).setdefault(kind, []).append(entry)

    # Rows that differ in nothing but Google Benchmark's options keep their full names.
    uses = Counter(map(without_run_options, kinds))
    rows = {}
    for name, found in kinds.items():
        short = without_run_options(name)
        rows[short if uses[short] == 1 else name] = found.get("") or found.get("median") or found["mean"]
    return rows


def _name_and_aggregate(entry: Entry, names: set[str]) -> tuple[str, str]:
    name: str = entry["name"]
    run_type = entry.get("run_type")
    if run_type == "iteration":
        return name, ""
    stem, _, suffix = name.rpartition("_")
    if run_type == "aggregate":
        return as_text(entry.get("run_name")) or stem, as_text(entry.get("aggregate_name")) or suffix
    # Files from 2018 mark aggregates by their suffix alone, which a real row's name may end in too.
    if f"{stem}_stddev" in names or f"{stem}_BigO" in names:
        return stem, suffix
    return name, ""


def _merge(name: str, entries: list[Entry], keep_fields: bool) -> Row:
    name = sys.intern(name)
    if len(entries) == 1:
        return _read_entry(name, entries[0], keep_fields)
    rows = [_read_entry(name, entry, keep_fields) for entry in entries]
    for flag in ("error_occurred", "skipped"):
        if flagged := [row for row, entry in zip(rows, entries, strict=True) if entry.get(flag)]:
            return flagged[0]
    timed = [row for row in rows if row.ok]
    if not timed:
        return rows[0]
    fields, digests = _median_fields(entries), {row.digest for row in timed}
    merged = _timed_row(name, statistics.median(row.time_ns for row in timed), fields, keep_fields)
    merged.digest = digests.pop() if len(digests) == 1 else None
    merged.unstable = any(row.unstable for row in timed)
    merged.timer_fault = max(row.timer_fault for row in timed)
    merged.turns = b"".join(row.turns for row in timed)
    return merged


def _read_entry(name: str, entry: Entry, keep_fields: bool) -> Row:
    fields = entry if keep_fields else None
    if entry.get("error_occurred"):
        return Row(name, "failed", message=as_text(entry.get("error_message")), fields=fields)
    if entry.get("skipped"):
        return Row(name, "skipped", message=as_text(entry.get("skip_message")), fields=fields)
    time_ns = _duration(entry.get("median_ns")) or _real_time_ns(entry)
    if time_ns is None:
        return Row(name, "failed", message=f"no usable time: {entry['real_time']}", fields=fields)
    return _timed_row(name, time_ns, entry, keep_fields)


def _timed_row(name: str, time_ns: float, entry: Entry, keep_fields: bool) -> Row:
    cpu_time = _amount(entry.get("cpu_time"))
    return Row(
        name,
        "ok",
        time_ns,
        p99_ns=_duration(entry.get("p99_ns")),
        digest=as_text(entry.get("digest")) or None,
        unstable=bool(entry.get("unstable")),
        check_only=bool(entry.get("check_only")),
        minor=bool(entry.get("minor")),
        moves_bytes="bytes_per_second" in entry,
        trials=_amount(entry.get("iterations")),
        mean_ns=_duration(entry.get("mean_ns")),
        cpu_ns=cpu_time and cpu_time * _unit_ns(entry),
        memory_bytes=_amount(entry.get("host_memory_bytes")),
        instructions=_amount(entry.get("instructions")) or None,
        paired_ns=_duration(entry.get("paired_ns")),
        share=_amount(entry.get("device_share")),
        deviation=_amount(entry.get("deviation")),
        far_off=as_text(entry.get("far_off")),
        timer_fault=as_text(entry.get("timer_fault")),
        footprint=_footprint(entry) if "local_memory_bytes" in entry else None,
        turns=_turns(entry),
        fields=entry if keep_fields else None,
    )


def _footprint(entry: Entry) -> dict[str, int]:
    fields = ("private_memory_bytes", "local_memory_bytes", "binary_bytes")
    return {field: int(size) for field in fields if (size := _amount(entry.get(field))) is not None}


def _turns(entry: Entry) -> bytes:
    """Packed, since a long history holds millions of these numbers."""
    if "turns" not in entry:
        return b""
    try:
        numbers: list[float] = reduce(operator.iadd, entry["turns"], [])
        return struct.pack(f"{len(numbers)}f", *numbers)
    except (TypeError, OverflowError, struct.error) as error:
        raise ValueError(f"the turns of row {entry['name']} are no arrays of numbers") from error


def _median_fields(entries: list[Entry]) -> Entry:
    merged = dict(entries[0])
    for key in merged:
        numbers = [number for entry in entries if (number := finite(entry.get(key))) is not None]
        if numbers:
            merged[key] = statistics.median(numbers)
    return merged


def _real_time_ns(entry: Entry) -> float | None:
    unit_ns, time = _unit_ns(entry), entry.get("real_time", "absent")
    if time is not None and type(time) not in NUMBERS:
        raise ValueError(f"row {entry['name']} has no number for real_time")
    return _duration((finite(time) or 0.0) * unit_ns)


def _unit_ns(entry: Entry) -> float:
    if (unit := as_text(entry.get("time_unit", "ns"))) not in _NANOSECONDS:
        raise ValueError(f"row {entry['name']} has the unknown time_unit {unit!r}")
    return _NANOSECONDS[unit]


def _duration(value: Any) -> float | None:
    return float(value) if type(value) in NUMBERS and _SHORTEST_NS < value < _LONGEST_NS else None


def _amount(value: Any) -> float | None:
    return float(value) if type(value) in NUMBERS and 0 <= value < _LONGEST_NS else None
