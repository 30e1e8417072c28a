"""What a result file holds: one process, and its rows."""

import json
import math
import sys
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

NUMBERS = (float, int)  # and not bool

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
    check_only: bool = False  # It has a time, which means nothing.
    minor: bool = False  # one of the smallest parts of a program
    moves_bytes: bool = False
    trials: float | None = None
    mean_ns: float | None = None
    cpu_ns: float | None = None
    memory_bytes: float | None = None
    instructions: float | None = None
    paired_ns: float | None = None  # comparable only within one round of `clgauge ab`
    share: float | None = None  # of a captured program's time on the device
    deviation: float | None = None  # from the expected output, where that was allowed
    far_off: str = ""  # functions whose results are garbage, where OpenCL sets no bound
    timer_fault: str = ""
    footprint: Mapping[str, int] | None = None  # its kernels' memory and binary size, by field
    turns: bytes = b""  # each turn's time and canaries, end to end, as 32-bit floats
    # Every field of the file's entry: rates, counters, `cache`, `description`, ... Numbers are medians.
    fields: Mapping[str, Any] | None = None

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    def number(self, key: str) -> float | None:
        """A rate or counter, if the row has it and it is finite."""
        return finite((self.fields or {}).get(key))

    def text(self, key: str) -> str:
        return as_text((self.fields or {}).get(key))


@dataclass(eq=False)
class Process:
    """One result file. Every context key is optional, so the accessors fall back on empty values."""

    path: Path
    context: Mapping[str, Any]
    rows: dict[str, Row]

    def text(self, key: str) -> str:
        return as_text(self.context.get(key))

    def texts(self, key: str) -> list[str]:
        """A context array, such as `clgauge.rows`."""
        value = self.context.get(key)
        return [as_text(item) for item in value] if isinstance(value, list) else []

    def with_rows(self, names: Container[str]) -> "Process":
        return replace(self, rows={name: row for name, row in self.rows.items() if name in names})

    @cached_property
    def fingerprint(self) -> int:
        """Copies of a file share it. Two processes may share a start and a median, but never all of this."""
        noise = [(row.name, row.time_ns, row.cpu_ns, row.turns) for row in self.rows.values() if row.ok]
        texts = frozenset(item for item in self.context.items() if isinstance(item[1], str))
        return hash((texts, len(self.rows), tuple(noise) or self.path.resolve()))

    @cached_property
    def date(self) -> datetime | None:
        """When it started; a date without a zone counts as UTC."""
        try:
            date = datetime.fromisoformat(self.text("date").replace("Z", "+00:00"))
        except ValueError:
            return None
        return date if date.tzinfo else date.replace(tzinfo=timezone.utc)


def row_names(processes: Iterable[Process]) -> list[str]:
    """The name of every row that any of the processes holds, in order of first appearance."""
    return list(dict.fromkeys(name for process in processes for name in process.rows))


def selected_names(processes: Iterable[Process]) -> set[str]:
    """The rows that any of the processes was meant to measure."""
    return {name for process in processes for name in process.texts("clgauge.rows")}


def lost_names(processes: Iterable[Process]) -> set[str]:
    """The rows that some process did not live to measure. `clgauge run` stores a failed row instead."""
    unwatched = (process for process in processes if not process.text("clgauge.run"))
    return {name for process in unwatched for name in selected_names([process]) - process.rows.keys()}


def expected_names(processes: Iterable[Process], judged: Iterable[Process]) -> list[str]:
    """The rows of any of the processes, and then those that the `judged` ones never came to."""
    return list(dict.fromkeys([*row_names(processes), *sorted(selected_names(judged))]))


def finite(value: Any) -> float | None:
    return float(value) if type(value) in NUMBERS and abs(value) <= sys.float_info.max else None


def as_text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value)
