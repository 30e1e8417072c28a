"""What the turns of live processes say about each of them, once what they shared in each lap is taken out."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_SWEEPS = 3
_TRIMMED_SHARE = 0.25  # at each end
_DEVIATIONS_PER_MAD = 1.4826


def paired_times(turns: Sequence[Sequence[float]]) -> list[float]:
    """Each process's typical turn. `turns` has a list for each process, with one time for each lap."""
    levels, _ = _fit(turns)
    return [float(time) for time in np.exp(levels)]


def turn_noise(turns: Sequence[Sequence[float]]) -> float:
    """The standard deviation of one turn, as a share of it, that neither its process nor its lap explains."""
    _, residuals = _fit(turns)
    return float(_DEVIATIONS_PER_MAD * np.median(np.abs(residuals)))


def _fit(turns: Sequence[Sequence[float]]) -> tuple[Floats, Floats]:
    """Fits log time = process + lap. The processes come first, so that a slow one drags no lap's level."""
    logs = np.log(np.maximum(turns, 1e-3))  # A coarse device timer can give a turn of 0.
    processes = _centre(logs)
    laps = np.zeros(logs.shape[1])
    for _ in range(_SWEEPS if len(logs) > 1 else 0):
        laps = _centre((logs - processes[:, None]).T)
        laps -= _centre(laps[None])
        processes = _centre(logs - laps)
    return processes, logs - laps - processes[:, None]


def _centre(rows: Floats) -> Floats:
    """The trimmed mean of each row."""
    cut = int(_TRIMMED_SHARE * (rows.shape[1] + 1))
    centres: Floats = np.sort(rows)[:, cut : rows.shape[1] - cut].mean(axis=1)
    return centres
