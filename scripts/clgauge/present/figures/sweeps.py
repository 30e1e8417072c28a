"""Which line charts a set of series makes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from clgauge.lists import grouped
from clgauge.present.figures.canvas import COLOURS
from clgauge.present.figures.lines import Line, LineChart, Point, Roof
from clgauge.present.figures.listing import pages
from clgauge.present.figures.measures import (
    BANDWIDTH,
    FLOP_RATE,
    LATENCY,
    TIME,
    Device,
    Measure,
    in_cache,
    rate_of,
)
from clgauge.present.figures.series import Series, nearest, readable, within_family
from clgauge.present.figures.ticks import Scale, format_bytes, format_count, sweep_scale, value_scale
from clgauge.results.names import is_control
from clgauge.results.summary import RowSummary
from clgauge.units import counted

_MOST_PANELS = 12
_MOST_NOTES = 4
_AXIS_LABELS = {"n": "n (elements)", "width": "vector width"}


def sweep_charts(device: Device, all_series: Sequence[Series]) -> Iterator[LineChart]:
    for group in grouped(all_series, lambda series: (series.family, series.axis)).values():
        rooflines = [series for series in group if _sweeps_intensity(device, series)]
        for _, part in _readable_parts(device, rooflines):
            yield _roofline(device, part)
        for measure, members in _by_measure(device, [s for s in group if s not in rooflines]).items():
            for stem, part in _readable_parts(device, members):
                yield _sweep(device, stem, part, measure)


def _is_over_working_set(series: Series) -> bool:
    """Such rows do the same work at every size."""
    return (series.family, series.axis) == ("memory", "bytes") and bool(series.clock)


def _by_measure(device: Device, group: list[Series]) -> dict[Measure, list[Series]]:
    """Each series' rate; and its time, if it has no rate or the axis is a size."""
    rates = {
        next(iter(series.points)): next(filter(None, map(rate_of, rows)), TIME)
        for series in group
        if (rows := [row for row in device.rows(*series.points) if row.status == "ok"])
    }

    def rate_for(series: Series) -> Measure:
        first = next(iter(series.points))
        return rates.get(first) or rates.get(nearest(first, list(rates)), TIME)

    def colour_order(series: Series) -> tuple[bool, bool, int]:
        """Those without a rate come last, so that the others have one colour in both their figures."""
        return rate_for(series) == TIME, any(map(is_control, series.points)), -len(series.points)

    measures: dict[Measure, list[Series]] = {}
    for series in sorted(group, key=colour_order):
        rate = rate_for(series)
        shows_time = series.is_over_size and rate != LATENCY and not _is_over_working_set(series)
        for measure in dict.fromkeys((TIME, rate) if shows_time else (rate,)):
            measures.setdefault(measure, []).append(series)
    return measures


def _readable_parts(device: Device, group: list[Series]) -> Iterator[tuple[str, list[Series]]]:
    """Where one figure cannot hold all variants, those that share a first word, as `read_*` do, leave it."""
    most = len(COLOURS) if len(device.sources) == 1 else _MOST_PANELS
    variants = list(dict.fromkeys(series.variant for series in group))
    stems = Counter(variant.partition("_")[0] for variant in variants)

    def part_of(variant: str) -> str:
        stem = variant.partition("_")[0]
        return stem if len(variants) > most and stems[stem] > 2 else ""

    for stem, part in grouped(variants, part_of).items():
        for page in pages(part, most):
            yield stem, [series for series in group if series.variant in page]


def _sweep(device: Device, stem: str, group: list[Series], measure: Measure) -> LineChart:
    first = group[0]
    places = {name: x for series in group for name, x in series.points.items()}
    x = sweep_scale(places.values(), format_bytes if first.axis == "bytes" else format_count)
    roofs = [
        Roof(peak.text, [(end, peak.rate) for end in x.limits]) for peak in device.peaks(places, measure)
    ]
    subject = f"{first.family} {stem}".strip()
    over_working_set = measure == LATENCY or _is_over_working_set(first)
    axis = "working set" if over_working_set else "size" if first.axis == "n" else first.axis
    title = f"{subject}: {measure.name} by {axis}"
    x_label = axis if over_working_set else _AXIS_LABELS.get(first.axis, first.axis)
    return _chart(device, title, group, places, measure, x, x_label, roofs)


def _intensity(row: RowSummary) -> float | None:
    operations, traffic = FLOP_RATE.of(row), BANDWIDTH.of(row)
    return (
        operations.typical / traffic.typical if operations and traffic and rate_of(row) == FLOP_RATE else None
    )


def _intensities(device: Device, series: Series) -> dict[str, float]:
    """A row that failed has no counters: its intensity follows from its place among those that ran."""
    known = {row.name: value for row in device.rows(*series.points) if (value := _intensity(row))}
    factor = next(
        (value / series.points[name] for name, value in known.items() if series.points[name] > 0), 0
    )
    return {name: x * factor for name, x in series.points.items() if x * factor > 0} | known


def _sweeps_intensity(device: Device, series: Series) -> bool:
    values = [value for row in device.rows(*series.points) if (value := _intensity(row))]
    return bool(values) and max(values) > 2 * min(values)


def _roofline(device: Device, group: list[Series]) -> LineChart:
    places = {name: x for series in group for name, x in _intensities(device, series).items()}
    x = value_scale(places.values(), format_count)
    title = f"{group[0].family}: roofline"
    return _chart(
        device, title, group, places, FLOP_RATE, x, "FLOP per byte of memory traffic", _roofs(device, x)
    )


def _roofs(device: Device, x: Scale) -> list[Roof]:
    """The slope of memory and the level of arithmetic, or as much of them as was measured."""
    memory, arithmetic = device.peak("memory", BANDWIDTH), device.peak("fp32", FLOP_RATE)
    left, right = x.limits
    ridge = min(max(arithmetic.rate / memory.rate, left), right) if memory and arithmetic else None
    roofs = []
    if memory:
        roofs.append(Roof(memory.text, [(at, at * memory.rate) for at in (left, ridge or right)]))
    if arithmetic:
        roofs.append(Roof(arithmetic.text, [(at, arithmetic.rate) for at in (ridge or left, right)]))
    return roofs


def _chart(
    device: Device,
    title: str,
    group: list[Series],
    places: dict[str, float],
    measure: Measure,
    x: Scale,
    x_label: str,
    roofs: list[Roof],
) -> LineChart:
    """One driver: a line for each variant. Several: a panel for each variant, and a line for each driver."""
    alone = len(device.sources) == 1
    panels: dict[str, list[Line]] = {}
    for series in group:
        # Only where the figure would otherwise read as the speed of memory.
        is_of_memory = measure == BANDWIDTH or _sweeps_intensity(device, series)
        for source in device.sources:
            rows = [source.rows[name] for name in series.points if name in source.rows and name in places]
            if points := [_point(places[row.name], row, measure, is_of_memory) for row in rows]:
                variant = readable(series.variant) or series.family or "benchmark"
                panel, label = ("", variant) if alone else (variant, source.label)
                panels.setdefault(panel, []).append(Line(label, series.clock, points))
    lines = [line for lines in panels.values() for line in lines]
    values = [value for line in lines for point in line.points for value in point.y or ()]
    values += [min(roof.corners[-1][1], 1e3 * max(values, default=1)) for roof in roofs]
    sloped = any(roof.corners[0][1] != roof.corners[-1][1] for roof in roofs)  # straight on log axes only
    logarithmic = (group[0].is_over_size and x.logarithmic) or measure == LATENCY or sloped
    logarithmic = logarithmic or (bool(values) and max(values) > 20 * min(values))
    if logarithmic and values and any(point.status != "ok" for line in lines for point in line.points):
        values.append(min(values) * (min(values) / max(values)) ** 0.08)  # room for the marks on the axis
    clocks = {series.clock for series in group}
    return LineChart(
        name=title,
        section=group[0].family,
        title=title,
        subtitle=device.caption
        + (f", {group[0].clock} clock" if len(clocks) == 1 and group[0].clock else ""),
        panels=panels,
        labels=[*dict.fromkeys(line.label for line in lines)] if alone else [s.label for s in device.sources],
        x=x,
        y=value_scale(values, measure.format, logarithmic),
        x_label=x_label,
        roofs=roofs,
        notes=_notes(device, group),
    )


def _point(x: float, row: RowSummary, measure: Measure, is_of_memory: bool) -> Point:
    return Point(x, measure.of(row), row.status, is_of_memory and in_cache(row))


def _notes(device: Device, group: list[Series]) -> list[str]:
    """Why rows are absent or doubtful, failures first."""
    troubles: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for source, name in product(device.sources, [name for series in group for name in series.points]):
        if (row := source.rows.get(name)) and (row.status != "ok" or row.unstable):
            trouble = (
                ("unstable", "the time never settled") if row.status == "ok" else (row.status, row.message)
            )
            troubles.setdefault(trouble, []).append((name, source.label))
    notes = []
    for (status, message), found in sorted(troubles.items()):
        (first, *others), labels = map(dict.fromkeys, zip(*found, strict=True))
        where = f" ({', '.join(labels)})" if len(labels) < len(device.sources) else ""
        more = f" and {counted(len(others), 'more row')}" if others else ""
        notes.append(f"{status.capitalize()}{where}: {readable(within_family(first))}{more}: {message}")
    if len(notes) > _MOST_NOTES + 1:
        notes[_MOST_NOTES:] = [f"And {len(notes) - _MOST_NOTES} more such notes: see clgauge report."]
    return notes
