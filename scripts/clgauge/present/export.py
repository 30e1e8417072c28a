"""Results as one CSV table, with a line for each row of each process."""

from collections.abc import Iterator, Sequence

from clgauge.present.data import Record, print_csv
from clgauge.results.names import axes, clock, family, variant
from clgauge.results.reading import Process

_CONTEXT = {
    "date": "date",
    "host": "host_name",
    "device": "opencl.device_name",
    "device_id": "opencl.device_id",
    "platform": "opencl.platform_name",
    "driver_version": "opencl.driver_version",
    "driver_hash": "opencl.driver_hash",
    "run": "clgauge.run",
    "label": "clgauge.label",
}
_NUMBERS = (
    *("min_ns", "p99_ns", "iterations", "bytes_per_second", "items_per_second"),
    *("share_of_peak", "count", "error"),
)
_TEXTS = ("item_unit", "cache", "unstable", "digest")
_COLUMNS = (
    *("name", "family", "variant", "clock", "n", "status", "time_ns"),
    *(*_NUMBERS, *_TEXTS, "message", *_CONTEXT, "file"),
)


def print_export(processes: Sequence[Process]) -> None:
    print_csv(_COLUMNS, (record for process in processes for record in _records(process)))


def _records(process: Process) -> Iterator[Record]:
    context = {column: process.text(key) for column, key in _CONTEXT.items()}
    for name, row in process.rows.items():
        numbers = {"time_ns": row.time_ns, **{key: row.number(key) for key in _NUMBERS}}
        numbers |= {key: int(number) for key, number in numbers.items() if number and number.is_integer()}
        yield {
            "name": name,
            "family": family(name),
            "variant": variant(name),
            "clock": clock(name),
            "n": axes(name).get("n"),
            "status": row.status,
            "message": row.message,
            "file": str(process.path),
            **(numbers if row.ok else {}),  # A failed row's time of 0 must not get into anyone's average.
            **{key: row.text(key) for key in _TEXTS},
            **context,
        }
