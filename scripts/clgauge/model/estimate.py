"""The model: each row's change, and all that could have made it without the driver.

docs/statistics.md explains it. Every command asks its questions through `estimate`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clgauge.model import stats
from clgauge.model.drift import LEVELS, Level, Part, drift
from clgauge.model.shift import Shift, Sides
from clgauge.model.stats import Array, Labels, Mask
from clgauge.model.table import Table
from clgauge.results.pairing import Pairing

FALSE_ALARM = 0.045  # for a whole table; a little under the promised 1 in 20
FALSE_PASS = 0.05  # for each row: a pass needs all of them, so it is no likelier than that
# Rows drift together, and a filter often picks those that drifted most. So this is not divided among rows.
_DRIFT_ALARM = 0.001

_NINE_TIMES_IN_TEN = 1.282
_RESTLESS_SPREAD = 0.05  # A row whose processes differ by this much is the host's, whatever its name says.
_FOLLOWS_CONTROLS, _PROGRAM_FOLLOWS = 0.3, 0.45  # a standard deviation, as a share of their move
_LIGHT_TAILS = 30  # degrees of freedom
# A table is expected to hold some rows with two modes, this far apart at most.
_TWO_MODE_ROWS, _TWO_MODE_SHARE, _MODES_APART = 2, 0.04, math.log(4)


@dataclass(frozen=True)
class Estimate:
    """New against old, in logarithms, with one value a row. NaN means too few processes."""

    change: Array
    margin: Array  # The intervals of all rows hold together.
    error: Array  # how far a repeat would scatter
    expected: list[float]  # no logarithm: the ratio of the means, in which an odd process counts in full
    at_most: list[float]  # and what that ratio is shown to be less than
    drift_dominates: Mask  # More processes would hardly narrow the interval.
    counts: Array  # of the old and of the new processes

    def detectable(self, column: int, threshold: float) -> float:
        """The ratio that a repeat would find nine times in ten."""
        clear = np.maximum(self.margin[column], math.log1p(threshold))
        return math.exp(min(clear + _NINE_TIMES_IN_TEN * self.error[column], stats.LARGEST_LOG))

    @cached_property
    def ratios(self) -> list[list[float]]:
        """Each row's ratio, and the ends of its interval."""
        logs = np.transpose([self.change, self.change - self.margin, self.change + self.margin])
        return list(stats.ratios(logs).tolist())


def estimate(
    table: Table,
    pairing: Pairing,
    rows: int,
    questions: int = 1,
    *,
    columns: Labels | None = None,
    levels: Sequence[Level] = LEVELS,
    expected: bool = False,
) -> Estimate:
    """False alarms are shared among so many rows, in each of so many questions like this one.

    The change is that of the typical process, or with `expected` that of the mean.
    """
    columns = np.arange(len(table.columns)) if columns is None else columns
    cells = [table.lines(side) for block in pairing.blocks for side in block]
    lines, cell = np.concatenate(cells), np.repeat(np.arange(len(cells)), list(map(len, cells)))
    sides = Sides(table.logs[np.ix_(lines, columns)], cell // 2, cell % 2 == 1, table.kinds[columns])
    interleaved = pairing.by == "round"
    typical, upper = sides.typical(favour_quiet_blocks=interleaved), sides.expected(at_most=True)
    shift = sides.expected() if expected else typical
    # Both sides of a round meet the same host.
    drifts = [] if interleaved else _drifts(table, lines, columns, sides, typical, levels)

    def margin(noise: Shift, noise_risk: float, drift_risk: float) -> Array:
        if interleaved:  # `ab` looks after every round, and stops when it likes.
            return np.asarray(noise.error * stats.critical_at_any_time(noise_risk, noise.freedom, noise.size))
        squares = sum(part.variance * stats.critical(drift_risk, part.freedom) ** 2 for part in drifts)
        return np.asarray(np.hypot(noise.error * stats.critical(noise_risk, noise.freedom), np.sqrt(squares)))

    tests = max(rows, 1) * questions
    clear = margin(shift, FALSE_ALARM / tests, _DRIFT_ALARM / questions)
    may_be_modes = sides.split_chance() * (_TWO_MODE_ROWS + _TWO_MODE_SHARE * tests) > FALSE_ALARM
    # The margin is an estimate too, and varies from one repeat to the next.
    of_noise = shift.error * stats.critical(FALSE_ALARM / tests, shift.freedom)
    of_margin = np.minimum(of_noise**2 / clear, clear) ** 2 / (2 * shift.freedom)
    variance = sum((part.variance for part in drifts), shift.error**2 + of_margin)
    return Estimate(
        change=shift.change,
        margin=clear + may_be_modes * _MODES_APART,
        error=np.sqrt(variance),
        expected=stats.ratios(upper.change).tolist(),
        at_most=stats.ratios(upper.change + margin(upper, FALSE_PASS, FALSE_PASS)).tolist(),
        drift_dominates=sum(part.variance for part in drifts) > upper.error**2,
        counts=sides.counts,
    )


def _drifts(
    table: Table, lines: Labels, columns: Labels, sides: Sides, typical: Shift, levels: Sequence[Level]
) -> list[Part]:
    adjusted, restless = table.adjusted[columns], np.minimum(typical.spread / _RESTLESS_SPREAD, 1)
    exposure = np.fmax(table.exposure[columns], restless)
    units, on_bus = table.units[lines], table.on_bus[columns]
    parts = list(drift(sides, units, levels, typical.spread, exposure, adjusted, on_bus))
    if table.adjustment:
        canaries = np.nan_to_num(table.adjustment.levels[np.ix_(lines, columns)])
        moves = np.einsum("pr,prc->rc", sides.weights, canaries) * adjusted[:, None]
        parts.append(Part(table.adjustment.variance(moves, columns, exposure), _LIGHT_TAILS))
    # Rows that use no driver show drift directly. If they are steady and moved, something lasting changed.
    controls = table.controls[columns] & np.isfinite(restless)
    if controls.any():
        move = np.median((typical.change * restless)[controls])
        parts.append(Part((_FOLLOWS_CONTROLS * exposure * move * ~controls) ** 2, _LIGHT_TAILS))
    # A whole program has no canaries, and its control is all that shows a busier host.
    programs = np.char.startswith(list(table.columns), "app/")[columns]
    if (controls & programs).any():
        move = np.median(typical.change[controls & programs])
        parts.append(Part((_PROGRAM_FOLLOWS * exposure * move * (programs & ~controls)) ** 2, _LIGHT_TAILS))
    return parts
