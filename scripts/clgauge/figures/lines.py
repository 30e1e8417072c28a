"""A measure against a benchmark's parameter: sweeps, the cache staircase and the roofline."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clgauge.figures.canvas import (
    COLOURS,
    GREY,
    MARGIN,
    MARKERS,
    STATUS_MARKERS,
    Chart,
    Legend,
    fitted,
    key,
    swatch,
    text_width,
)
from clgauge.figures.measures import Range
from clgauge.figures.ticks import Scale

IN_CACHE = "may fit in cache: not memory bandwidth"
RANGE = "range over processes"
_WIDTH = 7.0
_GAP = 0.25
_DASHED, _DOTTED = (0, (4, 2)), (0, (1, 1.5))


class Point(NamedTuple):
    x: float
    y: Range | None
    status: str = "ok"
    in_cache: bool = False


@dataclass
class Line:
    label: str  # lines of one label share a colour
    clock: str
    points: list[Point]


@dataclass
class Roof:
    """A measured peak, which bounds the lines of the same label, or all of them."""

    label: str
    text: str
    corners: list[tuple[float, float]]


@dataclass(kw_only=True)
class LineChart(Chart):
    panels: dict[str, list[Line]]  # by title
    labels: list[str]  # in the order of their colours
    x: Scale
    y: Scale
    x_label: str
    roofs: list[Roof] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def lines(self) -> list[Line]:
        return [line for lines in self.panels.values() for line in lines]

    @property
    def by_driver(self) -> bool:
        """Whether the lines are drivers and the panels variants, and not the lines variants."""
        return "" not in self.panels

    def draw(self) -> Figure:
        count = len(self.panels)
        columns = 2 if count == 4 else min(count, 3)
        heading, height = 0.3 if self.by_driver else 0.05, (3.1, 2.2, 1.7)[columns - 1]
        step = heading + height + 0.25
        frame = self.frame(_WIDTH, step * math.ceil(count / columns) + 0.3, self._legend(), self.notes)
        left = MARGIN + max(map(text_width, self.y.labels), default=0) + 0.1
        width = (_WIDTH - left - MARGIN) / columns - _GAP
        x = self.x.thinned(width)
        for index, (title, lines) in enumerate(self.panels.items()):
            row, column = divmod(index, columns)
            axes = frame.panel(left + column * (width + _GAP), row * step + heading, width, height)
            x.apply(axes, "x")
            self.y.apply(axes, "y", labelled=column == 0)
            axes.set_title(fitted(title, width * 0.9))
            if index + columns >= count:
                axes.set_xlabel(fitted(self.x_label, width))
            for roof in self.roofs:
                axes.plot(*zip(*roof.corners, strict=True), color=self._colour(roof), linestyle=_DOTTED)
            for line in lines:
                self._draw_line(axes, line)
            self._draw_problems(axes, lines, height)
        return frame.figure

    def _colour(self, drawn: Line | Roof) -> str:
        return COLOURS[self.labels.index(drawn.label)] if drawn.label in self.labels else GREY

    def _marker(self, line: Line) -> str:
        return MARKERS[self.labels.index(line.label)]

    @property
    def _has_both_clocks(self) -> bool:
        return {"wall", "device"} <= {line.clock for line in self.lines}

    def _draw_line(self, axes: Axes, line: Line) -> None:
        colour, marker = self._colour(line), self._marker(line)
        xs = [point.x for point in line.points]
        # NaN breaks the line, so that nothing is drawn through a row that has no time.
        typical, low, high = zip(*(point.y or [math.nan] * 3 for point in line.points), strict=True)
        if any(point.y and point.y.low < point.y.high for point in line.points):
            axes.fill_between(xs, low, high, color=colour, alpha=0.18, linewidth=0)
        dashed = line.clock == "device" and self._has_both_clocks
        # Drivers mostly agree, so each is smaller than the one before, which it would hide.
        behind = len(self.labels) - 1 - self.labels.index(line.label) if self.by_driver else 0.5
        style: dict[str, Any] = {"color": colour, "marker": marker, "markersize": 4 + 2 * behind**0.7}
        axes.plot(xs, typical, linestyle=_DASHED if dashed else "-", **style)
        if cached := [(point.x, point.y.typical) for point in line.points if point.y and point.in_cache]:
            axes.plot(*zip(*cached, strict=True), linestyle="", mfc="white", **style)

    def _draw_problems(self, axes: Axes, lines: list[Line], height: float) -> None:
        """Rows without a time sit on the axis, stacked where several share a place."""
        marks = [
            (p.x, p.status, self._colour(line)) for line in lines for p in line.points if p.status != "ok"
        ]
        stacks: dict[float, int] = {}
        for x, status, colour in dict.fromkeys(marks):
            stacks[x] = stacks.get(x, -1) + 1
            axes.plot(
                x,
                (0.09 + 0.14 * stacks[x]) / height,
                transform=axes.get_xaxis_transform(),
                color=colour,
                **STATUS_MARKERS[status],
            )

    def _legend(self) -> Legend:
        lines = sorted(self.lines, key=lambda line: self.labels.index(line.label))
        points = [point for line in lines for point in line.points]
        legend: Legend = {line.label: key(self._colour(line), self._marker(line), "-") for line in lines}
        if self._has_both_clocks:
            legend |= {"wall clock": key(GREY, linestyle="-"), "device clock": key(GREY, linestyle=_DASHED)}
        legend |= {roof.text: key(self._colour(roof), linestyle=_DOTTED) for roof in self.roofs}
        if any(point.y and point.y.low < point.y.high for point in points):
            legend[RANGE] = swatch(GREY, alpha=0.25)
        if any(point.y and point.in_cache for point in points):
            legend[IN_CACHE] = key(GREY, "o", mfc="white")
        statuses = {point.status for point in points}
        return legend | {s: key(GREY, **style) for s, style in STATUS_MARKERS.items() if s in statuses}
