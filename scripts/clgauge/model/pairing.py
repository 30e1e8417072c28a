"""Which old processes are held against which new ones."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from clgauge.model.setups import grouped, machine
from clgauge.results.reading import Process

Block = tuple[list[Process], list[Process]]  # old and new processes that share a round or a machine
Gap = Literal["run", "boot", "card"]  # what lies between the sides: time alone, a reboot, or another card too


@dataclass(frozen=True)
class Pairing:
    by: Literal["round", "machine", "nothing"]
    blocks: list[Block]

    @property
    def old(self) -> list[Process]:
        return [process for old, _ in self.blocks for process in old]

    @property
    def new(self) -> list[Process]:
        return [process for _, new in self.blocks for process in new]

    @property
    def rebooted(self) -> bool:
        """Whether the files show more than one boot in any block."""
        return self._differ_in(boot)

    @property
    def gap(self) -> Gap:
        if not self.rebooted:
            return "run"
        return "card" if self._differ_in(lambda process: process.text("opencl.device_id")) else "boot"

    def _differ_in(self, fact: Callable[[Process], str]) -> bool:
        return any(len(set(map(fact, old + new)) - {""}) > 1 for old, new in self.blocks)


def boot(process: Process) -> str:
    return process.text("os.boot_id")


def run(process: Process) -> Hashable:
    """Files that `clgauge run` did not record count as one run a folder and day."""
    return process.text("clgauge.run") or (process.path.parent, process.date and process.date.date())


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
    # A scheduler may have assigned each host's other GPU this time.
    if machines := blocks(machine) or blocks(lambda process: machine(process).host):
        return Pairing("machine", machines)
    return Pairing("nothing", [(list(old), list(new))])
