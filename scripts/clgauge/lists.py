"""Grouping things, ordering them, and naming them in a sentence."""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

_COMMIT = re.compile(r"\b(?:g|(?=\d*[a-f]))[0-9a-f]{7,40}\b")
_PRERELEASES = ("dev", "devel", "pre", "alpha", "beta", "rc")
_MOST_VALUES = 4


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def natural_order(version: str) -> list[tuple[int, int, str]]:
    """5.9 before 5.10, and 6.0-rc1 before 6.0 before 6.0.1. A commit's hash has no order."""

    def rank(part: str) -> tuple[int, int, str]:
        if part in _PRERELEASES:
            return 0, _PRERELEASES.index(part), ""
        digits = part.lstrip("0")
        return (3, len(digits), digits) if part.isdigit() else (2, 0, part)

    return [*map(rank, re.findall(r"[0-9]+|[a-z]+", _COMMIT.sub("", version.lower()))), (1, 0, "")]


def listed(values: set[str]) -> str:
    ordered = sorted(values, key=lambda value: (natural_order(value), value))
    rest = len(ordered) - _MOST_VALUES
    return ", ".join(ordered[:_MOST_VALUES]) + (f" and {rest} more" if rest > 0 else "")


def joined(*remarks: str) -> str:
    """Those that say something, with semicolons between them."""
    return "; ".join(filter(None, remarks))
