"""How far the new processes lie from the old, and how much of that may be their own noise."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from clgauge.model import stats
from clgauge.model.stats import Array, Groups, Labels, Mask

_LEAST_VARIANCE = 1e-4**2  # Equal times show a coarse timer, not a perfect measurement.
_NOISY_BLOCK = 3  # times the variance of a quiet one
_FENCE = 3  # in standard deviations
_FREEDOMS_TO_BORROW = np.geomspace(16, 2, 20)


@dataclass(frozen=True)
class Shift:
    change: Array
    spread: Array  # the standard deviation of one process
    size: Array  # the variance of one process over that of the change
    freedom: Array

    @property
    def error(self) -> Array:
        return np.asarray(self.spread / np.sqrt(self.size))


class Sides:
    """Old and new processes in blocks, such as rounds or machines, whose own levels are of no interest."""

    def __init__(self, logs: Array, block: Labels, is_new: Mask, kinds: Labels) -> None:
        self._block, self._is_new, self._kinds = block, is_new, kinds
        self.cell = 2 * block + is_new
        self._cells = Groups(self.cell)
        counts = self._cells.count(logs).reshape(-1, 2, logs.shape[1])
        on_both_sides = np.asarray(counts.all(axis=1))
        self.logs = np.where(on_both_sides[block], logs, np.nan)
        counts *= on_both_sides[:, None]
        self.counts = counts.sum(axis=0)  # old and new
        self._blocks = on_both_sides.sum(axis=0)
        shares = stats.divide(counts, self.counts).mean(axis=1)[block]
        weights = stats.divide(shares, counts.reshape(-1, logs.shape[1])[self.cell])
        # What each process counts for in the change.
        self.weights = np.where(np.isnan(self.logs), 0, np.where(is_new[:, None], weights, -weights))

    def typical(self, *, favour_quiet_blocks: bool = False) -> Shift:
        """Wild values are pulled in to a fence. One that lies between the sides may be a mode, and stays."""
        levelled = self._levelled(self.logs)
        old, new = self._split(levelled)
        medians = np.array([stats.median(old), stats.median(new)])
        deviations = old - medians[0], new - medians[1]
        reach = _FENCE * np.maximum(
            list(map(stats.scatter, deviations)), stats.scatter(np.vstack(deviations))
        )
        fences = (medians - reach).min(axis=0), (medians + reach).max(axis=0)
        trust = self._trust(levelled) if favour_quiet_blocks else np.ones_like(levelled)
        return self._welch(np.clip(levelled, *fences), trust)

    def expected(self, *, at_most: bool = False) -> Shift:
        """Of the arithmetic means, in which a slow process counts in full.

        For an upper bound, no old process need count as slower than the slowest new one.
        """
        logs = np.minimum(self.logs, np.fmax.reduce(self.logs[self._is_new])) if at_most else self.logs
        sides = Groups(self._is_new.astype(int))
        times = np.exp(logs)
        means = sides.mean(times)[sides.of_line]
        linear = np.log(means) + times / means - 1  # the delta method
        return self._welch(self._levelled(linear), np.ones_like(linear))

    def split_chance(self) -> Array:
        """That a row with two modes has one of them in all old processes, and the other in all new ones."""
        return np.asarray(special.beta(*(self.counts + 1)))

    def _split(self, values: Array) -> tuple[Array, Array]:
        return values[~self._is_new], values[self._is_new]

    def _levelled(self, logs: Array) -> Array:
        levels = self._cells.mean(logs).reshape(-1, 2, logs.shape[1]).mean(axis=1)
        return np.asarray(logs - levels[self._block])

    def _trust(self, levelled: Array) -> Array:
        """1 for an ordinary block, and less for one that is much noisier than the quiet quarter.

        It is blind to which side a process is on, so it can make no change appear.
        """
        blocks = Groups(self._block)
        freedom = blocks.count(levelled) - 1
        variances = np.maximum(stats.divide(blocks.sum(levelled**2), freedom), _LEAST_VARIANCE)
        quiet = stats.lower_quartile(stats.divide(variances * freedom, special.chdtri(freedom, 0.75)))
        return np.asarray(np.minimum(_NOISY_BLOCK * quiet / variances, 1)[self._block])

    def _welch(self, levelled: Array, trust: Array) -> Shift:
        means, variances, counts = np.stack(
            [_weighted(*side) for side in zip(self._split(levelled), self._split(trust), strict=True)], axis=1
        )
        own_freedom = counts - 1
        pooled = stats.divide(np.nansum(own_freedom * variances, axis=0), own_freedom.sum(axis=0))
        parts = stats.divide(np.where(own_freedom > 0, variances, pooled), counts)
        size = 1 / stats.divide(1, counts).sum(axis=0)
        # Welch's variance is right if the sides differ in noise, and the pooled one if the side with
        # fewer processes merely missed a rare slow mode. Nothing tells which, so the larger counts.
        variance = np.maximum(pooled, parts.sum(axis=0) * size)
        freedom = stats.divide((variance / size) ** 2, stats.divide(parts**2, own_freedom).sum(axis=0))
        freedom = np.fmin(freedom, own_freedom.sum(axis=0))
        # Levelling the blocks took away part of the noise, and as much of the freedom.
        left = 1 - stats.divide(self._blocks - 1, self.counts.sum(axis=0) - 2)
        variance, freedom = stats.divide(variance, left), np.maximum(freedom * left, 1)
        variance, freedom = _moderated(variance, freedom, self._kinds)
        return Shift(means[1] - means[0], np.sqrt(variance), size, freedom)


def _weighted(logs: Array, weights: Array) -> tuple[Array, Array, Array]:
    """The mean, and the variance and the number of equal processes that would make it as certain."""
    weights = np.where(np.isnan(logs), 0, weights)
    total, squares = weights.sum(axis=0), (weights**2).sum(axis=0)
    mean, count = stats.divide(np.nansum(weights * logs, axis=0), total), stats.divide(total**2, squares)
    variance = stats.divide(np.nansum((weights * (logs - mean)) ** 2, axis=0) * count, squares * (count - 1))
    return mean, np.maximum(variance, _LEAST_VARIANCE), count


def _moderated(variance: Array, freedom: Array, kinds: Labels) -> tuple[Array, Array]:
    """A few processes can agree by luck, so each row borrows from the rows of its kind (empirical Bayes)."""
    prior, borrowed = np.zeros((2, len(kinds)))
    for kind in np.unique(kinds[np.isfinite(variance)]):
        rows = (kinds == kind) & np.isfinite(variance)
        prior[rows] = np.median(variance[rows] * freedom[rows] / special.chdtri(freedom[rows], 0.5))
        # The less the rows differ beyond what chance explains, the more they know of each other.
        unlikeness = np.log(variance[rows]).var() - special.polygamma(1, freedom[rows] / 2).mean()
        fitted = np.interp(unlikeness, special.polygamma(1, _FREEDOMS_TO_BORROW / 2), _FREEDOMS_TO_BORROW)
        borrowed[rows] = min(fitted, (rows.sum() - 1) / 4)
    blend = stats.divide(borrowed * prior + freedom * variance, borrowed + freedom)
    return np.maximum(variance, blend), freedom + borrowed  # A row that looks noisy may well be.
