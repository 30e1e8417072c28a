"""What the turns of live processes say about each of them, once what they shared in each lap is taken out."""

import math
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

Turns = Sequence[Sequence[float]]  # for each process, one time for each lap

_DEVIATIONS_PER_MAD = 1.4826
_LEAST_PROCESS_NOISE = 0.005
# Two processes that differ by less than this many standard errors may owe it to their turns.
_CLEAR_DIFFERENCE = 2


def paired_times(turns: Turns) -> list[float]:
    """Each process's typical turn: the level of all, and its mean distance from each of them.

    A distance is the median over the laps, since turns on a CPU device have two modes and heavy tails.
    """
    logs = _logarithms(turns)
    distances = np.median(logs[:, None] - logs, axis=2)
    return [math.exp(np.median(logs, axis=1).mean() + distance) for distance in distances.mean(axis=1)]


def best_laps(turns: Turns, sides: Sequence[Hashable], turns_per_fresh_process: float) -> int:
    """Beyond this many, a second tells more when it is spent on fresh processes."""
    logs = _logarithms(turns)
    if len(logs) == 1:  # Nothing cancels the host's noise, so further turns would gain little.
        return 0
    first, second = np.triu_indices(len(logs), 1)
    differences = logs[first] - logs[second]
    distances = np.median(differences, axis=1)
    turn_noise = _DEVIATIONS_PER_MAD * float(np.median(np.abs(differences - distances[:, None])))

    alike = [sides[one] == sides[other] for one, other in zip(first.tolist(), second.tolist(), strict=True)]
    variance = float(np.mean(distances[alike] ** 2)) if any(alike) else 0
    unexplained = variance - (_CLEAR_DIFFERENCE * turn_noise) ** 2 / logs.shape[1]
    process_noise = math.sqrt(max(unexplained, 2 * _LEAST_PROCESS_NOISE**2))  # of a difference, as the other
    return math.ceil(turn_noise / process_noise * math.sqrt(turns_per_fresh_process))


def _logarithms(turns: Turns) -> NDArray[np.float64]:
    logs: NDArray[np.float64] = np.log(np.maximum(turns, 1e-3))  # A coarse device timer can give a turn of 0.
    return logs
