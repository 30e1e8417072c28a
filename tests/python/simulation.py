"""Simulated worlds, most of which the model does not assume, as processes in memory."""

from pathlib import Path

import numpy as np

from clgauge.results.process import Process, Row
from synthetic import GPU

# Each has a standard deviation of about 1, not counting the outliers.
NOISES = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "heavy tails": lambda rng, shape: rng.standard_t(3, size=shape) / 3**0.5,
    "skewed": lambda rng, shape: rng.exponential(size=shape),
    "outliers": lambda rng, shape: rng.normal(size=shape) + 20 * (rng.random(shape) < 0.05),
    "two modes": lambda rng, shape: 0.3 * rng.normal(size=shape) + 2 * (rng.random(shape) < 0.4),
}
CANARIES = {"clgauge.canaries": ["chain", "library"], "clgauge.canary_revision": "1"}


def processes(times_ns, names, context=lambda index: {}):
    """One process for each line of `times_ns`; `context` gives what it adds to that of a GPU."""
    return [
        Process(
            Path(f"{index}.json"),
            GPU | context(index),
            {name: Row(name, "ok", time) for name, time in zip(names, line, strict=True)},
        )
        for index, line in enumerate(np.asarray(times_ns).tolist())
    ]


def noisy(rng, times_ns, spreads, count, noise="normal"):
    return np.asarray(times_ns) * np.exp(spreads * NOISES[noise](rng, (count, len(times_ns))))


def in_rounds(times_ns, names, a_round=1):
    """One side of `clgauge ab`."""
    return processes(times_ns, names, lambda index: {"clgauge.ab": "one", "clgauge.round": index // a_round})


def on_a_shared_host(rng, times_ns, names, slopes, *, busy, clock=1, context=None):
    """Processes of 16 turns. In a share of the turns, `busy`, a neighbour makes the core half as slow again.

    Each row follows the core's speed with its slope. The canary sees a turn's state only nine times in ten.
    """
    found = processes(times_ns, names, lambda _: CANARIES | (context or {}))
    for process in found:
        shape = len(names), 16
        state, other = rng.random((2, *shape)) < np.clip(rng.normal(busy, 0.1), 0, 1)
        seen = np.where(rng.random(shape) < 0.9, state, other)
        slowness = clock * 1.5**state
        times = [[row.time_ns] for row in process.rows.values()] * slowness ** np.c_[slopes]
        turns = np.dstack([times, np.full(shape, 4e3 * clock), 6e3 * clock * 1.5**seen])
        turns *= rng.lognormal(0, [0.002, 0.01, 0.01], turns.shape)
        for row, own in zip(process.rows.values(), turns, strict=True):
            row.time_ns, row.turns = float(np.median(own[:, 0])), own.astype(np.float32).tobytes()
    return found
