"""Machines that are slower than their siblings with the same device and driver."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Literal

import numpy as np

from clgauge.errors import InputError
from clgauge.lists import grouped
from clgauge.model import stats
from clgauge.model.drift import RUN
from clgauge.model.gate import Gate
from clgauge.model.judging import Judge
from clgauge.model.outcomes import Side, outcome
from clgauge.model.table import raw_table
from clgauge.model.verdicts import RowComparison, deciding, worst_first
from clgauge.results.differences import Difference, peculiarities
from clgauge.results.pairing import Pairing
from clgauge.results.process import Process, expected_names
from clgauge.results.setups import Machine, Setup, by_setup, machine

_MOST_SIBLINGS = 12  # More would hardly narrow the intervals, and would make the work quadratic.
_GROUP_WIDTH, _LUCKY_MACHINE = math.log(1.25), math.log(1.5)

HostVerdict = Literal["broken", "slower", "unclear", "ok"]
_EXIT_CODES: dict[HostVerdict, int] = {"broken": 1, "slower": 1, "unclear": 3, "ok": 0}
Machines = Mapping[Machine, list[Process]]


@dataclass(frozen=True)
class Host:
    name: str
    device_id: str
    processes: list[Process]
    ratio: float | None  # the median row's time over the siblings'
    rows: list[RowComparison]  # worst first
    differences: list[Difference]  # from its siblings, other than in name

    @property
    def against(self) -> list[RowComparison]:
        return [row for row in self.rows if row.exit_code or row.verdict == "accepted"]

    @property
    def verdict(self) -> HostVerdict:
        if not any(row.exit_code for row in self.rows):
            return "ok" if any(row.is_evidence for row in deciding(self.rows)) else "unclear"
        if self.rows[0].exit_code == 3:
            return "unclear"
        return "slower" if self.rows[0].verdict in ("slower", "heavier") else "broken"

    @property
    def exit_code(self) -> int:
        return _EXIT_CODES[self.verdict]


@dataclass(frozen=True)
class Fleet:
    setup: Setup
    hosts: list[Host]  # worst first


def compare_hosts(processes: Sequence[Process], gate: Gate) -> list[Fleet]:
    fleets = [(setup, grouped(setup.processes, machine)) for setup in by_setup(processes)]
    questions = sum(len(machines) for _, machines in fleets if len(machines) > 1)
    if not questions:
        raise InputError("no two machines in these results have the same device and driver")
    return [
        Fleet(setup, _judge_machines(machines, gate, questions) if len(machines) > 1 else _alone(setup, gate))
        for setup, machines in fleets
    ]


def _alone(setup: Setup, gate: Gate) -> list[Host]:
    """It takes no sibling to tell a wrong answer, but it does to pass."""
    own, nobody = Side(setup.processes), Side([])
    gated = (name for name in own.rows if gate.judges(name) and gate.limits(name).accept < math.inf)
    outcomes = (outcome(name, nobody, own) for name in gated)
    rows = [row for row in outcomes if row and row.exit_code and not row.control]
    return [Host(*machine(setup.processes[0]), setup.processes, None, rows, [])]


def _judge_machines(machines: Machines, gate: Gate, questions: int) -> list[Host]:
    table = raw_table([process for own in machines.values() for process in own])
    if not table.columns:
        raise InputError("these results hold no rows")
    levels = {this: stats.typical(table.logs[table.lines(own)]) for this, own in machines.items()}
    usual = stats.median(np.array(list(levels.values())))
    quickest_first = sorted(machines, key=lambda this: np.nansum(levels[this] - usual))
    hosts = []
    for this, own in machines.items():
        others = [other for other in quickest_first if other != this]
        others = others[:: math.ceil(len(others) / _MOST_SIBLINGS)]
        siblings = _quickest_group({other: levels[other] for other in others}, machines, list(table.columns))
        rows = sorted(_judge_machine(siblings, own, gate, questions), key=worst_first)
        ratios = [row.ratio for row in rows if row.ratio and not row.control]
        ratio = float(np.median(ratios)) if ratios else None
        hosts.append(Host(this.host, this.device_id, own, ratio, rows, peculiarities(siblings, own)))
    return sorted(hosts, key=lambda host: (list(_EXIT_CODES).index(host.verdict), -(host.ratio or 1)))


def _quickest_group(
    levels: Mapping[Machine, stats.Array], machines: Machines, names: list[str]
) -> list[Process]:
    """These machines' processes, without the rows in which each is behind. So slow ones hide no other.

    A row's quickest group is a quarter of the machines, or fewer if they are quicker than luck makes one.
    """
    times = np.array(list(levels.values()))
    standard = np.minimum(stats.lower_quartile(times), np.fmin.reduce(times) + _LUCKY_MACHINE)
    group = []
    for this, own in levels.items():
        behind = set(compress(names, own > standard + _GROUP_WIDTH))
        group += [process.with_rows(process.rows.keys() - behind) for process in machines[this]]
    return group


def _judge_machine(
    siblings: list[Process], own: list[Process], gate: Gate, questions: int
) -> list[RowComparison]:
    """A machine is slower if it is outside the usual scatter of machines, or clearly beyond the tolerance.

    Neither canaries nor controls excuse it, for a slow host is what is being looked for.
    """
    table = raw_table([*siblings, *own], expected_names([*siblings, *own], own))
    table = replace(table, controls=np.zeros_like(table.controls))
    judge = replace(Judge.of(table, gate, questions), fewest=1)  # The siblings show the noise.
    lenient = {name: limits._replace(allowance=limits.tolerance) for name, limits in judge.limits.items()}
    question = Pairing("nothing", [(siblings, own)]), Side(siblings), Side(own)
    as_they_are = replace(judge, limits=lenient, levels=[RUN]).rows(*question)
    return [row if row.exit_code == 1 else as_they_are[name] for name, row in judge.rows(*question).items()]
