"""Taking the host's speed out of each time, by the canaries that ran beside its turns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from clgauge.model import stats
from clgauge.model.stats import Array, Groups, Labels, Mask
from clgauge.results.process import Process

# This canary is ordinary code, as a driver's is. A row that is all host follows it with about this slope.
_LEADING_CANARY, USUAL_SLOPE = "library", 0.7
# The standard deviations of the slopes' priors, and the share of them that a GPU's long kernel gets.
_LEADING_DOUBT, _OTHERS_DOUBT, _LEAST_DOUBT = 0.3, 0.1, 0.05
# Slopes between hosts differ from those between turns: by this much for a row that is all host, and by
# this share of themselves.
_SLOPE_ERROR, _SLOPE_ERROR_SHARE = 0.13, 0.25
# The memory's speed hardly changes inside a process, so turns cannot show how far a long row follows it. That
# slope has a prior of its own, which the processes of each run update: a mean and a standard deviation.
_MEMORY_CANARY = "memory"
_STREAMING_PRIOR, _WORKING_PRIOR = (0.55, 0.35), (0.12, 0.2)
_LASTING_DOUBT = 0.6  # the share of that deviation which no processes of one machine can remove
_WILDEST_TURN = 0.6  # from its process's median


@dataclass(frozen=True)
class Adjustment:
    """In logarithms, with NaN where a process has no turns of a row."""

    times: Array  # by process and row: an undisturbed turn on a host of the usual speed
    levels: Array  # by process, row and canary: how much longer than usual the canary took
    slopes: Array  # by row and canary
    covariance: Array  # of each row's slopes
    names: list[str]  # of the canaries

    @property
    def leading(self) -> int:
        return self.names.index(_LEADING_CANARY)

    @property
    def host(self) -> Array:
        """By process and row: how much longer the host made it take."""
        return np.asarray(np.einsum("prc,rc->pr", self.levels, self.slopes))

    def variance(self, moves: Array, columns: Labels, exposure: Array) -> Array:
        """What adjusting may have got wrong, where each row's canaries moved by so much."""
        of_fit = np.einsum("ri,rij,rj->r", moves, self.covariance[columns], moves)
        of_slopes = ((_SLOPE_ERROR_SHARE * self.slopes[columns] * moves) ** 2).sum(axis=1)
        return np.asarray(of_fit + of_slopes + (_SLOPE_ERROR * exposure * moves[:, self.leading]) ** 2)


def adjustment(
    processes: Sequence[Process], columns: Mapping[str, int], raw: Array, host_share: Array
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
    adjusted = np.full_like(raw, np.nan)
    for line, rows, turns in _turns(processes, columns, width):
        times, host = turns[..., 0], ((turns[..., 1:] - usual[rows]) * slopes[rows]).sum(axis=2)
        # Turns can only refine the row's time. If that lies well outside them all, they move with it.
        low, high = np.fmin.reduce(times), np.fmax.reduce(times)
        unseen = raw[line, rows] - np.clip(raw[line, rows], low - (high - low) / 2, high + (high - low) / 2)
        # A turn on a core that was just woken has cold caches, which cost more on some hosts than on others.
        adjusted[line, rows] = stats.undisturbed(times - host) + unseen
    return Adjustment(adjusted, levels[..., 1:] - usual, slopes, covariance, canaries)


def with_memory(found: Adjustment, runs: Labels, share: Array, streams: Mask) -> Adjustment:
    """Adds the slope on the memory canary between processes. `share` is 1 for a long row on the host."""
    if _MEMORY_CANARY not in found.names:
        return found
    memory, groups = found.names.index(_MEMORY_CANARY), Groups(runs)
    level = found.levels[..., memory].astype(float)
    x, y = (each - groups.mean(each)[groups.of_line] for each in (level, found.times))
    freedom = np.maximum(groups.count(y) - 1, 0).sum(axis=0)
    noise = np.fmax(stats.divide(np.nansum(y**2, axis=0), freedom), 1e-8)
    prior, doubt = np.where(streams[:, None], _STREAMING_PRIOR, _WORKING_PRIOR).T
    variance = 1 / (np.nansum(x**2, axis=0) / noise + doubt**-2)
    slope = share * variance * (np.nansum(x * y, axis=0) / noise + prior / doubt**2)
    slopes, covariance = found.slopes.copy(), found.covariance.copy()
    slopes[:, memory] += slope
    covariance[:, memory, memory] += share**2 * (variance + (_LASTING_DOUBT * doubt) ** 2)
    return replace(found, times=found.times - slope * level, slopes=slopes, covariance=covariance)


def _turns(
    processes: Sequence[Process], columns: Mapping[str, int], width: int
) -> Iterator[tuple[int, list[int], Array]]:
    """Each process's line, its rows' columns, and logarithms by turn, row and time or canary."""
    turn_bytes = width * np.float32().itemsize
    for line, process in enumerate(processes):
        found = {
            columns[name]: row.turns
            for name, row in process.rows.items()
            if name in columns and row.turns and not row.check_only and len(row.turns) % turn_bytes == 0
        }
        if found:
            lengths = np.array(list(map(len, found.values()))) // turn_bytes
            values = np.frombuffer(b"".join(found.values()), np.float32).reshape(-1, width)
            usable = ((values > 0) & np.isfinite(values)).all(axis=1, keepdims=True)
            turns = np.full((len(found), lengths.max(), width), np.nan)
            turns[np.arange(lengths.max()) < lengths[:, None]] = np.log(np.where(usable, values, np.nan))
            yield line, list(found), turns.transpose(1, 0, 2)


def _fit(products: Array, freedom: Array, host_share: Array, leading: int) -> tuple[Array, Array]:
    """The slopes and their covariance, from the sums of products of each row's times and canaries."""
    squares, with_time, between = products[:, 0, 0], products[:, 1:, 0], products[:, 1:, 1:]
    is_leading = np.arange(with_time.shape[1]) == leading
    prior = np.outer(host_share, is_leading) * USUAL_SLOPE
    doubt = np.outer(
        np.maximum(host_share, _LEAST_DOUBT), np.where(is_leading, _LEADING_DOUBT, _OTHERS_DOUBT)
    )
    precision = doubt[..., None] ** -2 * np.eye(len(is_leading))
    slopes, covariance = np.zeros_like(prior), np.zeros_like(between)
    for _ in range(3):  # The noise and the slopes depend on each other.
        left = squares - (slopes * (2 * with_time - np.einsum("rij,rj->ri", between, slopes))).sum(axis=1)
        # A few turns can be fitted exactly, so one more counts as not explained at all.
        noise = np.fmax(stats.divide(left + stats.divide(squares, freedom), freedom), 1e-8)[:, None]
        covariance = np.linalg.inv(between / noise[..., None] + precision)
        slopes = np.einsum("rij,rj->ri", covariance, with_time / noise + prior / doubt**2)
    return slopes, covariance
