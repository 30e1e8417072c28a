"""What all figures share: the style, the title, legend and notes around the panels, and saving.

Layout is in inches from measured text, which takes half the time of matplotlib's layout engines.
"""

import gc
import io
import os
import signal
import textwrap
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import Any

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from clgauge.safe_text import printable

# Okabe and Ito's colours, which stay apart under every common kind of colour blindness.
BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
INK, GREY, FAINT = "#1a1a1a", "#666666", "#e6e6e6"
COLOURS = (BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, INK)
MARKERS = ("o", "s", "^", "D", "v", "P", "h")
_STRUCK_CIRCLE = Path.make_compound_path(Path.unit_circle(), Path([(-1, -1), (1, 1)]))
STATUS_MARKERS: dict[str, dict[str, Any]] = {
    "failed": {"marker": "x", "markersize": 8, "markeredgewidth": 2},
    "skipped": {"marker": _STRUCK_CIRCLE, "markersize": 8, "markerfacecolor": "none"},
}
# A shape as well as a colour, so that neither is needed.
VERDICT_STYLES = {
    "broken": (VERMILION, "X"),
    "missing": (VERMILION, "s"),
    "changed": (PURPLE, "D"),
    "slower": (VERMILION, "^"),
    "heavier": (VERMILION, "p"),
    "accepted": (GREY, "^"),
    "faster": (BLUE, "v"),
    "fixed": (GREEN, "P"),
    "same": (INK, "o"),
    "unclear": (GREY, "."),
}

WIDTH = 7.6  # of every figure, so that text has one size on a page
FONT_SIZE = 9
MARGIN = 0.15
_MOST_WORKERS = 8
_LINE_HEIGHT = 0.18
_LEGEND_HANDLE = 0.6
_MOST_CHARACTERS = 200
_STYLE = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": FONT_SIZE,
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    "font.size": FONT_SIZE,
    "grid.color": FAINT,
    "legend.borderaxespad": 0,
    "legend.borderpad": 0,
    "legend.columnspacing": 1.6,
    "legend.frameon": False,
    "legend.loc": "upper left",
    "lines.markersize": 5,
    "savefig.dpi": 130,
    "svg.fonttype": "none",  # text stays text: smaller, searchable, and drawn in any script
    "svg.hashsalt": "clgauge",  # the same results give the same bytes
    "text.color": INK,
    "text.hinting": "none",  # hinted text is wider than `text_width` says
    "text.parse_math": False,  # a `$` in a row's name is a dollar sign
}

CHANGES = "Changes"  # the section that comes before those of the families

_SAVING: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_level": 3}},  # quicker than the default, and no larger for flat colours
    "svg": {"metadata": {"Date": None}},
}

Legend = dict[str, Artist]


@dataclass(kw_only=True)
class Chart(ABC):
    name: str  # the file's stem
    section: str  # the heading that the report shows it under
    title: str
    subtitle: str

    @abstractmethod
    def draw(self) -> Figure: ...

    def frame(self, height: float, legend: Legend, notes: Sequence[str] = ()) -> "Frame":
        """A figure with this chart's headings, and `height` inches left free for panels."""
        room = WIDTH - 2 * MARGIN
        subtitle, footer = _wrapped([self.subtitle], room), _wrapped(notes, room)
        legend_lines = _flowed(legend, room)
        legend_top = MARGIN + 0.3 + _LINE_HEIGHT * len(subtitle)
        header = legend_top + _LINE_HEIGHT * len(legend_lines) + 0.1
        total = header + height + _LINE_HEIGHT * len(footer) + MARGIN

        frame = Frame(Figure(figsize=(WIDTH, total)), header)
        frame.write(MARGIN - header, [fitted(self.title, room * 0.65)], size=12, weight="bold")
        frame.write(MARGIN + 0.26 - header, subtitle, color=GREY)
        frame.write(height, footer, color=GREY)
        for index, line in enumerate(legend_lines):
            frame.explain(legend_top + index * _LINE_HEIGHT - header, line)
        return frame


@dataclass
class Frame:
    """Places things by inches from the left edge, and from below the legend."""

    figure: Figure
    header: float

    def panel(self, left: float, top: float, width: float, height: float) -> Axes:
        bottom = self._from_bottom(top + height)
        return self.figure.add_axes((left / WIDTH, bottom, width / WIDTH, self._from_bottom(top) - bottom))

    def explain(self, top: float, entries: Sequence[tuple[str, Artist]]) -> None:
        """One line of the legend."""
        box = self.figure.legend(
            [sample for _, sample in entries],
            ["label"] * len(entries),  # matplotlib would drop a label that starts with an underscore
            bbox_to_anchor=(MARGIN / WIDTH, self._from_bottom(top)),
            ncols=len(entries),
        )
        for text, (label, _) in zip(box.get_texts(), entries, strict=True):
            text.set_text(label)

    def _from_bottom(self, top: float) -> float:
        return 1 - (self.header + top) / self.figure.get_figheight()

    def write(self, top: float, lines: Sequence[str], **style: Any) -> None:
        for index, line in enumerate(lines):
            y = self._from_bottom(top + index * _LINE_HEIGHT)
            self.figure.text(MARGIN / WIDTH, y, line, va="top", **style)


@contextmanager
def styled() -> Iterator[None]:
    """Our style, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def render(chart: Chart, file_format: str) -> bytes:
    """The chart as `png` or `svg`."""
    image = io.BytesIO()
    with styled():
        chart.draw().savefig(image, format=file_format, **_SAVING[file_format])
    return image.getvalue()


def render_all(charts: Sequence[Chart], file_format: str) -> Iterator[bytes]:
    """On several cores, because matplotlib takes a fifth of a second for each."""
    workers = min(os.cpu_count() or 1, len(charts) or 1, _MOST_WORKERS)
    gc.freeze()  # or each worker's collector walks all the results again and again
    # Ctrl-C is for the parent, which stops the workers.
    with ProcessPoolExecutor(
        workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    ) as pool:
        yield from pool.map(render, charts, repeat(file_format))


def key(colour: str, marker: str = "", linestyle: Any = "", **style: Any) -> Line2D:
    """A legend's sample of a line or a marker."""
    return Line2D([], [], color=colour, marker=marker, linestyle=linestyle, **style)


def swatch(colour: str, **style: Any) -> Patch:
    """A legend's sample of an area."""
    return Patch(facecolor=colour, **style)


@cache
def _character_width(character: str) -> float:
    font = FontProperties(size=FONT_SIZE)
    return float(text_to_path.get_text_width_height_descent(character, font, ismath=False)[0]) / 72


def text_width(text: str) -> float:
    """In inches."""
    return sum(map(_character_width, printable(text)))


def fitted(text: str, inches: float, *, is_name: bool = True) -> str:
    """A user's text as one printable line. Names differ at both ends, so a wide one loses its middle."""
    text = shown = printable(text)
    keep = min(len(text), _MOST_CHARACTERS)
    while keep > 2 and (len(shown) > _MOST_CHARACTERS or text_width(shown) > inches):
        keep -= 1
        shown = f"{text[: keep // 2]}…{text[-(keep // 2) :]}" if is_name else f"{text[:keep]}…"
    return shown


def _flowed(legend: Legend, inches: float) -> list[list[tuple[str, Artist]]]:
    """The entries in lines, like the words of a paragraph."""
    lines: list[list[tuple[str, Artist]]] = []
    left = 0.0
    for text, sample in legend.items():
        label = fitted(text, inches - _LEGEND_HANDLE)
        width = text_width(label) + _LEGEND_HANDLE
        if width > left:
            lines.append([])
            left = inches
        lines[-1].append((label, sample))
        left -= width
    return lines


def _wrapped(paragraphs: Iterable[str], inches: float) -> list[str]:
    columns = int(inches / text_width("0") * 1.12)
    return [
        fitted(line, inches, is_name=False)
        for paragraph in paragraphs
        for line in textwrap.wrap(printable(paragraph[:1000]), columns, max_lines=3, placeholder=" …")
    ]
