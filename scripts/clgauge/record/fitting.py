"""Filling a round with rows."""

from collections.abc import Callable, Iterable


def fitting(rows: Iterable[str], cost: Callable[[str], float], seconds: float, at_most: float) -> list[str]:
    """Takes each row in turn for which time is left. The first may take longer, or a dear row starves."""
    chosen: list[str] = []
    spent = 0.0
    for row in rows:
        if spent + cost(row) <= (min(seconds, at_most) if chosen else at_most):
            chosen.append(row)
            spent += cost(row)
    return chosen
