"""The one reader of result files: Google Benchmark JSON in, one `Process` a file out."""

import json
import math
import os
import re
import statistics
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timezone
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from clgauge.errors import InputError
from clgauge.results.names import without_run_options

MAX_FILE_BYTES = 64 * 2**20
_NUMBERS = (float, int)  # and not bool
_NANOSECONDS = {"ns": 1.0, "us": 1e3, "ms": 1e6, "s": 1e9}
# No benchmark lies outside these, and the ratio of any two times inside them is a finite number.
_SHORTEST_NS, _LONGEST_NS = 1e-12, 1e18
# Before 1.5, Google Benchmark wrote these as the C library spells them, and a Windows path as it is.
_C_SPECIAL_FLOAT = re.compile(r'(?<=": )-?(?:nan|inf)\b')
_EXECUTABLE = re.compile(r'"executable": "[^"]*')

Entry = dict[str, Any]
Status = Literal["ok", "failed", "skipped"]


@dataclass(slots=True)
class Row:
    """One row of one process, with its repetitions merged."""

    name: str
    status: Status
    time_ns: float = math.nan  # positive and finite if the status is "ok"
    message: str = ""  # why it failed or was skipped
    p99_ns: float | None = None
    digest: str | None = None
    unstable: bool = False
    # Every field of the file's entry: rates, counters, `cache`, `description`, ... Numbers are medians.
    fields: Mapping[str, Any] | None = None

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    def number(self, key: str) -> float | None:
        """A rate or counter, if the row has it and it is finite."""
        return _finite((self.fields or {}).get(key))

    def text(self, key: str) -> str:
        return _as_text((self.fields or {}).get(key))


@dataclass(eq=False)
class Process:
    """One result file. Every context key is optional, so the accessors fall back on empty values."""

    path: Path
    context: Mapping[str, Any]
    rows: dict[str, Row]

    def text(self, key: str) -> str:
        return _as_text(self.context.get(key))

    def texts(self, key: str) -> list[str]:
        """A context array, such as `clgauge.rows`."""
        value = self.context.get(key)
        return [_as_text(item) for item in value] if isinstance(value, list) else []

    @cached_property
    def date(self) -> datetime | None:
        """When it started; a date without a zone counts as UTC."""
        try:
            date = datetime.fromisoformat(self.text("date").replace("Z", "+00:00"))
        except ValueError:
            return None
        return date if date.tzinfo else date.replace(tzinfo=timezone.utc)


def read_results(*paths: Path, fields: bool = True) -> list[Process]:
    """Every result in these files and folders. `fields=False` leaves out `Row.fields`, to save memory."""
    files = {file.resolve(): file for path in paths for file in _result_files(path)}
    return [read_process(file, fields=fields) for file in files.values()]


def read_process(path: Path, *, fields: bool = True) -> Process:
    try:
        document = _parse(path)
        rows = [_merge(name, entries, fields) for name, entries in _by_row(document["benchmarks"]).items()]
    except ValueError as error:
        raise _refusal(path, str(error)) from error
    context = document.get("context")
    process = Process(path, context if isinstance(context, dict) else {}, {row.name: row for row in rows})
    if (version := process.text("clgauge.format")) not in ("", "1"):
        raise _refusal(path, f"it is in result format {version}, which takes a newer clgauge")
    return process


def row_names(processes: Iterable[Process]) -> list[str]:
    """The name of every row that any of the processes holds, in order of first appearance."""
    return list(dict.fromkeys(name for process in processes for name in process.rows))


def selected_names(processes: Iterable[Process]) -> set[str]:
    """The rows that any of the processes was meant to measure."""
    return {name for process in processes for name in process.texts("clgauge.rows")}


def _refusal(path: Path, cause: str) -> InputError:
    return InputError(f"{path}: {cause}")


def _result_files(path: Path) -> list[Path]:
    if not path.exists():
        raise _refusal(path, "no such file or folder")
    files = sorted(_walk(path)) if path.is_dir() else [path]
    if not files:
        raise _refusal(path, "the folder holds no .json files")
    return files


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise _refusal(Path(error.filename), error.strerror or "cannot be listed")

    visited = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        real = Path(parent).resolve()
        if real in visited:  # a link that leads back
            folders.clear()
            continue
        visited.add(real)
        folders[:] = [name for name in folders if not name.startswith(".")]
        files = (Path(parent, name) for name in names if not name.startswith("."))
        yield from (file for file in files if file.suffix.lower() == ".json" and file.is_file())


def _parse(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ValueError(error.strerror) from error
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB for one result file")
    try:
        document = _load_json(data)
    except UnicodeDecodeError as error:
        raise ValueError(f"not UTF-8 or UTF-16 text (at byte {error.start})") from error
    except RecursionError as error:
        raise ValueError("not a result file: its JSON is nested too deeply") from error
    except json.JSONDecodeError as error:
        raise ValueError(_json_fault(error)) from error
    if not isinstance(document, dict) or not isinstance(document.get("benchmarks"), list):
        raise ValueError('not Google Benchmark JSON: it has no "benchmarks" array')
    return document


def _load_json(data: bytes) -> Any:
    # Not strict, because Google Benchmark leaves control characters unescaped.
    try:
        return json.loads(data, strict=False)
    except json.JSONDecodeError as error:
        text = _EXECUTABLE.sub(lambda match: match[0].replace("\\", "/"), error.doc)
        return json.loads(_C_SPECIAL_FLOAT.sub("NaN", text), strict=False)


def _json_fault(error: json.JSONDecodeError) -> str:
    text = error.doc.strip()
    if not text:
        return "the file is empty"
    if text.startswith("{") and error.msg != "Extra data" and text.count("{") > text.count("}"):
        return "the JSON is truncated, as when the program that wrote it crashed"
    return f"not valid JSON: {error.msg} (line {error.lineno}, column {error.colno})"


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
        return _as_text(entry.get("run_name")) or stem, _as_text(entry.get("aggregate_name")) or suffix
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
    return Row(
        name,
        "ok",
        statistics.median(row.time_ns for row in timed),
        p99_ns=_duration(fields.get("p99_ns")),
        digest=digests.pop() if len(digests) == 1 else None,
        unstable=any(row.unstable for row in timed),
        fields=fields if keep_fields else None,
    )


def _read_entry(name: str, entry: Entry, keep_fields: bool) -> Row:
    fields = entry if keep_fields else None
    if entry.get("error_occurred"):
        return Row(name, "failed", message=_as_text(entry.get("error_message")), fields=fields)
    if entry.get("skipped"):
        return Row(name, "skipped", message=_as_text(entry.get("skip_message")), fields=fields)
    time_ns = _duration(entry.get("median_ns")) or _real_time_ns(entry)
    if time_ns is None:
        return Row(name, "failed", message=f"no usable time: {entry['real_time']}", fields=fields)
    p99_ns, digest = _duration(entry.get("p99_ns")), _as_text(entry.get("digest")) or None
    return Row(name, "ok", time_ns, "", p99_ns, digest, bool(entry.get("unstable")), fields)


def _median_fields(entries: list[Entry]) -> Entry:
    merged = dict(entries[0])
    for key in merged:
        numbers = [number for entry in entries if (number := _finite(entry.get(key))) is not None]
        if numbers:
            merged[key] = statistics.median(numbers)
    return merged


def _real_time_ns(entry: Entry) -> float | None:
    unit, time = _as_text(entry.get("time_unit", "ns")), entry.get("real_time", "absent")
    if unit not in _NANOSECONDS:
        raise ValueError(f"row {entry['name']} has the unknown time_unit {unit!r}")
    if time is not None and type(time) not in _NUMBERS:
        raise ValueError(f"row {entry['name']} has no number for real_time")
    return _duration((_finite(time) or 0.0) * _NANOSECONDS[unit])


def _duration(value: Any) -> float | None:
    return float(value) if type(value) in _NUMBERS and _SHORTEST_NS < value < _LONGEST_NS else None


def _finite(value: Any) -> float | None:
    return float(value) if type(value) in _NUMBERS and abs(value) <= sys.float_info.max else None


def _as_text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value)
