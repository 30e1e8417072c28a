"""Each row's change from one driver build to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clgauge.model import stats
from clgauge.model.estimates import Timings, estimate, row_alpha
from clgauge.model.pairing import pair
from clgauge.model.setups import Setup
from clgauge.model.stats import Array, Labels
from clgauge.model.verdicts import LARGE_CHANGE, revision_change, revisions

FEWEST_STEPS_FOR_SCATTER = 4


@dataclass(frozen=True)
class Steps:
    """One line a build and one column a row: the step from the last build that has a time for the row.

    Values are logarithms, and NaN where the build has no time or none to compare it with.
    """

    names: list[str]
    timed: NDArray[np.bool_]
    change: Array
    low: Array
    high: Array


def steps_between(setups: Sequence[Setup]) -> Steps:
    timings = Timings([process for setup in setups for process in setup.processes])
    timed = np.array([stats.count(timings.of(setup.processes)) > 0 for setup in setups])
    tests = 2 * int(timed[1:].sum())  # each step alone, and as a split of the longer series
    known_revisions = [revisions(setup.processes) for setup in setups]
    change, low, high = np.full((3, *timed.shape), np.nan)
    latest = np.where(timed[0], 0, -1)
    for index in range(1, len(setups)):
        for earlier in np.unique(latest[timed[index] & (latest >= 0)]):
            rows = timed[index] & (latest == earlier)
            old, new = known_revisions[earlier], known_revisions[index]
            if old != new or any(len(values) > 1 for values in new.values()):
                rows &= [not revision_change(name, old, new) for name in timings.names]
            step = estimate(timings, pair(setups[earlier].processes, setups[index].processes), tests)
            change[index, rows], low[index, rows] = step.change[rows], step.low[rows]
            high[index, rows] = step.high[rows]
        latest[timed[index]] = index
    return Steps(timings.names, timed, change, *_with_scatter(change, low, high, timings.kinds, tests))


def _with_scatter(change: Array, low: Array, high: Array, kinds: Labels, tests: int) -> tuple[Array, Array]:
    """Most steps of a long history change nothing, so their scatter measures noise and drift together."""
    alpha, steps = row_alpha(tests), stats.count(change)
    enough = steps >= FEWEST_STEPS_FOR_SCATTER
    scatter = np.where(enough, stats.scatter(change), np.nan)
    # Capped, or a row that changes in most builds would hide its own changes.
    least = np.minimum(stats.critical(alpha) * scatter, np.log1p(LARGE_CHANGE))
    # With one process a build it is the only measure of noise. A median uses about half of the freedom.
    variance, freedom = stats.moderate(scatter**2, np.where(enough, steps / 2, np.nan), kinds)
    margin = np.where(np.isnan(low), stats.critical(alpha, freedom) * np.sqrt(variance), least)
    return np.fmin(low, change - margin), np.fmax(high, change + margin)
