"""What a row can lose while its median holds. Each is one more table for the same model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from clgauge.model import stats
from clgauge.model.drift import LEVELS, RUN, Level
from clgauge.model.gate import Limits
from clgauge.model.stats import Array
from clgauge.model.table import Table
from clgauge.model.verdicts import LARGE_CHANGE, Metric

# Less than these is no amount that matters, and counts as this much.
_LEAST_SHARE_OF_A_CORE, _LEAST_BYTES = 0.1, 2**19
# So that 10% more instructions are found, they count from 9% up if they are clearly over 5%.
_LEAST_GROWTH, _INSTRUCTIONS_BAR = 0.09, 0.05
# These measures are too noisy to be shown within the tolerance. But a pass needs them not to look this bad.
_SUSPECT_GROWTH = 0.5


class Growth(NamedTuple):
    """One row's ratios, by measure."""

    clear: dict[Metric, float]
    suspected: dict[Metric, float]


class Measure(NamedTuple):
    metric: Metric
    table: Table
    bar: float = LARGE_CHANGE  # It counts once it has clearly grown by more than this.
    levels: Sequence[Level] = LEVELS  # that can move it

    def has_grown(self, ratio: float, low: float, limits: Limits) -> bool:
        return ratio > 1 + _LEAST_GROWTH and low > 1 + max(self.bar, limits.threshold, limits.allowance)

    def is_suspect(self, ratio: float, limits: Limits) -> bool:
        bar = max(1 + _SUSPECT_GROWTH, 1 + limits.tolerance, limits.accept)
        return ratio > bar and self.metric != "p99_ns"


def measures(times: Table) -> list[Measure]:
    """Those that the files hold, the most telling first."""
    everywhere = np.ones(len(times.columns))

    def unadjusted(logs: Array, exposure: Array) -> Table:
        return replace(times, logs=logs, exposure=exposure, adjusted=times.adjusted & False, adjustment=None)

    means = np.log(times.values(lambda row: row.mean_ns or row.time_ns)) - times.host
    tails = np.log(times.values(lambda row: row.p99_ns)) - times.host
    least_cpu = _LEAST_SHARE_OF_A_CORE * np.exp(stats.typical(times.logs))
    cpu = np.log(np.maximum(times.values(lambda row: row.cpu_ns) / np.exp(times.host), least_cpu))
    memory = np.log(np.maximum(times.values(lambda row: row.memory_bytes) / _LEAST_BYTES, 1))
    instructions = np.log(times.values(lambda row: row.instructions))
    found = [
        Measure("mean", replace(times, logs=means)),
        # A driver that sleeps through a long kernel spends all its processor time on the host's work.
        Measure("cpu_time", replace(times, logs=cpu, exposure=everywhere)),
        # What leaks on both sides grows with the number of trials, and so with the host's speed.
        Measure("host_memory_bytes", unadjusted(memory, everywhere * (np.fmin.reduce(memory) > 0))),
        Measure("instructions", unadjusted(instructions, 0 * everywhere), _INSTRUCTIONS_BAR, [RUN]),
        Measure("p99_ns", replace(times, logs=tails)),
    ]
    return [measure for measure in found if np.isfinite(measure.table.logs).any()]
