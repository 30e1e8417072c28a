"""A device's headline figures, from the rows that `bench` marked for its summary."""

from collections.abc import Iterator
from typing import NamedTuple

from clgauge.lists import grouped
from clgauge.present.figures.measures import TIME, in_cache, rate_of
from clgauge.results.process import as_text, finite
from clgauge.results.setups import Setup
from clgauge.results.summary import RowSummary, summarize


class Figure(NamedTuple):
    place: float
    section: str
    label: str
    value: str
    row: str


class Headlines(NamedTuple):
    title: str
    facts: str
    sections: dict[str, list[Figure]]


def headlines(setup: Setup) -> Headlines | None:
    """None for another program's results, and for a run of other rows."""
    figures = sorted(figure for row in summarize(setup.processes).values() if (figure := _figure(row)))
    if not figures:
        return None
    return Headlines(setup.title, ", ".join(_facts(setup)), grouped(figures, lambda figure: figure.section))


def _facts(setup: Setup) -> Iterator[str]:
    context = setup.processes[0].context
    if setup.platform:
        yield setup.platform
    for key, text, unit in (
        ("compute_units", "{:.0f} compute units", 1),
        ("max_clock_mhz", "{:.0f} MHz", 1),
        ("global_memory_bytes", "{:.1f} GiB of memory", 2**30),
    ):
        if number := finite(context.get(f"opencl.{key}")):
            yield text.format(number / unit)


def _figure(row: RowSummary) -> Figure | None:
    marks = ((each.fields or {}).get("headline") for each in row.rows)
    if not (mark := next((mark for mark in marks if isinstance(mark, dict)), None)):
        return None
    section, label = as_text(mark.get("section")), as_text(mark.get("label"))
    return Figure(finite(mark.get("place")) or 0, section, label, _value(row), row.name)


def _value(row: RowSummary) -> str:
    measure = rate_of(row) or TIME
    if not (value := measure.of(row)):
        return row.status
    doubts = {"warm": in_cache(row), "wall clock": row.timer_fault, "unstable": row.mostly_unstable}
    return ", ".join([measure.describe(value.typical), *(word for word, holds in doubts.items() if holds)])
