"""Results as one CSV table, with a line for each row of each process."""

from collections.abc import Iterator, Sequence

from clgauge.errors import InputError
from clgauge.present.data import Record, print_csv
from clgauge.results.names import axes, clock, family, variant
from clgauge.results.process import Process, Row, finite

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
_COLUMNS = (
    *("name", "family", "variant", "clock", "n", "status", "time_ns"),
    *("min_ns", "p99_ns", "iterations", "bytes_per_second", "items_per_second", "share_of_peak"),
    *("count", "error", "item_unit", "cache", "unstable", "digest", "message", *_CONTEXT, "file"),
    *("mean_ns", "cpu_ns", "host_memory_bytes", "instructions", "paired_ns", "portion", "check_only"),
)
# Google Benchmark's bookkeeping, and what the columns above hold under other names.
_NO_COUNTERS = {
    *("name", "run_name", "run_type", "family_index", "per_family_instance_index", "repetitions"),
    *("repetition_index", "aggregate_name", "aggregate_unit", "real_time", "cpu_time", "time_unit"),
    *("error_occurred", "error_message", "skipped", "skip_message", "description"),
}
_MOST_COUNTERS = 500


def print_export(processes: Sequence[Process]) -> None:
    """Any other counter that a row holds gets a column at the end."""
    found = {key for process in processes for row in process.rows.values() for key in counters(row)}
    if len(found) > _MOST_COUNTERS:
        raise InputError(
            f"the rows hold {len(found):,} different counters, past the limit of {_MOST_COUNTERS}"
        )
    others = sorted(found - {*_COLUMNS, "median_ns"})
    print_csv([*_COLUMNS, *others], (record for process in processes for record in _records(process)))


def counters(row: Row) -> Record:
    """Its single values. Those of a row without a meaningful time must not get into anyone's average."""
    fields = (row.fields or {}).items() if row.ok else ()
    return {
        key: value
        for key, value in fields
        if key not in _NO_COUNTERS
        and (isinstance(value, str | bool) or finite(value) is not None)
        and not (row.check_only and key.endswith(("_ns", "_per_second", "share_of_peak")))
    }


def _records(process: Process) -> Iterator[Record]:
    context = {column: process.text(key) for column, key in _CONTEXT.items()}
    for name, row in process.rows.items():
        times = {"time_ns": row.time_ns, "cpu_ns": row.cpu_ns} if row.ok and not row.check_only else {}
        yield {
            **{key: _cell(value) for key, value in {**counters(row), **times}.items()},
            "name": name,
            "family": family(name),
            "variant": variant(name),
            "clock": clock(name),
            "n": axes(name).get("n"),
            "status": row.status,
            "message": row.message,
            "file": str(process.path),
            **context,
        }


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    return int(value) if isinstance(value, float) and value.is_integer() else value
