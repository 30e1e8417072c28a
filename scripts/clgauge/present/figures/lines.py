"""A measure against a benchmark's parameter: sweeps, the cache staircase and the roofline."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from clgauge.present.figures.canvas import (
    COLOURS,
    GREY,
    MARGIN,
    MARKERS,
    STATUS_MARKERS,
    WIDTH,
    Chart,
    Legend,
    fitted,
    key,
    swatch,
    text_width,
)
from clgauge.present.figures.measures import IN_CACHE, RANGE, Range
from clgauge.present.figures.ticks import Scale

_WIDEST_END_LABEL, _END_LABEL_HEIGHT = 2.2, 0.17
_WIDEST_GUESS = 1024  # the factor between two sizes, beyond which a straight line says little
_LEFTMOST_END = 0.6  # as a share of the panel: a longer leader would cross too many lines
_GAP = 0.25
_DOTTED = (0, (1, 1.5))


class Point(NamedTuple):
    x: float
    y: Range | None
    status: str = "ok"
    in_cache: bool = False


class End(NamedTuple):
    """The label of a line's last point, which is placed in shares of the panel."""

    y: float
    x: float
    text: str
    colour: str


@dataclass
class Line:
    label: str  # lines of one label share a colour
    clock: str
    points: list[Point]


@dataclass
class Roof:
    """A measured peak."""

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
        frame = self.frame(step * math.ceil(count / columns) + 0.3, self._legend(), self.notes)
        left = MARGIN + max(map(text_width, self.y.labels), default=0) + 0.1
        ends = [] if self.by_driver else self._ends()
        right = MARGIN + min(max((text_width(end.text) + 0.1 for end in ends), default=0), _WIDEST_END_LABEL)
        width = (WIDTH - left - right) / columns - _GAP
        x = self.x.thinned(width, keep=self.x.limits[1])
        for index, (title, lines) in enumerate(self.panels.items()):
            row, column = divmod(index, columns)
            axes = frame.panel(left + column * (width + _GAP), row * step + heading, width, height)
            x.apply(axes, "x")
            self.y.apply(axes, "y", labelled=column == 0)
            axes.set_title(fitted(title, width * 0.9))
            if index + columns >= count:
                axes.set_xlabel(fitted(self.x_label, width))
            for roof in self.roofs:
                axes.plot(*zip(*roof.corners, strict=True), color=GREY, linestyle=_DOTTED)
            for line in lines:
                self._draw_line(axes, line, _with_breaks(line, lines))
            self._draw_problems(axes, lines, height)
            _draw_ends(axes, ends, width, height)
        return frame.figure

    def _ends(self) -> list[End]:
        """The last values on the right, lowest first, since a logarithmic axis hides what sets them apart."""
        ends = []
        for line in self.lines:
            if self.x.position((point := line.points[-1]).x) > _LEFTMOST_END and point.y:
                words = [
                    line.label * (len(self.lines) > 1),
                    "device" * self._is_dashed(line),
                    "warm" * point.in_cache,
                ]
                text = f"{self.y.formatter(point.y.typical)}  {', '.join(filter(None, words))}"
                ends.append(
                    End(self.y.position(point.y.typical), self.x.position(point.x), text, self._colour(line))
                )
        return sorted(ends)

    def _colour(self, line: Line) -> str:
        return COLOURS[self.labels.index(line.label)]

    def _marker(self, line: Line) -> str:
        return MARKERS[self.labels.index(line.label)]

    @cached_property
    def _has_both_clocks(self) -> bool:
        return {"wall", "device"} <= {line.clock for line in self.lines}

    def _is_dashed(self, line: Line) -> bool:
        return line.clock == "device" and self._has_both_clocks

    def _draw_line(self, axes: Axes, line: Line, points: list[Point]) -> None:
        colour, marker = self._colour(line), self._marker(line)
        xs = [point.x for point in points]
        # NaN breaks the line, so that nothing is drawn through a row that has no time.
        typical, low, high = zip(*(point.y or [math.nan] * 3 for point in points), strict=True)
        if any(point.y and point.y.low < point.y.high for point in line.points):
            # Of a lone point's band, only the edge shows.
            axes.fill_between(xs, low, high, fc=to_rgba(colour, 0.18), ec=to_rgba(colour, 0.35), lw=0.6)
        # Drivers mostly agree, so each is smaller than the one before, which it would hide.
        behind = 1 - self.labels.index(line.label) / (len(self.labels) - 1) if self.by_driver else 0.3
        style: dict[str, Any] = {
            "color": colour,
            "marker": marker,
            "ms": 4 + 3 * behind,
            "lw": 1 + 1.5 * behind,
        }
        axes.plot(xs, typical, linestyle=_dashed(style["lw"]) if self._is_dashed(line) else "-", **style)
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
            legend |= {
                "wall clock": key(GREY, linestyle="-"),
                "device clock": key(GREY, linestyle=_dashed(1.5)),
            }
        legend |= {roof.text: key(GREY, linestyle=_DOTTED) for roof in self.roofs}
        if any(point.y and point.y.low < point.y.high for point in points):
            legend[RANGE] = swatch(GREY, alpha=0.25)
        if any(point.y and point.in_cache for point in points):
            legend[IN_CACHE] = key(GREY, "o", mfc="white")
        statuses = {point.status for point in points}
        return legend | {s: key(GREY, **style) for s, style in STATUS_MARKERS.items() if s in statuses}


def _dashed(line_width: float) -> tuple[float, tuple[float, float]]:
    """Dashes of one length, although matplotlib scales them with the line's width."""
    return 0, (6 / line_width, 3 / line_width)


def _with_breaks(line: Line, neighbours: list[Line]) -> list[Point]:
    """Beside a line that was measured there, a long straight stretch would invent a difference."""
    places = {point.x for other in neighbours for point in other.points}
    points = line.points[:1]
    for before, after in pairwise(line.points):
        if after.x > _WIDEST_GUESS * before.x > 0 and any(before.x < x < after.x for x in places):
            points.append(Point(after.x, None))
        points.append(after)
    return points


def _draw_ends(axes: Axes, ends: list[End], width: float, height: float) -> None:
    heights = _spread([end.y for end in ends], _END_LABEL_HEIGHT / height)
    style: dict[str, Any] = {"transform": axes.transAxes, "clip_on": False}
    for y, end in zip(heights, ends, strict=True):
        leader = [end.x + 0.07 / width, 1 + 0.17 / width], [end.y, y]
        axes.plot(*leader, color=end.colour, linewidth=0.6, linestyle=_DOTTED, **style)
        axes.text(1 + 0.22 / width, y, fitted(end.text, _WIDEST_END_LABEL), va="center_baseline", **style)


def _spread(places: list[float], gap: float) -> list[float]:
    """Ascending places from 0 to 1, moved until they are `gap` apart."""
    raised = list(accumulate(places, lambda below, place: max(place, below + gap)))
    lowered = accumulate(reversed(raised), lambda above, place: min(place, above - gap), initial=1 + gap)
    return list(lowered)[:0:-1]
