"""What moves a row between runs, boots, machines, cards and processors, though the driver stays the same."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from clgauge.model import stats
from clgauge.model.shift import Sides
from clgauge.model.stats import Array, Groups, Labels, Mask


class Level(NamedTuple):
    """A prior: Student's t, whose scale has several independent parts."""

    unit: int  # the column of `Table.units` that tells its members apart
    freedom: float  # the fewer, the heavier the tail, and the sooner the data outvote the prior
    any_row: float
    host: float  # times the row's exposure
    adjusted_host: float  # in its place, where canaries have taken most of that out
    device: float  # times the rest of the row
    bus: float  # times the share of the row that moves data between the host and the device
    spreads: float  # times the row's spread: a machine whose processes disagree also drifts more


# fmt: off
#                 unit  freedom  any row  host   adjusted  device  bus    spreads
RUN       = Level(0,    8,       0.001,   0.001, 0.001,    0,      0,     0.25)
BOOT      = Level(1,    8,       0.003,   0.049, 0.010,    0,      0,     0)
MACHINE   = Level(2,    12,      0,       0.095, 0.020,    0,      0,     0.5)
CARD      = Level(2,    3,       0,       0,     0,        0.010,  0.025, 0)
PROCESSOR = Level(3,    5,       0,       0.100, 0.050,    0,      0,     0)
# fmt: on
LEVELS = (RUN, BOOT, MACHINE, CARD, PROCESSOR)

_WIDEST_SPREAD = 0.1  # Anything wider is a second mode, which more processes do average out.


class Part(NamedTuple):
    """One source of error in a change."""

    variance: Array
    freedom: Array | float


def drift(
    sides: Sides,
    units: Labels,
    levels: Sequence[Level],
    spread: Array,
    exposure: Array,
    adjusted: Mask,
    on_bus: Array,
) -> Iterator[Part]:
    """What each level adds to the change.

    A unit that weighs the same on both sides cancels. Those on one side of one block are replicates.
    """
    finer = np.zeros_like(spread)
    for level in levels:
        unit = units[:, level.unit]
        prior = (
            level.any_row**2
            + (exposure * np.where(adjusted, level.adjusted_host, level.host)) ** 2
            + (level.device * (1 - exposure)) ** 2
            + (level.bus * on_bus) ** 2
            + (level.spreads * np.minimum(spread, _WIDEST_SPREAD)) ** 2
        )
        parents = [sides.cell, *units[:, level.unit + 1 :].T]
        seen, replicates = _between_units(sides.logs, unit, parents, spread**2, finer)
        variance = (level.freedom * prior + replicates * seen) / (level.freedom + replicates)
        finer = finer + variance
        yield Part(variance * (Groups(unit).sum(sides.weights) ** 2).sum(axis=0), level.freedom + replicates)


def _between_units(
    logs: Array, unit: Labels, parents: Sequence[Labels], of_process: Array, of_finer: Array
) -> tuple[Array, Array]:
    """How the units of each parent differ beyond what finer levels explain, and the degrees of freedom."""
    units = Groups(unit, *parents)
    siblings = Groups(*(labels[units.first] for labels in parents))
    means = units.mean(logs)
    freedom = np.maximum(siblings.count(means) - 1, 0).sum(axis=0)
    squares = np.nansum((means - siblings.mean(means)[siblings.of_line]) ** 2, axis=0)
    explained = of_process * stats.mean(stats.divide(1, units.count(logs))) + of_finer
    return np.fmax(stats.divide(squares, freedom) - explained, 0), freedom
