"""Scales and tick labels in units that people read."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from clgauge.present.figures.canvas import text_width

Formatter = Callable[[float], str]
_BINARY_PREFIXES = ("", "Ki", "Mi", "Gi", "Ti")


def format_count(value: float) -> str:
    """Exact, and as `--sizes` takes it: `100`, `64Ki`, `1M` or `1,000,003`."""
    for base, prefixes in ((1000, ("", "k", "M", "G", "T")), (1024, _BINARY_PREFIXES)):
        for power in range(len(prefixes) - 1, 0, -1):
            if 0 < value < base ** (power + 1) and value % base**power == 0:
                return f"{value / base**power:.0f}{prefixes[power]}"
    return f"{value:,.10g}"


def format_bytes(value: float) -> str:
    """Such as `48 KiB`."""
    power = min(int(math.log2(max(value, 1))) // 10, len(_BINARY_PREFIXES) - 1)
    return f"{value / 1024**power:.4g} {_BINARY_PREFIXES[power]}B"


@dataclass
class Scale:
    """One axis, worked out once so that several panels can share it."""

    logarithmic: bool
    limits: tuple[float, float]
    ticks: list[float]
    formatter: Formatter

    @property
    def labels(self) -> list[str]:
        return [self.formatter(tick) for tick in self.ticks]

    def position(self, value: float) -> float:
        """From 0 at the lower limit to 1 at the upper."""
        low, high, at = (math.log(v) if self.logarithmic else v for v in (*self.limits, value))
        return (at - low) / (high - low)

    def thinned(self, inches: float, keep: float) -> "Scale":
        """With only as many ticks as can be read on an axis this long, starting from that near `keep`."""
        # The same room for each, so that evenly spaced ticks stay evenly spaced.
        room = (max(map(text_width, self.labels), default=0) + 0.1) / inches
        start = self.position(keep)
        kept: dict[float, float] = {}
        for tick in sorted(self.ticks, key=lambda tick: abs(self.position(tick) - start)):
            if all(abs(self.position(tick) - other) >= room for other in kept.values()):
                kept[tick] = self.position(tick)
        return replace(self, ticks=sorted(kept))

    def apply(self, axes: Axes, direction: str, labelled: bool = True) -> None:
        axis = axes.xaxis if direction == "x" else axes.yaxis
        axes.set(**{f"{direction}scale": "log" if self.logarithmic else "linear"})
        axes.set(**{f"{direction}lim": self.limits})
        axis.set_ticks([], minor=True)
        axis.set_ticks(self.ticks, self.labels if labelled else [""] * len(self.ticks))
        axis.grid(True)


def value_scale(values: Collection[float], formatter: Formatter, logarithmic: bool = True) -> Scale:
    """For measured values, which are positive. A linear scale starts at zero."""
    low, high = min(values, default=1.0), max(values, default=1.0)
    if not logarithmic:
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, high)
        return Scale(False, (0, high * 1.08), [float(t) for t in ticks if t <= high * 1.08], formatter)
    # At least a factor of four, so that noise does not fill the panel.
    padding = max((high / low) ** 0.08, math.sqrt(4 * low / high))
    low, high = low / padding, high * padding
    decades = math.log10(high / low)
    steps = (1, 2, 3, 5) if decades < 1.2 else (1, 2, 5) if decades < 2.2 else (1,)
    exponents = range(math.floor(math.log10(low)), math.ceil(math.log10(high)), math.ceil(decades / 9))
    round_values = (step * 10.0**exponent for exponent in exponents for step in steps)
    return Scale(True, (low, high), [tick for tick in round_values if low <= tick <= high], formatter)


def sweep_scale(values: Collection[float], formatter: Formatter) -> Scale:
    """For the values that a benchmark was run with, which are its ticks. Logarithmic if they grow so."""
    ticks = sorted(set(values))
    low, high = ticks[0], ticks[-1]
    if low > 0 and (high >= 50 * low or ticks[(len(ticks) - 1) // 2] < low + 0.4 * (high - low)):
        padding = (high / low) ** 0.05
        return Scale(True, (low / padding, high * padding), ticks, formatter)
    padding = 0.05 * (high - low or max(abs(high), 1))
    return Scale(False, (low - padding, high + padding), ticks, formatter)
