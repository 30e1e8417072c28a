"""Old against new: each row's ratio with its interval."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from clgauge.model.comparison import Comparison
from clgauge.model.verdicts import RowComparison
from clgauge.present.figures.canvas import (
    CHANGES,
    FAINT,
    GREY,
    INK,
    VERDICT_STYLES,
    Chart,
    Legend,
    key,
    swatch,
)
from clgauge.present.figures.listing import MOST_ROWS, Listing, by_family, pages
from clgauge.present.figures.series import in_order
from clgauge.present.figures.ticks import Scale, value_scale
from clgauge.units import format_change

_QUIET_VERDICTS = ("same", "unclear", "new", "missing", "skipped")


@dataclass(kw_only=True)
class RatioChart(Chart):
    rows: dict[str, RowComparison]  # by label
    threshold: float

    @cached_property
    def _scale(self) -> Scale:
        return _ratio_scale(list(self.rows.values()), self.threshold)

    def arrows(self, row: RowComparison) -> list[tuple[float, str]]:
        """The place and the marker of each end of the row's interval that runs off the axis."""
        left, right = self._scale.limits
        low, high = row.interval or (1, 1)
        return [(left, "<")] * (low < left) + [(right, ">")] * (high > right)

    def draw(self) -> Figure:
        rows = list(self.rows.values())
        listing = Listing(
            self,
            list(self.rows),
            map(_remark, rows),
            0.21,
            self._legend(),
            "new time against old; right is slower",
        )
        axes = listing.axes
        self._scale.thinned(listing.width, keep=1).apply(axes, "x")
        axes.axvspan(1 / (1 + self.threshold), 1 + self.threshold, color=FAINT, linewidth=0, zorder=0.2)
        axes.axvline(1, color=GREY, linewidth=0.8)
        for y, row in enumerate(rows):
            colour, marker = VERDICT_STYLES.get(row.verdict, VERDICT_STYLES["unclear"])
            if row.ratio is None:
                listing.explain(y, _why_no_ratio(row), colour)
                continue
            if row.interval:
                axes.plot(row.interval, [y, y], color=colour)
            for edge, arrow in self.arrows(row):
                axes.plot(edge, y, color=colour, marker=arrow, clip_on=False, zorder=3)
            axes.plot(row.ratio, y, color=colour, marker=marker)
            listing.remark(y, _remark(row), INK if row.verdict in _QUIET_VERDICTS else colour)
        return listing.figure

    def _legend(self) -> Legend:
        drawn = {row.verdict for row in self.rows.values() if row.ratio is not None}
        legend: Legend = {
            verdict: key(*style) for verdict, style in VERDICT_STYLES.items() if verdict in drawn
        }
        if any(row.interval for row in self.rows.values()):
            legend["interval"] = key(GREY, linestyle="-")
        if any(map(self.arrows, self.rows.values())):
            legend["runs off the axis"] = key(GREY, ">")
        return legend | {f"within {100 * self.threshold:g}%": swatch(FAINT)}


def _why_no_ratio(row: RowComparison) -> str:
    """A row that is skipped on both sides is `unclear`, which would only puzzle here."""
    return ": ".join(filter(None, [row.verdict * (row.verdict != "unclear"), row.reason])) or row.verdict


def _remark(row: RowComparison) -> str:
    if row.ratio is None:
        return ""
    return f"{format_change(row.ratio)} {row.verdict}{' (control)' * row.control}"


def _ratio_scale(rows: Sequence[RowComparison], threshold: float) -> Scale:
    margin = 1.03 + threshold
    ratios = [1 / margin, margin, *(row.ratio for row in rows if row.ratio is not None)]
    ends = [end for row in rows for end in row.interval or ()]
    # One very wide interval runs off the edge, rather than squeeze all other rows together.
    low, high = max(min(ratios + ends), min(ratios) / 2), min(max(ratios + ends), max(ratios) * 2)
    if high > 4 * low:
        return value_scale([low, high], _tick_label)
    padding = (high / low) ** 0.05
    ticks = [1 + float(step) for step in MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low - 1, high - 1)]
    return Scale(True, (low / padding, high * padding), [t for t in ticks if low <= t <= high], _tick_label)


def _tick_label(ratio: float) -> str:
    return "0" if ratio == 1 else f"{ratio:g}x" if ratio < 0.1 else format_change(ratio).replace(".0", "")


def ratio_charts(comparison: Comparison, caption: str) -> Iterator[RatioChart]:
    """A short table is one figure. A long one gets its changes first, then a figure for each family."""

    def chart(name: str, section: str, title: str, shown: dict[str, RowComparison]) -> RatioChart:
        return RatioChart(
            name=name,
            section=section,
            title=title,
            subtitle=caption,
            rows=shown,
            threshold=comparison.threshold,
        )

    # A row that is the same without a ratio was only checked.
    rows = {row.name: row for row in comparison.rows if row.ratio is not None or row.verdict != "same"}
    if not rows:
        return
    if len(rows) <= MOST_ROWS:
        yield chart("ratios", CHANGES, "New against old, worst first", rows)
        return
    if changed := [row for row in comparison.rows if row.exit_code or row.verdict not in _QUIET_VERDICTS]:
        cut = f": {MOST_ROWS} of {len(changed)} rows" if len(changed) > MOST_ROWS else ""
        yield chart(
            "ratios",
            CHANGES,
            f"What changed or is in doubt, worst first{cut}",
            {r.name: r for r in changed[:MOST_ROWS]},
        )
    for family, members, label in by_family(in_order(rows)):
        for page in pages(members, MOST_ROWS):
            yield chart(
                f"{family} ratios", family, f"{family}: new against old", {label(n): rows[n] for n in page}
            )
