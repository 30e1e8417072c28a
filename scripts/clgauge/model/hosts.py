"""Machines that are slower than their siblings with the same device and driver."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clgauge.errors import InputError
from clgauge.model import stats
from clgauge.model.differences import Difference, peculiarities
from clgauge.model.estimates import Timings
from clgauge.model.judging import Judge, RowComparison
from clgauge.model.pairing import Pairing
from clgauge.model.setups import Machine, Setup, by_setup, grouped, machine
from clgauge.model.verdicts import DEFAULT_THRESHOLD, LARGE_CHANGE
from clgauge.results.reading import Process

_MOST_SIBLINGS = 12  # More would hardly narrow the intervals, and would make the work quadratic.
_OUTLIER_DEVIATIONS = 3.5
_PLAINLY_SLOWER = 0.2

HostVerdict = Literal["broken", "slower", "unclear", "ok"]
_EXIT_CODES: dict[HostVerdict, int] = {"broken": 1, "slower": 1, "unclear": 3, "ok": 0}


@dataclass(frozen=True)
class Host:
    name: str
    device_id: str
    ratio: float | None  # the median row's time over the siblings'
    rows: list[RowComparison]  # those that count against it, worst first
    differences: list[Difference]  # from its siblings, other than in name

    @property
    def verdict(self) -> HostVerdict:
        if not self.rows:
            return "ok"
        if self.rows[0].exit_code == 3:
            return "unclear"
        return "slower" if self.rows[0].verdict == "slower" else "broken"

    @property
    def exit_code(self) -> int:
        return _EXIT_CODES[self.verdict]


@dataclass(frozen=True)
class Fleet:
    setup: Setup
    hosts: list[Host]  # worst first; empty if one machine alone has this device and driver


def compare_hosts(processes: Sequence[Process], *, threshold: float = DEFAULT_THRESHOLD) -> list[Fleet]:
    fleets = [(setup, grouped(setup.processes, machine)) for setup in by_setup(processes)]
    tables = sum(len(machines) for _, machines in fleets if len(machines) > 1)
    if not tables:
        raise InputError("no two machines in these results have the same device and driver")
    return [
        Fleet(setup, _judge_machines(machines, threshold, tables) if len(machines) > 1 else [])
        for setup, machines in fleets
    ]


def _judge_machines(machines: Mapping[Machine, list[Process]], threshold: float, tables: int) -> list[Host]:
    timings = Timings([process for own in machines.values() for process in own])
    levels = {this: stats.typical(timings.of(own)) for this, own in machines.items()}
    ordinary = _ordinary(machines, np.array(list(levels.values())))
    hosts = []
    for this, own in machines.items():
        others = [other for other in ordinary if other != this] or [
            other for other in machines if other != this
        ]
        chosen = others[:: math.ceil(len(others) / _MOST_SIBLINGS)]
        siblings = [process for other in chosen for process in machines[other]]
        pairing = Pairing("nothing", [(siblings, own)])
        # The siblings show the noise, so one process of this machine is enough.
        rows = Judge(siblings, own, pairing, threshold, tables=tables, fewest_processes=1).rows()
        ratios = [row.ratio for row in rows if row.ratio and not row.control]
        ratio = float(np.median(ratios)) if ratios else None
        # In a large fleet some machine is always well behind the mean, so doubt starts behind the last.
        behind = levels[this] - np.fmax.reduce([levels[other] for other in others]) > math.log1p(LARGE_CHANGE)
        against = [
            row
            for row in rows
            if row.exit_code and (row.verdict != "unclear" or behind[timings.columns[row.name]])
        ]
        hosts.append(Host(this.host, this.device_id, ratio, against, peculiarities(siblings, own)))
    return sorted(hosts, key=lambda host: (list(_EXIT_CODES).index(host.verdict), -(host.ratio or 1)))


def _ordinary(machines: Mapping[Machine, list[Process]], levels: stats.Array) -> list[Machine]:
    """Without the plainly slow or failing machines, which would hide each other."""
    excess = np.nansum(levels - stats.median(levels), axis=1, keepdims=True)
    usual_speed = excess <= stats.median(excess) + _OUTLIER_DEVIATIONS * stats.scatter(excess)
    # If half are slow, the median and the scatter are theirs too.
    faster_middle = np.sort(excess, axis=0)[(len(excess) - 1) // 2]
    usual_speed &= excess <= faster_middle + levels.shape[1] * math.log1p(_PLAINLY_SLOWER)
    faults = [
        len({row.name for process in own for row in process.rows.values() if not row.ok})
        for own in machines.values()
    ]
    usual = usual_speed[:, 0] & (faults <= np.median(faults))
    return [this for this, is_usual in zip(machines, usual, strict=True) if is_usual]
