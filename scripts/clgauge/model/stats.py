"""Arithmetic that knows nothing of drivers.

A `logs` array has one line a process and one column a row, with NaN where a process has no value.
Every result has one value a column, which is NaN where the processes are too few.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special  # scipy.stats takes a second to import

Array = NDArray[np.floating[Any]]
Labels = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

LARGEST_LOG = 25
_MAD_TO_DEVIATION = 1 / special.ndtri(0.75)
# The squared changes that `critical_at_any_time` is tuned for, in variances of one process, and their
# shares of the risk. The first needs 10 to 30 processes a side, and the last shows in three.
_TUNED_FOR = np.array([[1.5], [30], [3000]])
_SHARES = np.array([[0.75], [0.17], [0.08]])


class Groups:
    """The lines of an array that agree in all of some labels."""

    def __init__(self, *labels: Labels) -> None:
        keys = np.ravel_multi_index(labels, [int(each.max()) + 1 for each in labels])
        _, self.first, self.of_line = np.unique(keys, return_index=True, return_inverse=True)
        self._order = np.argsort(self.of_line, kind="stable")
        self._starts = np.searchsorted(self.of_line[self._order], np.arange(len(self.first)))

    def sum(self, values: Array | Mask) -> Array:
        return np.asarray(np.add.reduceat(np.where(np.isnan(values), 0.0, values)[self._order], self._starts))

    def count(self, values: Array) -> Array:
        return self.sum(np.isfinite(values))

    def mean(self, values: Array) -> Array:
        return divide(self.sum(values), self.count(values))


def divide(numerator: ArrayLike, denominator: ArrayLike) -> Array:
    return np.asarray(np.divide(numerator, np.where(np.asarray(denominator) > 0, denominator, np.nan)))


def count(logs: Array) -> Labels:
    return np.asarray(np.isfinite(logs).sum(axis=0))


def mean(logs: Array) -> Array:
    return divide(np.nansum(logs, axis=0), count(logs))


def variance(logs: Array) -> Array:
    return divide(np.nansum((logs - mean(logs)) ** 2, axis=0), count(logs) - 1)


def typical(logs: Array) -> Array:
    """The mean of the middle half: one wild value cannot move it, nor can two modes make it jump."""
    cut = (count(logs) + 1) // 4
    return _mean_of_ranks(logs, cut, count(logs) - cut)


def undisturbed(logs: Array) -> Array:
    """The mean without the highest quarter, for values that a disturbance can only raise."""
    return _mean_of_ranks(logs, 0, count(logs) - (count(logs) + 1) // 4)


def median(logs: Array) -> Array:
    cut = np.maximum(count(logs) - 1, 0) // 2
    return _mean_of_ranks(logs, cut, count(logs) - cut)


def lower_quartile(logs: Array) -> Array:
    return np.take_along_axis(np.sort(logs, axis=0), count(logs)[None] // 4, axis=0)[0, ...]


def scatter(deviations: Array) -> Array:
    """A standard deviation about zero that ignores anything short of half the values."""
    return np.asarray(_MAD_TO_DEVIATION * median(abs(deviations)))


def ratios(logs: Array) -> Array:
    """Finite, as JSON needs, and rounded, so that 110 over 100 is not over 10% by way of logarithms."""
    return np.asarray(np.exp(np.clip(logs, -LARGEST_LOG, LARGEST_LOG)).round(12))


def critical(risk: float, freedom: ArrayLike) -> Array:
    """How many standard errors an estimate lies too high with this probability: Student's t."""
    return np.asarray(-special.stdtrit(freedom, risk))


def critical_at_any_time(risk: float, freedom: Array, size: Array) -> Array:
    """The same, for an estimate that is looked at as often as one likes while its data grow.

    This is where the one-sided Bayes factor of the t test, which is a martingale, reaches 1 / risk.
    `size` is the variance of one process over that of the estimate.
    """
    gain = 1 + size * _TUNED_FOR
    needed = (np.sqrt(gain) / (2 * risk * _SHARES)) ** (2 / (freedom + 1))
    return np.asarray(np.sqrt(np.fmin.reduce(divide(freedom * (needed - 1), 1 - needed / gain))))


def _mean_of_ranks(logs: Array, start: Labels | int, stop: Labels) -> Array:
    rank = np.arange(len(logs)).reshape(-1, *[1] * (logs.ndim - 1))  # NaN sorts last
    return divide(np.sort(logs, axis=0).sum(axis=0, where=(rank >= start) & (rank < stop)), stop - start)
