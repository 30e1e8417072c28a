"""Taking the host's speed out of each time, by the canaries that ran beside its turns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from clgauge.model import stats
from clgauge.model.stats import Array, Labels
from clgauge.results.reading import Process

# This canary is ordinary code, as a driver's is. A row that is all host follows it with about this slope.
_LEADING_CANARY, USUAL_SLOPE = "library", 0.7
_LEADING_DOUBT, _OTHERS_DOUBT = 0.3, 0.07  # the priors' standard deviations
# A canary samples a turn only at its ends, so slopes between turns are flatter than those between hosts.
_STEEPENING = 1.25
_SLOPE_ERROR = 0.15  # how far those two kinds of slope still differ, for a row that is all host
_WILDEST_TURN = 0.6  # from its process's median


@dataclass(frozen=True)
class Adjustment:
    """In logarithms. A row is adjusted in all processes or in none; then its `levels` are NaN."""

    offsets: Array  # by process and row: what to add to the time
    levels: Array  # by process, row and canary
    slopes: Array  # by row and canary
    covariance: Array  # of each row's slopes
    leading: int  # the position of the leading canary

    def variance(self, moves: Array, columns: Labels, exposure: Array) -> Array:
        """What adjusting may have got wrong, where each row's canaries moved by so much."""
        of_fit = np.einsum("ri,rij,rj->r", moves, self.covariance[columns], moves)
        return np.asarray(of_fit + (_SLOPE_ERROR * exposure * moves[:, self.leading]) ** 2)


def adjustment(
    processes: Sequence[Process], columns: Mapping[str, int], host_share: Array
) -> Adjustment | None:
    """Bayesian regression of each row's turns on their canaries, inside processes alone."""
    canaries = processes[0].texts("clgauge.canaries")
    versions = {(one.text("clgauge.canary_revision"), *one.texts("clgauge.canaries")) for one in processes}
    if len(versions) > 1 or _LEADING_CANARY not in canaries:
        return None
    width, leading = 1 + len(canaries), canaries.index(_LEADING_CANARY)

    products, freedom = np.zeros((len(columns), width, width)), np.zeros(len(columns))
    levels = np.full((len(processes), len(columns), width), np.nan, np.float32)
    for line, rows, turns in _turns(processes, columns, width):
        middle = stats.median(turns)
        turns = np.clip(turns, middle - _WILDEST_TURN, middle + _WILDEST_TURN)
        levels[line, rows] = stats.mean(turns)
        deviations = np.nan_to_num(turns - levels[line, rows]).transpose(1, 0, 2)
        products[rows] += deviations.transpose(0, 2, 1) @ deviations
        freedom[rows] += np.maximum(stats.count(turns[..., 0]) - 1, 0)
    slopes, covariance = _fit(products, freedom, host_share, leading)

    usual = np.nan_to_num(stats.mean(levels[..., 1:]))
    offsets = np.full(levels.shape[:2], np.nan)
    for line, rows, turns in _turns(processes, columns, width):
        times = turns[..., 0]
        adjusted = times - ((turns[..., 1:] - usual[rows]) * slopes[rows]).sum(axis=2)
        offsets[line, rows] = stats.typical(adjusted) - stats.median(times)
    return Adjustment(offsets, levels[..., 1:], slopes, covariance, leading)


def _turns(
    processes: Sequence[Process], columns: Mapping[str, int], width: int
) -> Iterator[tuple[int, list[int], Array]]:
    """Each process's line, its rows' columns, and logarithms by turn, row and time or canary."""
    for line, process in enumerate(processes):
        found = {
            columns[name]: row.turns
            for name, row in process.rows.items()
            if name in columns and row.turns and len(row.turns) % width == 0
        }
        if found:
            lengths = np.array(list(map(len, found.values()))) // width
            values = np.frombuffer(b"".join(found.values()), np.float32).reshape(-1, width)
            usable = ((values > 0) & np.isfinite(values)).all(axis=1, keepdims=True)
            turns = np.full((len(found), lengths.max(), width), np.nan)
            turns[np.arange(lengths.max()) < lengths[:, None]] = np.log(np.where(usable, values, np.nan))
            yield line, list(found), turns.transpose(1, 0, 2)


def _fit(products: Array, freedom: Array, host_share: Array, leading: int) -> tuple[Array, Array]:
    """The slopes and their covariance, from the sums of products of each row's times and canaries."""
    squares, with_time, between = products[:, 0, 0], products[:, 1:, 0], products[:, 1:, 1:]
    is_leading = np.arange(with_time.shape[1]) == leading
    prior = np.outer(host_share, is_leading) * USUAL_SLOPE / _STEEPENING
    prior_precision = np.where(is_leading, _LEADING_DOUBT, _OTHERS_DOUBT) ** -2.0
    slopes, covariance = np.zeros_like(prior), np.zeros_like(between)
    for _ in range(3):  # The noise and the slopes depend on each other.
        left = squares - (slopes * (2 * with_time - np.einsum("rij,rj->ri", between, slopes))).sum(axis=1)
        noise = np.maximum(left / np.maximum(freedom - 1, 1), 1e-8)[:, None]
        covariance = np.linalg.inv(between / noise[..., None] + np.diag(prior_precision))
        slopes = np.einsum("rij,rj->ri", covariance, with_time / noise + prior * prior_precision)
    return _STEEPENING * slopes, _STEEPENING**2 * covariance
