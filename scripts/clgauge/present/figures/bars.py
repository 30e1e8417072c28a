"""One bar for each row that stands alone, such as the costs of launches and builds."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from clgauge.lists import grouped
from clgauge.present.figures.canvas import COLOURS, GREY, INK, VERMILION, Chart, Legend, key, swatch
from clgauge.present.figures.listing import MOST_ROWS, Listing, by_family, pages
from clgauge.present.figures.measures import (
    BANDWIDTH,
    IN_CACHE,
    RANGE,
    TIME,
    Device,
    Measure,
    Peak,
    Range,
    in_cache,
    rate_of,
)
from clgauge.present.figures.series import nearest
from clgauge.present.figures.ticks import Scale, value_scale
from clgauge.results.summary import RowSummary

_HATCH = "/////"
_OFF_SCALE: dict[str, Any] = {"color": INK, "marker": ">", "markersize": 8, "linestyle": ""}
_BAR_HEIGHT = 0.15
_WIDEST_LINEAR_RANGE = 50


@dataclass
class Bar:
    source: int
    status: str
    value: Range | None
    text: str  # the value, or why there is none
    in_cache: bool = False


@dataclass(kw_only=True)
class BarChart(Chart):
    rows: dict[str, list[Bar]]  # by label
    sources: list[str]
    scale: Scale
    x_label: str
    peaks: list[Peak]

    @property
    def bars(self) -> list[Bar]:
        return [bar for bars in self.rows.values() for bar in bars]

    def draw(self) -> Figure:
        count = len(self.sources)
        height = 0.07 + _BAR_HEIGHT * count
        remarks = [bar.text for bar in self.bars if bar.value]
        listing = Listing(self, list(self.rows), remarks, height, self._legend(), self.x_label)
        self.scale.thinned(listing.width, keep=self.scale.limits[0]).apply(listing.axes, "x")
        thickness = _BAR_HEIGHT / height
        for row, bars in enumerate(self.rows.values()):
            for bar in bars:
                y = row + (bar.source - (count - 1) / 2) * thickness
                if bar.value:
                    self._draw_bar(listing.axes, bar, bar.value, y, thickness * 0.85)
                    listing.remark(y, bar.text)
                else:
                    listing.explain(y, bar.text, VERMILION if bar.status == "failed" else GREY)
        for peak in self.peaks:
            listing.axes.axvline(peak.rate, color=GREY, linestyle=":")
        return listing.figure

    def _draw_bar(self, axes: Axes, bar: Bar, value: Range, y: float, thickness: float) -> None:
        colour, (start, end) = COLOURS[bar.source], self.scale.limits
        fill, hatch = ("white", _HATCH) if bar.in_cache else (colour, None)
        axes.barh(y, value.typical - start, thickness, start, fc=fill, ec=colour, hatch=hatch, linewidth=0.6)
        if value.low < value.high:
            axes.plot([value.low, value.high], [y, y], color=INK, linewidth=1.2)
        if value.high > end:
            axes.plot(end, y, **_OFF_SCALE, clip_on=False, zorder=3)

    def _legend(self) -> Legend:
        legend: Legend = {}
        if len(self.sources) > 1:
            legend |= {source: swatch(colour) for source, colour in zip(self.sources, COLOURS, strict=False)}
        legend |= {peak.text: key(GREY, linestyle=":") for peak in self.peaks}
        if any(bar.value and bar.value.low < bar.value.high for bar in self.bars):
            legend[RANGE] = key(INK, linestyle="-", linewidth=1.2)
        if any(bar.in_cache for bar in self.bars):
            legend[IN_CACHE] = swatch("white", edgecolor=GREY, hatch=_HATCH)
        if any(bar.value and bar.value.high > self.scale.limits[1] for bar in self.bars):
            legend["off the scale"] = Line2D([], [], **_OFF_SCALE)
        return legend


def bar_charts(device: Device, row_names: Sequence[str]) -> Iterator[BarChart]:
    for family, members, label in by_family(row_names):
        for measure, alike in _by_measure(device, members).items():
            if not measure.unit:  # costs, cheapest first
                costs = {name: measure.of(device.rows(name)[-1]) or (math.inf,) for name in alike}
                alike.sort(key=costs.__getitem__)
            for page in pages(alike, 2 * MOST_ROWS // (len(device.sources) + 1)):
                yield _chart(device, family, measure, {label(name): name for name in page})


def _by_measure(device: Device, members: list[str]) -> dict[Measure, list[str]]:
    """A rate of one row alone joins the times, if any. A row without a time joins its likeliest figure."""
    rates = {name: next(filter(None, map(rate_of, device.rows(name))), TIME) for name in members}
    timed = [name for name in members if any(row.status == "ok" for row in device.rows(name))]
    uses = Counter(rates[name] for name in timed)
    measures = {name: rates[name] if uses[rates[name]] > 1 or not uses[TIME] else TIME for name in timed}
    timed.sort(key=lambda name: measures[name] != TIME)  # of equally likely figures, that of times
    return grouped(members, lambda name: measures.get(name) or measures.get(nearest(name, timed), TIME))


def _chart(device: Device, family: str, measure: Measure, names: dict[str, str]) -> BarChart:
    sources = list(enumerate(device.sources))
    labels, shared = _without_shared_parts(list(names))
    rows = {
        label: [_bar(index, source.rows[name], measure) for index, source in sources if name in source.rows]
        for label, name in zip(labels, names.values(), strict=True)
    }
    peaks = device.peaks(names.values(), measure)
    values = [value for bars in rows.values() for bar in bars for value in bar.value or ()]
    scale = _scale(values, [peak.rate for peak in peaks], measure)
    hints = [
        shared,
        "logarithmic scale" * scale.logarithmic,
        f"{'longer' if measure.unit else 'shorter'} is faster",
    ]
    return BarChart(
        name=f"{family} {measure.name} bars",
        section=family,
        title=f"{family}: {measure.name}",
        subtitle=device.caption,
        rows=rows,
        sources=[source.label for source in device.sources],
        scale=scale,
        x_label="; ".join(filter(None, hints)),
        peaks=peaks,
    )


def _without_shared_parts(labels: list[str]) -> tuple[list[str], str]:
    """Such as `fp32` and `fp64`, which both have `device/width:4`."""
    split = [label.split("/") for label in labels]
    shared = [part for part in split[0][1:] if all(part in parts[1:] for parts in split)]
    short = ["/".join([first, *(part for part in rest if part not in shared)]) for first, *rest in split]
    if len(set(short)) < len(short):
        return labels, ""
    return short, ", ".join(f"{part} clock" if part in ("wall", "device") else part for part in shared)


def _scale(values: list[float], peaks: list[float], measure: Measure) -> Scale:
    """Under a peak, linear: a row far above it, as local memory is, must not flatten the others."""
    if peaks:
        return value_scale([*peaks, *(v for v in values if v < 2 * max(peaks))], measure.format, False)
    return value_scale(
        values, measure.format, bool(values) and max(values) > _WIDEST_LINEAR_RANGE * min(values)
    )


def _bar(source: int, row: RowSummary, measure: Measure) -> Bar:
    if row.status != "ok":
        return Bar(source, row.status, None, f"{row.status}: {row.message}")
    own = rate_of(row) or TIME
    if measure == TIME and own.per:  # which is a time too
        measure = own
    shown = dict.fromkeys((measure, own))
    texts = [each.describe(value.typical) for each in shown if (value := each.of(row))]
    warm = BANDWIDTH in shown and in_cache(row)
    text = ", ".join(texts + ["warm"] * warm + ["unstable"] * row.unstable)
    return Bar(source, row.status, measure.of(row), text, warm)
