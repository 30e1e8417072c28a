"""How far two runs of one unchanged driver drift apart, beyond the noise between their processes."""

import math
from collections.abc import Mapping
from enum import IntEnum

import numpy as np

from clgauge.model.pairing import Gap
from clgauge.model.stats import Array, Labels
from clgauge.results.names import clock


class Kind(IntEnum):
    SHORT = 0  # under 100 µs, so that the launch dominates
    HOST = 1  # longer, with much of the time spent outside kernels: builds, transfers, libraries
    KERNEL = 2  # longer, and spent in a kernel


_SHORT_NS = 100e3
_KERNEL_SHARE = 0.8

# The largest drift to expect; docs/performance.md has the drift that was measured. Within a boot it has
# a part in proportion to the row's spread, because a machine whose processes disagree also drifts more.
# fmt: off
_ALLOWANCES = {
    # device, gap      SHORT  HOST   KERNEL  spreads
    ("gpu", "run"):   (0.010, 0.010, 0.005,  1.25),
    ("gpu", "boot"):  (0.350, 0.350, 0.025,  0),
    ("gpu", "card"):  (0.350, 0.350, 0.060,  0),
    ("cpu", "run"):   (0.015, 0.015, 0.015,  2.0),
    ("cpu", "boot"):  (0.350, 0.350, 0.150,  0),
    ("cpu", "card"):  (0.350, 0.350, 0.150,  0),
}
# fmt: on


def row_kinds(times_ns: Mapping[str, float]) -> Labels:
    def kind(name: str, time_ns: float) -> Kind:
        # A wall row's twin on the device clock shows how much of it is the kernel.
        on_device = times_ns.get(name.replace("/wall", "/device"), math.nan) if clock(name) else math.nan
        if time_ns < _SHORT_NS:
            return Kind.SHORT
        return Kind.KERNEL if on_device >= _KERNEL_SHARE * time_ns else Kind.HOST

    return np.array([kind(*row) for row in times_ns.items()], dtype=np.intp)


def allowance(device_type: str, gap: Gap, kinds: Labels, spread: Array) -> Array:
    """As a difference of logarithms, for one run against one run. An unknown device counts as a GPU."""
    *fixed, spreads = _ALLOWANCES["cpu" if device_type == "cpu" else "gpu", gap]
    return np.asarray(np.hypot(np.log1p(fixed)[kinds], spreads * spread))
