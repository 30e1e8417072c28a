"""The layout of figures that list rows: names on the left, one panel, and remarks on the right."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from clgauge.lists import grouped
from clgauge.present.figures.canvas import FAINT, INK, MARGIN, WIDTH, Chart, Legend, fitted, text_width
from clgauge.present.figures.series import family_of, readable, within_family
from clgauge.results import names

MOST_ROWS = 48
_WIDEST_NAME, _WIDEST_REMARK = 3.2, 2.4
_PADDING = 0.1
_STRIPE = "#f5f5f5"


class Listing:
    """Row `i` is at `y = i`, from the top."""

    def __init__(
        self,
        chart: Chart,
        labels: Sequence[str],
        remarks: Iterable[str],
        row_height: float,
        legend: Legend,
        x_label: str,
    ) -> None:
        left = MARGIN + min(max(map(text_width, labels)), _WIDEST_NAME) + _PADDING
        right = MARGIN + min(max(map(text_width, remarks), default=0), _WIDEST_REMARK) + _PADDING
        self.width = WIDTH - left - max(right, 0.5)
        self._room_to_edge = WIDTH - left - MARGIN - _PADDING
        height = row_height * len(labels)
        frame = chart.frame(height + 0.45, legend)
        self.figure, self.axes = frame.figure, frame.panel(left, 0, self.width, height)
        self.axes.set(yticks=[], ylim=(len(labels) - 0.5, -0.5), xlabel=x_label)
        self.axes.spines.left.set_color(FAINT)
        for y, label in enumerate(labels):
            self._write(-_PADDING, y, fitted(label, _WIDEST_NAME), ha="right")
            if y % 2 == 0:  # stripes lead the eye from a name to its remark
                reach = (MARGIN / 2 - left) / self.width, (WIDTH - MARGIN / 2 - left) / self.width
                self.axes.axhspan(y - 0.5, y + 0.5, *reach, color=_STRIPE, lw=0, zorder=0, clip_on=False)

    def remark(self, y: float, text: str, colour: str = INK) -> None:
        self._write(self.width + _PADDING, y, fitted(text, _WIDEST_REMARK, is_name=False), color=colour)

    def explain(self, y: float, text: str, colour: str) -> None:
        """In the place of a value that the row does not have."""
        ground = {"facecolor": "white" if round(y) % 2 else _STRIPE, "linewidth": 0, "pad": 0.5}
        self._write(_PADDING, y, fitted(text, self._room_to_edge, is_name=False), color=colour, bbox=ground)

    def _write(self, inches: float, y: float, text: str, **style: Any) -> None:
        where = self.axes.get_yaxis_transform()
        self.axes.text(inches / self.width, y, text, transform=where, va="center", **style)


def pages(items: Sequence[str], most: int) -> Iterator[Sequence[str]]:
    """The fewest parts, of about the same length, that hold at most so many items each."""
    count = -(-len(items) // most)
    return (items[len(items) * i // count : len(items) * (i + 1) // count] for i in range(count))


def by_family(row_names: Iterable[str]) -> Iterator[tuple[str, list[str], Callable[[str], str]]]:
    """Each family with its rows, and what to call a row there. Other suites' small families are pooled."""
    others = []
    for family, members in grouped(row_names, family_of).items():
        if len(members) > 3 or names.clock(members[0]):
            yield family, members, lambda name: readable(within_family(name)) or name
        else:
            others += members
    if others:
        yield "benchmarks", others, str
