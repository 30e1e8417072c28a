"""Where in a series of driver builds each row's time may have moved: one penalised fit of steps."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clgauge.model import stats
from clgauge.model.stats import Array, Groups, Labels

_LEAST_NOISE = 0.005
_BUILDS_TO_SHOW_DRIFT = 5
_MOST_DRIFT = 0.05  # where the processes show the noise: a row may really change in most builds


class Step(NamedTuple):
    """The builds from `start` up to `end` are held against those from `first` up to `stop`."""

    start: int
    end: int
    first: int
    stop: int

    @property
    def gradual(self) -> bool:
        return self.end < self.first


def fit_steps(logs: Array, build: Labels) -> list[list[Step]]:
    """For each row, the steps that are worth their penalty, in order; or one slope, if that fits better."""
    builds = Groups(build)
    levels = np.array([stats.typical(logs[builds.of_line == each]) for each in range(len(builds.first))])
    weights = np.nan_to_num(1 / _variances(logs, builds, levels))
    levels = np.nan_to_num(levels - stats.mean(levels))
    penalty = 2 + 2 * math.log(levels.size)
    last_cuts, gains = _best_partitions(levels, weights, penalty)
    sloping = _gain_of_line(levels, weights) - penalty > gains
    return [
        _slope(np.flatnonzero(weights[:, row]).tolist()) if sloping[row] else _steps(last_cuts[:, row])
        for row in range(logs.shape[1])
    ]


def _variances(logs: Array, builds: Groups, levels: Array) -> Array:
    """Of each build's level. Most steps of a long history change nothing, so they show noise and drift."""
    counts = builds.count(logs)
    freedom = np.maximum(counts - 1, 0).sum(axis=0)
    within = stats.divide(np.nansum((logs - levels[builds.of_line]) ** 2, axis=0), freedom)
    between = stats.scatter(np.diff(levels, axis=0)) ** 2 / 2
    between = np.where(freedom > 0, np.minimum(between, _MOST_DRIFT**2), between)
    between = np.nan_to_num(between) * (stats.count(levels) >= _BUILDS_TO_SHOW_DRIFT)
    variances = np.fmax(stats.divide(within, counts), between) + _LEAST_NOISE**2
    return np.asarray(np.where(counts > 0, variances, np.nan))


def _best_partitions(levels: Array, weights: Array, penalty: float) -> tuple[Labels, Array]:
    """Optimal partitioning: where the last stretch before each position starts, and the squares explained."""
    total, weight = (
        np.cumsum(np.pad(each, ((1, 0), (0, 0))), axis=0) for each in (levels * weights, weights)
    )
    best, last_cuts = np.full_like(total, penalty), np.zeros(total.shape, int)
    for end in range(1, len(total)):
        gains = best[:end] + (total[end] - total[:end]) ** 2 / (weight[end] - weight[:end] + 1e-9)
        last_cuts[end], best[end] = gains.argmax(axis=0), gains.max(axis=0) - penalty
    return last_cuts, best[-1]


def _gain_of_line(levels: Array, weights: Array) -> Array:
    def explained(shape: Array) -> Array:
        return stats.divide((weights * shape * levels).sum(axis=0) ** 2, (weights * shape**2).sum(axis=0))

    positions = np.cumsum(weights > 0, axis=0)
    centred = positions - stats.divide((weights * positions).sum(axis=0), weights.sum(axis=0))
    is_long = positions[-1] >= _BUILDS_TO_SHOW_DRIFT
    return np.where(is_long, explained(np.ones_like(levels)) + explained(centred), np.nan)


def _steps(last_cuts: Labels) -> list[Step]:
    cuts = [len(last_cuts) - 1]
    while cuts[-1]:
        cuts.append(int(last_cuts[cuts[-1]]))
    return [Step(*before, *after) for before, after in pairwise(pairwise(reversed(cuts)))]


def _slope(timed: list[int]) -> list[Step]:
    """The first quarter of the builds against the last."""
    quarter = (len(timed) + 3) // 4
    return [Step(timed[0], timed[quarter - 1] + 1, timed[-quarter], timed[-1] + 1)]
