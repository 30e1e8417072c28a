"""A run as one Google Benchmark file, for dashboards.

Their readers take `real_time` from every entry and key it by `name`. So each row has one entry, and a row
without a meaningful time has none.
"""

import statistics
import sys
from collections.abc import Sequence

from clgauge.errors import InputError
from clgauge.lists import natural_order
from clgauge.present.data import Record, print_json
from clgauge.present.export import counters
from clgauge.results.process import Process, finite, selected_names
from clgauge.results.setups import Setup
from clgauge.results.sides import only_setup
from clgauge.results.summary import RowSummary, summarize
from clgauge.safe_text import printable
from clgauge.units import counted


def print_merged(processes: Sequence[Process]) -> None:
    setup = only_setup(processes, "the results", "name a folder of one")
    rows = sorted(summarize(processes).values(), key=lambda row: (natural_order(row.name), row.name))
    timed = [row for row in rows if row.status == "ok" and not row.check_only]
    if not timed:
        raise InputError(f"no row has a time, in {counted(len(processes), 'process')}")
    for row in rows:
        if row.status == "failed":
            print(printable(f"clgauge: {row.name} failed, and is left out: {row.message}"), file=sys.stderr)
    print_json({"context": _context(setup), "benchmarks": list(map(_entry, timed))})


def _context(setup: Setup) -> Record:
    """The first process's date, and the text and numbers that all processes share."""
    first = min(setup.processes, key=lambda process: process.text("date"))
    shared = {
        key: value
        for key, value in first.context.items()
        if (isinstance(value, str | bool) or finite(value) is not None)
        and (key == "date" or all(process.context.get(key) == value for process in setup.processes))
    }
    return shared | {
        "caches": [],  # without which Bencher refuses the file
        "clgauge.rows": sorted(selected_names(setup.processes)),
        "clgauge.merged_processes": len(setup.processes),
    }


def _entry(row: RowSummary) -> Record:
    keys = dict.fromkeys(key for each in row.rows for key in counters(each))
    fields = {key: number for key in keys if (number := finite(row.number(key))) is not None}
    cpu_times = [each.cpu_ns for each in row.rows if each.cpu_ns is not None]
    return {
        "name": row.name,
        **fields,
        **{key: text for key in ("item_unit", "cache", "description") if (text := row.text(key))},
        **({"median_ns": row.time_ns} if "median_ns" in fields else {}),
        "run_name": row.name,
        "run_type": "iteration",
        "repetitions": 1,
        "repetition_index": 0,
        "threads": round(row.number("threads") or 1),
        "iterations": round(sum(each.trials or 0 for each in row.rows)),
        "real_time": row.time_ns,
        "cpu_time": statistics.median(cpu_times or [0]),
        "time_unit": "ns",
        "processes": len(row.times_ns),
    }
