"""Rows sorted into series by the numbers in their names, whichever program wrote them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from clgauge.lists import grouped, natural_order
from clgauge.present.figures.ticks import format_count
from clgauge.results import names

_NUMBER = re.compile(r"(?:(.+):)?(-?[0-9]{1,18}(?:\.[0-9]{1,9})?)")


@dataclass
class Series:
    """Rows whose names differ in one number alone."""

    family: str
    variant: str  # the rest of the name, less the clock
    clock: str
    axis: str
    points: dict[str, float]  # each row's place on the axis, in ascending order

    @property
    def is_over_size(self) -> bool:
        return self.axis in ("n", "bytes", "size") or self.axis.startswith("argument ")


def family_of(name: str) -> str:
    """The instances of a C++ template, such as `sort<int>` and `sort<float>`, are one family."""
    return names.family(name).partition("<")[0]


def within_family(name: str) -> str:
    return name.removeprefix(family_of(name)).removeprefix("/")


def readable(text: str) -> str:
    """Part of a name, with sizes as `--sizes` takes them: `n:256Mi`."""
    return re.sub(
        r"\b(n|bytes):([1-9][0-9]{3,14})(?=/|$)", lambda m: f"{m[1]}:{format_count(int(m[2]))}", text
    )


def in_order(row_names: Iterable[str]) -> list[str]:
    """Not as in the files, because `clgauge run` shuffles the rows."""
    return sorted(row_names, key=lambda name: (list(map(natural_order, name.split("/"))), name))


def find_series(row_names: Iterable[str], most_variants: int) -> list[Series]:
    """A row measured at one size alone joins its family's sweep, if one figure can hold all the variants."""
    found = (series for group in grouped(in_order(row_names), shape).values() for series in _split(group))
    kept = []
    for group in grouped(found, lambda series: (series.family, series.axis)).values():
        if swept := [series for series in group if len(series.points) > 1]:
            kept += group if len({series.variant for series in group}) <= most_variants else swept
    return kept


def shape(name: str) -> tuple[str, ...]:
    """The name without its numbers."""
    parts = (f"{match[1]}:" if (match := _NUMBER.fullmatch(part)) else part for part in _parts(name))
    return family_of(name), *parts


def _parts(name: str) -> list[str]:
    return within_family(name).split("/")


def _split(group: list[str]) -> list[Series]:
    """Series along the number that takes the most values, from names that differ in numbers alone."""
    family, clock = family_of(group[0]), names.clock(group[0])
    columns = list(zip(*map(_parts, group), strict=True))
    numbers = {i: match for i, column in enumerate(columns) if (match := _NUMBER.fullmatch(column[0]))}
    index = max(numbers, key=lambda i: (len(set(columns[i])), numbers[i][1] == "n"), default=None)
    if index is None:
        return []

    axis = numbers[index][1] or f"argument {list(numbers).index(index) + 1}"
    found: dict[str, list[tuple[float, str]]] = {}
    for name in group:
        parts = _parts(name)
        value = float(parts.pop(index).rpartition(":")[2])
        variant = "/".join(part for part in parts if part != clock)
        if any(part.isdigit() for part in parts):  # bare numbers mean something only in their places
            variant = "/".join([family, *parts[:index], "*", *parts[index:]])
        found.setdefault(variant, []).append((value, name))
    return [
        Series(family, variant, clock, axis, {name: value for value, name in sorted(points)})
        for variant, points in found.items()
    ]


def nearest(name: str, others: Sequence[str]) -> str:
    """The name that starts most like this one. A failed row has no counters, and is drawn like that one."""
    return max(others, key=lambda other: len(list(takewhile(bool, map(str.__eq__, name, other)))), default="")
