"""Which old processes are held against which new ones."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from clgauge.lists import grouped
from clgauge.results.process import Process
from clgauge.results.setups import Machine, machine

Block = tuple[list[Process], list[Process]]  # old and new processes that share a round or a machine


@dataclass(frozen=True)
class Pairing:
    by: Literal["round", "machine", "nothing"]
    blocks: list[Block]
    left_out: Sequence[Machine] = ()  # the machines that are on one side only

    @property
    def old(self) -> list[Process]:
        return [process for old, _ in self.blocks for process in old]

    @property
    def new(self) -> list[Process]:
        return [process for _, new in self.blocks for process in new]


def seats(processes: Sequence[Process]) -> Callable[[Process], Machine]:
    """What is followed from driver to driver: the host, or each device of one that has several at once.

    A scheduler or a cloud may give a host another card each time.
    """
    boots = grouped(processes, lambda one: (machine(one).host, one.text("os.boot_id"), _driver(one)))
    crowded = {host for (host, _, _), found in boots.items() if len(set(map(machine, found))) > 1}
    return lambda one: machine(one) if machine(one).host in crowded else Machine(machine(one).host, "")


def pair(old: Sequence[Process], new: Sequence[Process]) -> Pairing:
    """By the rounds of `clgauge ab`, else by the machines on both sides, else everything with everything."""

    def blocks(key: Callable[[Process], Hashable]) -> list[Block]:
        before, after = grouped(old, key), grouped(new, key)
        return [(before[common], after[common]) for common in before if common in after]

    old_sessions, new_sessions = ({process.text("clgauge.ab") for process in side} for side in (old, new))
    if old_sessions == new_sessions and "" not in old_sessions:
        rounds = blocks(lambda process: (process.text("clgauge.ab"), process.text("clgauge.round")))
        if rounds:
            return Pairing("round", rounds)
    seat = seats([*old, *new])
    if machines := blocks(seat):
        return Pairing("machine", machines, sorted(set(map(seat, old)) ^ set(map(seat, new))))
    return Pairing("nothing", [(list(old), list(new))])


def _driver(process: Process) -> tuple[str, str]:
    return process.text("opencl.driver_version"), process.text("opencl.driver_hash")
