"""Each row's change with its margin: the noise between processes, and the drift between runs."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clgauge.model import stats
from clgauge.model.allowances import Kind, allowance, row_kinds
from clgauge.model.pairing import Gap, Pairing, boot, run
from clgauge.model.setups import grouped, machine
from clgauge.model.stats import Array, Labels
from clgauge.model.verdicts import LARGE_CHANGE
from clgauge.results.names import is_control
from clgauge.results.reading import Process, Row, row_names

# The chance that any interval of a table misses. Half of those misses are on the slower side.
ALPHA = 0.05
# `ab` looks after each of up to 200 rounds. Those looks share most of their data, and count as this many.
_LOOKS = 20
_DRIFT_ALPHA = 0.02
_RESTLESS_SPREAD = 0.02
_AMPLE_FREEDOM = 20
_NINE_TIMES_IN_TEN = float(stats.critical(0.2))


class Timings:
    """The logarithm of one value for each process and row."""

    def __init__(
        self, processes: Sequence[Process], value: Callable[[Row], float] = lambda row: row.time_ns
    ) -> None:
        self.names = row_names(processes)
        self.columns = {name: column for column, name in enumerate(self.names)}
        self.controls = np.fromiter(map(is_control, self.names), bool)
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
    restlessness: Array  # a move of the machine that may be part of the change, with its sign
    baseline_runs: int  # the most that any machine has, where they served to measure drift
    # By column: the one host that a row's figures are of.
    only_on: Mapping[int, str] = field(default_factory=dict)

    @property
    def change(self) -> Array:
        return self.shift.new - self.shift.old

    def detectable(self, threshold: float) -> Array:
        """The change that a repeat would find nine times in ten. Both margins are estimates, and vary."""
        scatter = np.hypot(self.shift.error, self.noise / np.sqrt(self.shift.freedom))
        clear = self.margin + np.maximum(self.restlessness, 0) + _NINE_TIMES_IN_TEN * scatter
        return np.asarray(np.maximum(clear, math.log1p(threshold) + _NINE_TIMES_IN_TEN * self.shift.error))

    # An outlier pulls the mean away from the typical change, and the interval covers both.
    @property
    def low(self) -> Array:
        return np.asarray(
            np.minimum(self.shift.mean - self.margin - np.maximum(self.restlessness, 0), self.change)
        )

    @property
    def high(self) -> Array:
        return np.asarray(
            np.maximum(self.shift.mean + self.margin - np.minimum(self.restlessness, 0), self.change)
        )


def row_alpha(tests: int, *, interleaved: bool = False) -> float:
    """Each interval's share of ALPHA."""
    return ALPHA / max(tests, 1) / (_LOOKS if interleaved else 1)


def estimate(timings: Timings, pairing: Pairing, tests: int) -> Estimates:
    """The intervals hold together for this number of tests."""
    overall = _estimate_together(timings, pairing, tests)
    if pairing.by != "machine" or len(pairing.blocks) == 1:
        return overall
    # The fleet's typical change would hide one that hit only a few machines. Slow-downs go last, to win.
    alone = {
        machine(block[1][0]): _estimate_together(
            timings, Pairing("machine", [block]), tests * len(pairing.blocks)
        )
        for block in pairing.blocks
    }
    for sign in (-1, 1):
        for (host, _), own in alone.items():
            beyond_doubt = (own.low if sign > 0 else -own.high) > math.log1p(LARGE_CHANGE)
            unseen = (overall.low if sign > 0 else -overall.high) <= 0
            overall = _with_columns_of(overall, own, beyond_doubt & unseen, host)
    return overall


def _with_columns_of(overall: Estimates, own: Estimates, columns: NDArray[np.bool_], host: str) -> Estimates:
    def merged(ours: object, theirs: object) -> dict[str, Any]:
        arrays = {name: value for name, value in vars(ours).items() if isinstance(value, np.ndarray)}
        return {name: np.where(columns, getattr(theirs, name), value) for name, value in arrays.items()}

    return replace(
        overall,
        shift=stats.Shift(**merged(overall.shift, own.shift)),
        only_on={**overall.only_on, **dict.fromkeys(np.flatnonzero(columns).tolist(), host)},
        **merged(overall, own),
    )


def _estimate_together(timings: Timings, pairing: Pairing, tests: int) -> Estimates:
    shift = stats.shift([(timings.of(old), timings.of(new)) for old, new in pairing.blocks], timings.kinds)
    shift = _with_launch_noise(timings, shift)
    alpha = row_alpha(tests, interleaved=pairing.by == "round")
    noise = stats.critical(alpha, shift.freedom) * shift.error
    none = np.zeros_like(noise)
    if pairing.by == "round":  # Both sides of a round drift together.
        return Estimates(shift, noise, noise, none, 1)
    spread = np.sqrt(shift.variance)
    drift, runs = _drift(timings, pairing, spread, alpha, "run")
    margin = np.hypot(noise, drift)
    if not pairing.rebooted:
        return Estimates(shift, noise, margin, _restlessness(timings, pairing, shift), runs)
    # A reboot can push all rows to the limit at once, so their noise comes on top.
    across_boots, runs = _drift(timings, pairing, spread, alpha, pairing.gap)
    return Estimates(shift, noise, np.maximum(margin, noise + across_boots), none, runs)


def _with_launch_noise(timings: Timings, shift: stats.Shift) -> stats.Shift:
    """A few processes can agree by luck, so their short row gets at least the noise of a launch.

    The quicker half of the short rows shows that noise. It is a smaller share of a longer row.
    """
    short = (timings.kinds == Kind.SHORT) & ~timings.controls & np.isfinite(shift.variance)
    if short.sum() < stats.FEWEST_ROWS_TO_POOL:
        return shift
    launch_time = np.median(shift.old[short])
    launch_variance = np.median(shift.variance[short & (shift.old <= launch_time)])
    least = launch_variance * np.exp(np.minimum(launch_time - shift.old, 0)) ** 2
    growth = np.where(short & (shift.freedom < _AMPLE_FREEDOM), np.maximum(least / shift.variance, 1), 1)
    return replace(shift, variance=shift.variance * growth, error=shift.error * np.sqrt(growth))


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


def _restlessness(timings: Timings, pairing: Pairing, shift: stats.Shift) -> Array:
    """How far the controls moved, for each row that waits on the host.

    Only on a restless machine, where neighbours or clocks move them. If steady controls moved, something
    lasting changed, and the verdicts should show it.
    """
    controls = timings.controls & np.isfinite(shift.variance)
    if not controls.any() or np.median(shift.variance[controls]) < _RESTLESS_SPREAD**2:
        return np.zeros(len(controls))
    on_host = (timings.kinds != Kind.KERNEL) | (pairing.new[0].text("opencl.device_type") == "cpu")
    return np.asarray(np.median((shift.new - shift.old)[controls]) * (on_host & ~controls))


def _unaveraged(sizes: Counter[Hashable]) -> float:
    """The share of one run's variance that is left in the mean of all these runs' processes."""
    return sum(size**2 for size in sizes.values()) / sizes.total() ** 2


def paired_counts(timings: Timings, pairing: Pairing) -> tuple[Labels, Labels]:
    """How many old and new processes stand behind each row's estimate."""
    counts = np.array([[stats.count(timings.of(side)) for side in block] for block in pairing.blocks])
    old, new = counts.sum(axis=0, where=counts.all(axis=1, keepdims=True))
    return old, new
