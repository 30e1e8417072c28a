"""Each row's time over driver versions, with its change points marked."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clgauge.lists import grouped
from clgauge.model.changes import Change
from clgauge.model.history import DeviceHistory
from clgauge.present.figures.canvas import (
    CHANGES,
    GREY,
    INK,
    MARGIN,
    STATUS_MARKERS,
    VERDICT_STYLES,
    WIDTH,
    Chart,
    Legend,
    fitted,
    key,
    swatch,
    text_width,
)
from clgauge.present.figures.listing import Listing, by_family, pages
from clgauge.present.figures.measures import RANGE, TIME, Range, Source, rate_of
from clgauge.present.figures.series import in_order, shape
from clgauge.present.figures.ticks import Scale, value_scale
from clgauge.results.summary import RowSummary
from clgauge.units import format_change, format_time

_MOST_STRIPS = 40
_MOST_CLOSE_UPS = 4
_MOST_VECTORS = 24  # with more versions than this, an SVG holds the lines as pixels, which bounds its size
_BAND = "#d0d0d0"
_SMALLEST_STRIP_SPAN = 1.3  # so that noise looks flat


@dataclass
class Track:
    """One row. Versions are numbered from the oldest."""

    times: list[Range | None]
    problems: dict[int, str]  # where it failed or was skipped
    changes: list[tuple[int, Change]]
    per: str = ""  # if the times are for one item, such as a load

    def format(self, time_ns: float) -> str:
        return format_time(time_ns) + (f"/{self.per}" if self.per else "")

    @property
    def values(self) -> list[float]:
        return [value for time in self.times for value in time or ()]

    def draw(self, axes: Axes, heights: Sequence[Range | None], floor: float) -> None:
        """At these heights; a version without a time is marked at `floor`."""
        many = len(heights) > _MOST_VECTORS
        typical, low, high = zip(*(height or [math.nan] * 3 for height in heights), strict=True)
        axes.fill_between(range(len(heights)), low, high, color=_BAND, linewidth=0, rasterized=many)
        axes.plot(typical, "o-", color=INK, linewidth=1, markersize=1 if many else 2.5, rasterized=many)
        for status, style in STATUS_MARKERS.items():
            if places := [at for at, problem in self.problems.items() if problem == status]:
                axes.plot(places, [floor] * len(places), color=GREY, linestyle="", rasterized=many, **style)
        for verdict, found in grouped(self.changes, lambda placed: placed[1].verdict).items():
            colour, marker = VERDICT_STYLES[verdict]
            marks = [(at, typical[at] if heights[at] else floor) for at, _ in found]
            axes.plot(*zip(*marks, strict=True), marker, color=colour, markersize=8, rasterized=many)


@dataclass(kw_only=True)
class Timeline(Chart):
    versions: list[str]
    tracks: dict[str, Track]  # by label

    def legend(self) -> Legend:
        tracks = self.tracks.values()
        verdicts = {change.verdict for track in tracks for _, change in track.changes}
        problems = {problem for track in tracks for problem in track.problems.values()}
        return {
            **{name: key(*style, markersize=8) for name, style in VERDICT_STYLES.items() if name in verdicts},
            **{name: key(GREY, **style) for name, style in STATUS_MARKERS.items() if name in problems},
            RANGE: swatch(_BAND),
        }

    def version_scale(self, inches: float) -> Scale:
        count = len(self.versions)
        padding = max(0.3, count / 40)
        widest = max(1.0, inches / count - 0.15)
        places = list(map(float, range(count)))
        scale = Scale(
            False, (-padding, count - 1 + padding), places, lambda x: fitted(self.versions[int(x)], widest)
        )
        return scale.thinned(inches, keep=count - 1)


class Strips(Timeline):
    """Many rows, each a strip on its own logarithmic scale, on which slower is higher."""

    def draw(self) -> Figure:
        remarks = [_remarks(track) for track in self.tracks.values()]
        texts = [text for pair in remarks for text in pair]
        listing = Listing(self, list(self.tracks), texts, 0.36, self.legend(), "driver version")
        self.version_scale(listing.width).apply(listing.axes, "x")
        for y, (track, (ends, changes)) in enumerate(zip(self.tracks.values(), remarks, strict=True)):
            track.draw(listing.axes, _within_strip(track, y), y)
            listing.remark(y - 0.2 * bool(changes), ends)
            if changes:
                listing.remark(y + 0.2, changes, VERDICT_STYLES[track.changes[-1][1].verdict][0])
        return listing.figure


class CloseUp(Timeline):
    """One row, on an axis of times."""

    def draw(self) -> Figure:
        (track,) = self.tracks.values()
        y = value_scale(track.values, track.format)
        left = MARGIN + max(map(text_width, y.labels), default=0) + 0.1
        width = WIDTH - 0.4 - left
        notes = [f"Changes: {', '.join(described(change) for _, change in track.changes)}"]
        frame = self.frame(3.1, self.legend(), notes)
        axes = frame.panel(left, 0.05, width, 2.5)
        self.version_scale(width).apply(axes, "x")
        y.apply(axes, "y")
        axes.set_xlabel("driver version")
        low, high = y.limits
        track.draw(axes, track.times, low * (high / low) ** 0.04)
        return frame.figure


def _within_strip(track: Track, y: int) -> list[Range | None]:
    low, high = min(track.values, default=1), max(track.values, default=1)
    middle, span = math.sqrt(low * high), math.log(max(high / low, _SMALLEST_STRIP_SPAN))
    return [time and Range(*(y - 0.7 * math.log(t / middle) / span for t in time)) for time in track.times]


def described(change: Change) -> str:
    size = change.verdict if change.ratio is None else format_change(change.ratio)
    return f"{size} {'by' if change.gradual else 'at'} {change.version}"


def _remarks(track: Track) -> tuple[str, str]:
    """The first and the last time, and the latest change."""
    states = [
        track.format(time.typical) if time else track.problems[at]
        for at, time in enumerate(track.times)
        if time or at in track.problems
    ]
    latest = described(track.changes[-1][1]) if track.changes else ""
    return " → ".join(states[:1] + states[1:][-1:]), latest


def _to_time_per_item(track: Track, newest: RowSummary) -> None:
    """Only the newest drivers' counters are read, and a row does the same work under all."""
    measure = rate_of(newest)
    if measure and measure.per and (each := measure.of(newest)):
        share = each.typical / newest.time_ns
        track.per = measure.per
        track.times = [time and Range(*(share * value for value in time)) for time in track.times]


def _tracks(history: DeviceHistory) -> dict[str, Track]:
    places = {setup.label: at for at, setup in enumerate(history.setups)}
    tracks: dict[str, Track] = {}
    for at, setup in enumerate(history.setups):
        for name, row in Source(setup.label, setup.processes).rows.items():
            if name not in tracks:
                tracks[name] = Track([None] * len(history.setups), {}, [])
            tracks[name].times[at] = TIME.of(row)
            if row.status != "ok":
                tracks[name].problems[at] = row.status
    for name, row in Source("", history.setups[-1].processes).rows.items():
        _to_time_per_item(tracks[name], row)
    for change in sorted(history.changes, key=lambda change: places[change.version]):
        if change.name in tracks:  # which a row that is only checked is not
            tracks[change.name].changes.append((places[change.version], change))
    return tracks


def timeline_charts(history: DeviceHistory, caption: str) -> Iterator[Timeline]:
    """Close-ups of the rows that slowed down most, at one size each, then every row."""
    tracks, versions = _tracks(history), [setup.label for setup in history.setups]
    slowdowns = [change for change in history.changes if change.verdict == "slower" and not change.control]
    names = (
        change.name
        for change in sorted(slowdowns, key=lambda change: (not change.open, -(change.ratio or 0)))
    )
    for name, *_ in list(grouped(names, shape).values())[:_MOST_CLOSE_UPS]:
        shown = {name: tracks[name]}
        yield CloseUp(
            name=f"history {name}",
            section=CHANGES,
            title=name,
            subtitle=caption,
            versions=versions,
            tracks=shown,
        )
    for family, members, label in by_family(in_order(tracks)):
        for page in pages(members, _MOST_STRIPS):
            yield Strips(
                name=f"{family} history",
                section=family,
                title=f"{family}: time by driver version",
                subtitle=f"{caption}. Each row has its own scale; higher is slower",
                versions=versions,
                tracks={label(name): tracks[name] for name in page},
            )
