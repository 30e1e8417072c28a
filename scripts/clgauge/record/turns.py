"""One row, measured in turns by the live processes of both drivers."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from clgauge.record.laps import best_laps, paired_times
from clgauge.record.member import Member
from clgauge.record.orders import shuffled
from clgauge.record.server import Reply

_MEMORY_SHARE = 0.5  # for all processes together
_LAPS_TO_JUDGE_NOISE = 5


@dataclass(frozen=True)
class Pace:
    """What limits a row's laps, beyond those that `bench` itself asks for. In seconds for each process."""

    start_seconds: float  # the row's share of starting a fresh process
    lap_seconds: float  # the most for all its turns
    deadline: float


class RowTurns:
    def __init__(self, row: str, pace: Pace) -> None:
        self._row = row
        self._pace = pace
        self._open: list[Member] = []
        self._seconds: dict[Member, float] = defaultdict(float)

    def measure(self, members: Sequence[Member]) -> float:
        """Neighbours in `members` are pairs. Returns what the row costs a process, in seconds."""
        waiting = list(members)
        while waiting := [one for one in waiting if one.is_alive and one.side.runnable([self._row])]:
            first, *waiting = waiting
            self._open = [first]
            for opened in self._ask([first], f"open {self._row}").values():
                room = 1 if opened.get("check_only") else processes_at_once(opened["memory_share"])
                others, waiting = waiting[: room - 1], waiting[room - 1 :]
                self._open += others
                self._ask(others, f"open {self._row}")
                self._take_turns()
        return self._typical_seconds()

    def _take_turns(self) -> None:
        self._ask_one_by_one("warm_up")
        turns = self._run_laps()
        closing = list(self._open)
        self._ask(closing, "close")
        timed = [one for one in closing if "median_ns" in one.entries.get(self._row, {})]
        if timed:
            for one, time_ns in zip(timed, paired_times([turns[one] for one in timed]), strict=True):
                one.entries[self._row]["paired_ns"] = float(f"{time_ns:.7g}")

    def _run_laps(self) -> dict[Member, list[float]]:
        turns: dict[Member, list[float]] = defaultdict(list)
        fresh_seconds = self._pace.start_seconds + self._typical_seconds()
        # Where a process is dear to get ready, it is worth more turns than the row's share of the budget.
        seconds = len(self._open) * max(self._pace.lap_seconds, self._typical_seconds() / 2)
        began = time.monotonic()
        end = min(began + seconds, self._pace.deadline)
        laps, wanted, enough = 0, _LAPS_TO_JUDGE_NOISE, False
        while self._open and not (enough and (laps >= wanted or time.monotonic() >= end)):
            replies = self._ask_one_by_one("turn")
            for one, reply in replies.items():
                turns[one].append(reply["ns"])
            laps, enough = laps + 1, all(reply["enough"] for reply in replies.values())
            if laps >= wanted and self._open:
                turn_seconds = (time.monotonic() - began) / laps / len(self._open)
                sides = [one.side for one in self._open]
                wanted = best_laps([turns[one] for one in self._open], sides, fresh_seconds / turn_seconds)
        return turns

    def _ask_one_by_one(self, command: str) -> dict[Member, Reply]:
        replies: dict[Member, Reply] = {}
        for one in shuffled(self._open):
            if one in self._open:
                one.side.display.draw_if_due()
                replies |= self._ask([one], command)
        return replies

    def _ask(self, members: Sequence[Member], command: str) -> dict[Member, Reply]:
        """All at once. Returns the replies of those that still have the row open."""
        if not members:
            return {}
        for one in members:
            one.server.send(command)
        # Together they may take as long as one after the other.
        patience = members[0].patience((len(members) - 1) * self._seconds[self._open[0]])
        replies = {}
        for one in members:
            if (reply := one.receive(self._row, patience)) is None:
                self._open.remove(one)
            else:
                replies[one] = reply
            self._seconds[one] += one.server.reply_seconds / len(members)
        self._abandon_after_crash(members)
        return {one: reply for one, reply in replies.items() if one in self._open}

    def _abandon_after_crash(self, asked: Sequence[Member]) -> None:
        """The driver's other processes would crash or hang too, even in closing the row."""
        crashed = {one.side for one in asked if not one.is_alive}
        for one in [one for one in self._open if one.side in crashed]:
            one.stop()
            self._open.remove(one)

    def _typical_seconds(self) -> float:
        """The least, since the other processes may have had to fill a kernel cache."""
        return min(self._seconds.values(), default=0)


def processes_at_once(memory_share: float) -> int:
    """Whole pairs, or else one process at a time."""
    return max(2 * int(_MEMORY_SHARE / 2 / max(memory_share, 1e-6)), 1)
