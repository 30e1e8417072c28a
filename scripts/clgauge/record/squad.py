"""The fresh live processes of one round of `ab`, in which a crash or a hang costs only its row."""

import random
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from clgauge.record.member import Member
from clgauge.record.orders import shuffled
from clgauge.record.recorder import Recorder

# It times the start of its process, which must then have had the machine to itself.
START_ROW = "launch/first_query/wall"


class DeviceTaken(Exception):
    """A process got no device beside another's, as on a GPU in exclusive mode."""


class Squad:
    def __init__(self, sides: Sequence[Recorder]) -> None:
        self._sides = sides
        self._members: list[Member] = []

    def ready_for(self, rows: Sequence[str]) -> list[Member]:
        """The processes for the first of these rows. Starts those that are missing, or have been lost."""
        for lost in [one for one in self._members if not one.is_alive]:
            self._members.remove(lost)
            lost.keep()
        missing = list(self._sides)
        for one in self._members:
            missing.remove(one.side)
        missing = [side for side in missing if side.runnable(rows)]
        self._start([[side] for side in missing] if START_ROW in rows else [missing], rows)
        return in_random_pairs(self._members)

    def dismiss(self) -> None:
        alive = [one for one in self._members if one.is_alive]
        for one in alive:
            one.server.send("exit")
        for one in alive:
            one.await_exit(one.patience())

    def stop_and_keep(self) -> None:
        with ExitStack() as steps:  # It takes each step, whichever others fail.
            for one in reversed(self._members):
                steps.callback(one.keep)
            for one in self._members:
                steps.callback(one.stop)

    def _start(self, groups: Sequence[Sequence[Recorder]], rows: Sequence[str]) -> None:
        for group in filter(None, groups):
            for side in group:
                self._members.append(Member(side, rows))
            started = self._members[-len(group) :]
            patience = started[0].patience()
            for one in [one for one in started if not one.await_start(patience)]:
                self._fail_to_start(one)

    def _fail_to_start(self, one: Member) -> None:
        child = one.server.child
        ending = one.side.bench.ending_of(child)
        was_turned_away = child.status == 1 and any(other.is_alive for other in self._members)
        if was_turned_away and not any(side.processes for side in self._sides):
            raise DeviceTaken
        one.side.fail_to_start(ending, child.refusal())


@contextmanager
def live_squad(sides: Sequence[Recorder]) -> Iterator[Squad]:
    """With a process for each item of `sides`. However it ends, the rows that were closed are kept."""
    squad = Squad(sides)
    try:
        yield squad
        squad.dismiss()
    finally:
        squad.stop_and_keep()


def in_random_pairs(members: Sequence[Member]) -> list[Member]:
    """Every two neighbours have one process of each driver, as far as both have any."""
    mixed = shuffled(members)
    place = {
        one: (sum(other.side is one.side for other in mixed[:at]), random.random())
        for at, one in enumerate(mixed)
    }
    return sorted(mixed, key=place.__getitem__)
