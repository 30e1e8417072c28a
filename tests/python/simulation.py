"""Processes in memory, with noise of several shapes, for counting false alarms and detections."""

from pathlib import Path

import numpy as np

from clgauge.results.reading import Process, Row
from synthetic import GPU

# Each has a standard deviation of about 1, not counting the outliers.
NOISES = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "heavy tails": lambda rng, shape: rng.standard_t(3, size=shape) / 3**0.5,
    "skewed": lambda rng, shape: rng.exponential(size=shape),
    "outliers": lambda rng, shape: rng.normal(size=shape) + 20 * (rng.random(shape) < 0.05),
    "two modes": lambda rng, shape: 0.3 * rng.normal(size=shape) + 2 * (rng.random(shape) < 0.4),
}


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
