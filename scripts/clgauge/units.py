"""Numbers as people read them."""

from collections.abc import Sequence

_TIME_UNITS = ("ns", "µs", "ms", "s")
_DECIMAL_PREFIXES = ("", "k", "M", "G", "T", "P")


def _scaled(value: float, units: Sequence[str]) -> tuple[str, str]:
    """Three significant digits, and the unit that keeps them under 1,000."""
    value, step = float(f"{value:.3g}"), 0
    while abs(value) >= 1000 and step < len(units) - 1:
        value, step = value / 1000, step + 1
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}", units[step]


def format_time(nanoseconds: float) -> str:
    """Such as `12.3 µs`."""
    return " ".join(_scaled(nanoseconds, _TIME_UNITS))


def format_rate(per_second: float, unit: str = "B") -> str:
    """Such as `4.35 TB/s`, `65.5 TFLOP/s` or `875 G term/s`."""
    number, prefix = _scaled(per_second, _DECIMAL_PREFIXES)
    gap = " " if prefix and not unit.isupper() else ""
    return f"{number} {prefix}{gap}{unit}/s"


def format_change(ratio: float) -> str:
    """New time over old, such as `+3.2%`, `-12%` or `3.4x`."""
    if ratio >= 2:
        return f"{ratio:.1f}x" if ratio < 100 else f"{float(f'{ratio:.3g}'):g}x"
    percent = 100 * (ratio - 1)
    return f"{round(percent, 1) or 0:+.1f}%" if abs(percent) < 9.95 else f"{percent:+.0f}%"


def format_interval(interval: tuple[float, float]) -> str:
    return f"{format_change(interval[0])} to {format_change(interval[1])}"


def format_estimate(ratio: float, interval: tuple[float, float] | None) -> str:
    """Such as `+12% (+9.1% to +15%)`."""
    return format_change(ratio) + (f" ({format_interval(interval)})" if interval else "")


def counted(number: int, noun: str) -> str:
    """Such as `1 row` or `5 processes`."""
    plural = "es" if noun.endswith("s") else "s"
    return f"{number} {noun}{'' if number == 1 else plural}"
