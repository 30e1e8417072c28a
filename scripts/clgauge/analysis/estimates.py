"""Each row's change with its margin: the noise between processes, and the drift between runs."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from clgauge import stats
from clgauge.analysis.allowances import Kind, allowance, row_kinds
from clgauge.analysis.pairing import Gap, Pairing, boot, run
from clgauge.analysis.setups import grouped, machine
from clgauge.names import is_control
from clgauge.results import Process, Row, row_names
from clgauge.stats import Array, Labels

# The chance that any interval of a table misses. Half of those misses are on the slower side.
ALPHA = 0.05
# `ab` looks after each of up to 200 rounds. Those looks share most of their data, and count as this many.
_LOOKS = 20
_DRIFT_ALPHA = 0.02
_RESTLESS_SPREAD = 0.02
_NINE_TIMES_IN_TEN = float(stats.critical(0.2))


class Timings:
    """The logarithm of one value for each process and row."""

    def __init__(
        self, processes: Sequence[Process], value: Callable[[Row], float] = lambda row: row.time_ns
    ) -> None:
        self.names = row_names(processes)
        self.columns = {name: column for column, name in enumerate(self.names)}
        self._lines = {process: line for line, process in enumerate(processes)}
        values = np.full((len(processes), len(self.names)), math.nan)
        for line, process in zip(values, processes, strict=True):
            line[[self.columns[name] for name in process.rows]] = list(map(value, process.rows.values()))
        self._logs = np.log(values)
        self.kinds = row_kinds(dict(zip(self.names, np.exp(stats.typical(self._logs)), strict=True)))

    def of(self, processes: Sequence[Process]) -> Array:
        return np.asarray(self._logs[[self._lines[process] for process in processes]])


@dataclass(frozen=True)
class Estimates:
    """In logarithms, one value a row. The margin is NaN where the processes are too few."""

    shift: stats.Shift
    noise: Array  # the margin without drift
    margin: Array
    baseline_runs: int  # the most that any machine has, where they served to measure drift

    @property
    def change(self) -> Array:
        return self.shift.new - self.shift.old

    def detectable(self, threshold: float) -> Array:
        """The change that a repeat would find nine times in ten. Both margins are estimates, and vary."""
        scatter = np.hypot(self.shift.error, self.noise / np.sqrt(self.shift.freedom))
        clear = self.margin + _NINE_TIMES_IN_TEN * scatter
        return np.asarray(np.maximum(clear, math.log1p(threshold) + _NINE_TIMES_IN_TEN * self.shift.error))

    # An outlier pulls the mean away from the typical change, and the interval covers both.
    @property
    def low(self) -> Array:
        return np.asarray(np.minimum(self.shift.mean - self.margin, self.change))

    @property
    def high(self) -> Array:
        return np.asarray(np.maximum(self.shift.mean + self.margin, self.change))


def row_alpha(tests: int, *, interleaved: bool = False) -> float:
    """Each interval's share of ALPHA."""
    return ALPHA / max(tests, 1) / (_LOOKS if interleaved else 1)


def estimate(timings: Timings, pairing: Pairing, tests: int) -> Estimates:
    """The intervals hold together for this number of tests."""
    shift = stats.shift([(timings.of(old), timings.of(new)) for old, new in pairing.blocks], timings.kinds)
    alpha = row_alpha(tests, interleaved=pairing.by == "round")
    noise = stats.critical(alpha, shift.freedom) * shift.error
    if pairing.by == "round":  # Both sides of a round drift together.
        return Estimates(shift, noise, noise, 1)
    spread = np.sqrt(shift.variance)
    drift, runs = _drift(timings, pairing, spread, alpha, "run")
    margin = np.hypot(noise, drift) + _machine_drift(timings, pairing, shift)
    if pairing.rebooted:  # A reboot can push all rows to the limit at once, so their noise comes on top.
        across_boots, runs = _drift(timings, pairing, spread, alpha, pairing.gap)
        margin = np.maximum(margin, noise + across_boots)
    return Estimates(shift, noise, margin, runs)


def _drift(timings: Timings, pairing: Pairing, spread: Array, alpha: float, gap: Gap) -> tuple[Array, int]:
    """The margin for drift between runs or between boots, and how many of those the baseline has."""

    def unit(process: Process) -> Hashable:
        return machine(process), run(process) if gap == "run" else boot(process)

    baseline = [[timings.of(found) for found in grouped(old, unit).values()] for old, _ in pairing.blocks]
    variance, freedom = stats.variance_between_runs(baseline, timings.kinds)
    factor = np.maximum(stats.critical(_DRIFT_ALPHA, freedom + 1), stats.critical(alpha))
    allowed = allowance(pairing.new[0].text("opencl.device_type"), gap, timings.kinds, spread)
    # The allowance weighs as much as one more run, so the baseline's own runs soon outvote it.
    one_against_one = (allowed**2 + freedom * 2 * variance * factor**2) / (1 + freedom)
    left_in_means = np.mean([_unaveraged(Counter(map(unit, side))) for side in (pairing.old, pairing.new)])
    return np.sqrt(one_against_one * left_in_means), max(map(len, baseline))


def _machine_drift(timings: Timings, pairing: Pairing, shift: stats.Shift) -> Array:
    """How far the controls moved, for each row that waits on the host.

    Only on a restless machine, where neighbours or clocks move them. If steady controls moved, something
    lasting changed, and the verdicts should show it.
    """
    controls = np.array([is_control(name) for name in timings.names]) & np.isfinite(shift.variance)
    if not controls.any() or np.median(shift.variance[controls]) < _RESTLESS_SPREAD**2:
        return np.zeros(len(controls))
    on_host = (timings.kinds != Kind.KERNEL) | (pairing.new[0].text("opencl.device_type") == "cpu")
    return np.asarray(np.median(abs(shift.new - shift.old)[controls]) * (on_host & ~controls))


def _unaveraged(sizes: Counter[Hashable]) -> float:
    """The share of one run's variance that is left in the mean of all these runs' processes."""
    return sum(size**2 for size in sizes.values()) / sizes.total() ** 2


def paired_counts(timings: Timings, pairing: Pairing) -> tuple[Labels, Labels]:
    """How many old and new processes stand behind each row's estimate."""
    counts = np.array([[stats.count(timings.of(side)) for side in block] for block in pairing.blocks])
    old, new = counts.sum(axis=0, where=counts.all(axis=1, keepdims=True))
    return old, new
