"""The statistics, on logarithms of times. docs/comparing.md explains the method.

A `logs` array has one line a process and one column a row, with NaN where a process has no time.
Every result has one value a column, which is NaN where the processes are too few.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special  # scipy.stats takes a second to import

Array = NDArray[np.floating[Any]]
Labels = NDArray[np.integer[Any]]

_LEAST_VARIANCE = 1e-4**2  # Equal times show a coarse timer, not a perfect measurement.
FEWEST_ROWS_TO_POOL = 8
_FEWEST_TO_DROP_ONE = 5
_PRIOR_FREEDOMS = np.geomspace(10, 0.1, 50)
_MAD_TO_DEVIATION = 1 / special.ndtri(0.75)


@dataclass(frozen=True)
class Shift:
    """From the old processes to the new."""

    old: Array  # the typical value
    new: Array
    mean: Array  # the difference of the trimmed means
    variance: Array  # of one process
    error: Array  # the standard error of `mean`
    freedom: Array


def count(logs: Array) -> Labels:
    return np.asarray(np.isfinite(logs).sum(axis=0))


def typical(logs: Array) -> Array:
    """The mean of the middle half: one wild process cannot move it, nor can two modes make it jump."""
    return _trimmed(logs, (count(logs) + 1) // 4)[0]


def median(logs: Array) -> Array:
    return _trimmed(logs, np.maximum(count(logs) - 1, 0) // 2)[0]


def scatter(values: Array) -> Array:
    """A standard deviation that ignores anything short of half the values."""
    return np.asarray(_MAD_TO_DEVIATION * median(abs(values - median(values))))


def ratios(logs: Array) -> Array:
    """Finite, as JSON needs, and rounded, so that 110 over 100 is not over 10% by way of logarithms."""
    return np.asarray(np.exp(np.clip(logs, -25, 25)).round(12))


def critical(alpha: float, freedom: ArrayLike = 1e9) -> Array:
    """The half-width, in standard errors, of an interval that misses with probability `alpha`."""
    return np.asarray(-special.stdtrit(freedom, alpha / 2))


def shift(blocks: Sequence[tuple[Array, Array]], kinds: Labels) -> Shift:
    """Yuen's test of old against new within each block, with variances moderated among rows of a kind."""
    old, new, blocks_used = _level_blocks([_without_strays(*block) for block in blocks])
    (old_mean, old_squares, old_size), (new_mean, new_squares, new_size) = _yuen(old), _yuen(new)
    weight = _divide(1, old_size) + _divide(1, new_size)
    pooled_freedom = old_size + new_size - 2
    pooled = _divide(old_squares + new_squares, pooled_freedom)

    # Welch's variance is right if the sides differ in noise, and the pooled one if the side with fewer
    # processes merely missed a rare slow mode. Nothing tells which, so the larger counts.
    old_part = _divide(old_squares, old_size * (old_size - 1))
    new_part = _divide(new_squares, new_size * (new_size - 1))
    welch = old_part + new_part
    welch_freedom = _divide(welch**2, _divide(old_part**2, old_size - 1) + _divide(new_part**2, new_size - 1))
    variance = np.fmax(pooled, welch / weight)
    freedom = np.where(
        welch / weight > 0.999 * pooled, np.fmin(welch_freedom, pooled_freedom), pooled_freedom
    )

    # Levelling the blocks took away part of the noise, and as much of the freedom.
    left = 1 - _divide(blocks_used - 1, count(old) + count(new) - 2)
    variance, freedom = moderate(_divide(variance, left), freedom * left, kinds)
    return Shift(
        typical(old), typical(new), new_mean - old_mean, variance, np.sqrt(variance * weight), freedom
    )


def variance_between_runs(blocks: Sequence[Sequence[Array]], kinds: Labels) -> tuple[Array, Array]:
    """How the runs of each block differ beyond what their processes explain, and the degrees of freedom."""
    between, freedom, within, within_freedom, reciprocals, runs_seen = np.zeros((6, len(kinds)))
    for runs in blocks:
        if len(runs) > 1:
            means, squares, sizes = map(np.array, zip(*map(_yuen, runs), strict=True))
            _, run_squares, run_count = _trimmed(means, np.zeros_like(kinds))
            between += run_squares
            freedom += np.maximum(run_count - 1, 0)
            within += squares.sum(axis=0)
            within_freedom += np.maximum(sizes - 1, 0).sum(axis=0)
            reciprocals += np.nansum(_divide(1, sizes), axis=0)
            runs_seen += run_count
    explained = _divide(within, within_freedom) * _divide(reciprocals, runs_seen)
    variance = np.fmax(_divide(between, freedom) - explained, 0)
    for kind in np.unique(kinds):  # A few runs can agree on one row by luck.
        variance[kinds == kind] = np.maximum(variance[kinds == kind], np.median(variance[kinds == kind]))
    return variance, freedom


def moderate(variance: Array, freedom: Array, kinds: Labels) -> tuple[Array, Array]:
    """Lends each row what similar rows show about noise, as far as they agree (Smyth's empirical Bayes)."""
    variance, freedom = np.maximum(variance, _LEAST_VARIANCE), freedom.copy()
    for kind in np.unique(kinds):
        rows = (kinds == kind) & (freedom > 0)
        if rows.sum() >= FEWEST_ROWS_TO_POOL:
            prior, prior_freedom = _prior(variance[rows], freedom[rows])
            blend = (prior_freedom * prior + freedom[rows] * variance[rows]) / (prior_freedom + freedom[rows])
            variance[rows] = np.maximum(variance[rows], blend)  # A row that looks noisy may well be.
            freedom[rows] += prior_freedom
    return variance, freedom


def _divide(numerator: ArrayLike, denominator: ArrayLike) -> Array:
    return np.asarray(np.divide(numerator, np.where(np.greater(denominator, 0), denominator, np.nan)))


def _trimmed(logs: Array, cut: Labels) -> tuple[Array, Array, Labels]:
    """Without `cut` values at each end: the mean, the winsorised sum of squares, and how many are left."""
    ordered, size = np.sort(logs, axis=0), count(logs)  # NaN sorts last
    rank = np.arange(len(logs))[:, None]
    kept = (rank >= cut) & (rank < size - cut)
    mean = _divide(ordered.sum(axis=0, where=kept), size - 2 * cut)
    winsorised = np.take_along_axis(ordered, np.clip(rank, cut, size - cut - 1), axis=0)
    deviations = winsorised - _divide(winsorised.sum(axis=0, where=rank < size), size)
    return mean, (deviations**2).sum(axis=0, where=rank < size), size - 2 * cut


def _yuen(logs: Array) -> tuple[Array, Array, Labels]:
    # Trimming more would cut off a second mode, and with it the noise that this mode causes.
    return _trimmed(logs, count(logs) // 10)


def _without_strays(old: Array, new: Array) -> tuple[Array, Array]:
    """Drops a side's slowest process if it lies further above all the others than those lie apart.

    A second mode that could pass for a change is never dropped, since the other side has it too.
    """
    if min(len(old), len(new)) < _FEWEST_TO_DROP_ONE:
        return old, new
    sides = [-np.sort(-logs, axis=0) for logs in (old, new)]  # slowest first, NaN last
    others = np.vstack([logs[1:] for logs in sides])
    fence = 2 * np.fmax.reduce(others) - np.fmin.reduce(others)
    enough = np.minimum(count(old), count(new)) >= _FEWEST_TO_DROP_ONE
    for logs in sides:
        logs[0, enough & (logs[0] > fence)] = np.nan
    return sides[0], sides[1]


def _level_blocks(blocks: Sequence[tuple[Array, Array]]) -> tuple[Array, Array, Labels]:
    """Moves all blocks to one level. A block with a row on one side only has no say in that row."""
    levels = np.array([(typical(old) + typical(new)) / 2 for old, new in blocks])
    offsets = levels - typical(levels)
    old, new = (
        np.vstack([logs - offset for logs, offset in zip(side, offsets, strict=True)])
        for side in zip(*blocks, strict=True)
    )
    return old, new, count(levels)


def _prior(variance: Array, freedom: Array) -> tuple[float, float]:
    def bias(freedom: Array | float) -> Array:
        return np.asarray(special.digamma(freedom / 2) - np.log(freedom / 2))

    logs = np.log(variance) - bias(freedom)
    disagreement = logs.var(ddof=1) - special.polygamma(1, freedom / 2).mean()
    fitted = np.interp(disagreement, special.polygamma(1, _PRIOR_FREEDOMS / 2), _PRIOR_FREEDOMS)
    prior_freedom = min(float(fitted), len(variance) / 3)
    return float(np.exp(logs.mean() + bias(prior_freedom))), prior_freedom
