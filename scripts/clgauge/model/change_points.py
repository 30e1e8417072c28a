"""Where one row's time moved, over a series of driver builds. All values are logarithms."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clgauge.model import stats
from clgauge.model.stats import Array
from clgauge.model.verdicts import Verdict, timing_verdict

# Builds recorded on consecutive days share some of their drift, so many of them cannot average it all away.
_LEAST_MARGIN_SHARE = 0.5
_RETURNED_SHARE = 0.75


class Move(NamedTuple):
    start: int  # the positions in the series between which it happened
    end: int
    change: float
    low: float
    high: float

    def ratios(self) -> tuple[float, float, float]:
        ratio, low, high = stats.ratios(np.array([self.change, self.low, self.high])).tolist()
        return ratio, low, high

    def verdict(self, threshold: float) -> Verdict:
        return timing_verdict(*self.ratios(), threshold)

    def matters(self, threshold: float) -> bool:
        return self.verdict(threshold) in ("slower", "faster")


def find_moves(change: Array, low: Array, high: Array, threshold: float) -> Iterator[Move]:
    """Item `i` of each array describes the step from position `i` to `i + 1`. Moves come in order."""
    candidates = np.flatnonzero((low > 0) | (high < 0)).tolist()
    steps = (Move(index, index + 1, change[index], low[index], high[index]) for index in candidates)
    clear = {step.end: step for step in steps if step.matters(threshold)}
    levels, margins = np.concatenate([[0], np.cumsum(change)]), (high - low) / 2
    for start, stop in pairwise([0, *clear, len(levels)]):
        if start:
            yield clear[start]
        if stop - start > 2:
            margin = stats.median(margins[start : stop - 1, None])[0]
            yield from _faint_moves(levels[start:stop], start, margin, threshold)


def noisy_return(steps: Array, loss: float) -> tuple[int, float] | None:
    """After how many of these steps a proven loss is gone for good, and their sum, if it is.

    Only rows that got worse are asked, so this takes less evidence than a move among all rows.
    """
    levels = np.cumsum(steps)
    from_there_on = np.cumsum(levels[::-1])[::-1] / np.arange(len(levels), 0, -1)
    back = np.flatnonzero(np.maximum(levels, from_there_on) < -_RETURNED_SHARE * loss)
    return (int(back[0]) + 1, float(levels[back[0]])) if len(back) else None


def _faint_moves(levels: Array, offset: int, step_margin: float, threshold: float) -> list[Move]:
    """A drift, or steps that show only against several builds on each side: binary segmentation."""
    size = len(levels)
    if size < 3:
        return []

    def move(start: int, end: int, change: float, variance: float) -> Move:
        """`variance` is that of `change`, where one level has 1 and so one step has 2."""
        margin = step_margin * max(math.sqrt(variance / 2), _LEAST_MARGIN_SHARE)
        return Move(offset + start, offset + end, change, change - margin, change + margin)

    left = np.arange(1, size)
    split_variances = 1 / left + 1 / (size - left)
    gaps = -np.cumsum(levels - levels.mean())[:-1] * split_variances
    best = int(np.argmax(gaps**2 / split_variances))
    gap, split_variance = gaps[best], split_variances[best]

    positions = np.linspace(-0.5, 0.5, size)
    trend_variance = 1 / float(positions @ positions)
    rise = float(positions @ levels) * trend_variance
    trend = move(0, size - 1, rise, trend_variance)
    if rise**2 / trend_variance >= gap**2 / split_variance and trend.matters(threshold):
        return [trend]

    step = move(best, best + 1, gap, split_variance)
    if not step.matters(threshold):
        return []
    before = _faint_moves(levels[: best + 1], offset, step_margin, threshold)
    after = _faint_moves(levels[best + 1 :], offset + best + 1, step_margin, threshold)
    if (levels[best + 1] - levels[best]) / gap >= 0.5:
        return [*before, step, *after]
    # The two parts differ, but little of that happened at the split, so no one build is to blame.
    return [*before, *after] or [move(0, size - 1, gap, split_variance)]
