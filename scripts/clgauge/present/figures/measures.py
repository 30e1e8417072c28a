"""The quantities that figures show, and the drivers that they are read from."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from clgauge.results.names import variant
from clgauge.results.process import Process
from clgauge.results.summary import RowSummary, summarize
from clgauge.safe_text import printable
from clgauge.units import format_rate, format_time

IN_CACHE = "warm: may fit in cache, so not memory bandwidth"
RANGE = "range over processes"
_PEAK_UNITS = ("B", "FLOP", "op")  # so a chart in other units, such as pi's terms, shows no peak
_LONGEST_UNIT = 24
_SMALLEST, _LARGEST = 1e-30, 1e30  # no real rate is outside these, and a log axis needs room on both sides


class Range(NamedTuple):
    """A value, and its least and greatest over processes."""

    typical: float
    low: float
    high: float


class Peak(NamedTuple):
    rate: float
    text: str


@dataclass(frozen=True)
class Measure:
    name: str
    counter: str = ""  # the rate that it comes from
    unit: str = ""  # what that rate counts; a time has none
    per: str = ""  # for the time that one item takes: that item

    def format(self, value: float) -> str:
        return format_rate(value, self.unit) if self.unit else format_time(value)

    def describe(self, value: float) -> str:
        """For where no title says what the value is."""
        return self.format(value) + (f" per {self.per}" if self.per else "")

    def of(self, row: RowSummary) -> Range | None:
        if row.status != "ok" or row.check_only:
            return None
        times = Range(row.time_ns, row.low_ns, row.high_ns)
        if not self.counter:
            return times
        rate = row.number(self.counter)
        if rate is None or not _SMALLEST < rate < _LARGEST:
            return None
        work = rate * row.time_ns  # the same in every process
        if self.unit:
            return Range(rate, work / times.high, work / times.low)
        return Range(*(1e9 * time / work for time in times))


def item_rate(unit: str) -> Measure:
    return Measure(f"{unit} rate", "items_per_second", unit)


def time_per(item: str) -> Measure:
    return Measure(f"time per {item}", "items_per_second", per=item)


TIME = Measure("time")
BANDWIDTH = Measure("bandwidth", "bytes_per_second", "B")
LATENCY = time_per("load")
FLOP_RATE = item_rate("FLOP")


def rate_of(row: RowSummary) -> Measure | None:
    """What the row is about, if that is more than its time. `bench` chooses alike for its table."""
    unit = printable(row.text("item_unit"))[:_LONGEST_UNIT]  # It ends up in tick labels.
    items = time_per(unit) if unit in ("load", "launch") else item_rate(unit or "item")
    choices = (items, BANDWIDTH) if unit else (BANDWIDTH, items)
    return next((measure for measure in choices if measure.of(row)), None)


def in_cache(row: RowSummary) -> bool:
    return row.status == "ok" and row.text("cache") == "warm"


@dataclass
class Source:
    """One driver's processes, or one side of a comparison."""

    label: str
    processes: Sequence[Process]

    @cached_property
    def rows(self) -> dict[str, RowSummary]:
        return {name: row for name, row in summarize(self.processes).items() if not row.check_only}

    def peak(self, resource: str) -> float | None:
        """From the fullest processes, since one that repeats a few noisy rows may lack the best row."""
        peaks = [
            (len(process.rows), peak)
            for process in self.processes
            if isinstance(peak := process.context.get(f"clgauge.peak.{resource}"), int | float)
            and _SMALLEST < peak < _LARGEST
        ]
        most_rows = max((rows for rows, _ in peaks), default=0)
        return statistics.median(peak for rows, peak in peaks if rows == most_rows) if peaks else None


@dataclass
class Device:
    """The sources that share figures, oldest first."""

    caption: str
    sources: list[Source]

    def rows(self, *names: str) -> list[RowSummary]:
        return [source.rows[name] for name in names for source in self.sources if name in source.rows]

    def peak(self, resource: str, measure: Measure) -> Peak | None:
        """The best that any of the drivers reached."""
        rates = [(rate, source.label) for source in self.sources if (rate := source.peak(resource))]
        if not rates:
            return None
        rate, label = max(rates)
        return Peak(
            rate, f"measured {resource} peak {measure.format(rate)}" + f" ({label})" * (len(self.sources) > 1)
        )

    def peaks(self, names: Iterable[str], measure: Measure) -> list[Peak]:
        """Those that bound these rows in this measure. A row such as `compute/fp32` is its own peak."""
        if measure.unit not in _PEAK_UNITS:
            return []
        rows = (row for row in self.rows(*names) if rate_of(row) == measure)
        resources = {row.text("limit") for row in rows if row.text("limit") != variant(row.name)}
        return [peak for resource in sorted(resources) if (peak := self.peak(resource, measure))]
