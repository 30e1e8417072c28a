"""What each stage of a bisection asks of `ab`: which rows need more rounds, and what the answer is."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

from clgauge.model.comparison import Comparison
from clgauge.record.bisect.faults import Fault, Reading, faults_in, read
from clgauge.record.bisect.journal import Step
from clgauge.record.bisect.suspects import Answer
from clgauge.results.capabilities import CAPABILITY

_AFFECTED = ("bad", "partway")
_LEAST_FURTHER_ROUNDS = 2  # The first round finds a wrong answer, and is too little for a slow-down.


@dataclass(frozen=True)
class Trail:
    """The faults that the search follows. Rows may have different culprits, and it seeks the earliest."""

    faults: list[Fault]
    witnesses: frozenset[str]  # the rows that were shown to be bad in the earliest bad driver so far

    @classmethod
    def of(cls, faults: Sequence[Fault]) -> "Trail":
        followed = _measured(faults) or list(faults)
        return cls(followed, frozenset(fault.row for fault in followed))

    def after(self, step: Step) -> "Trail":
        readings = {reading.row: reading for reading in step.rows}
        if step.answer == "good":  # A row that stayed unclear for a whole budget would do so again.
            kept = [fault for fault in self.faults if readings[fault.row].leaning == "good"]
            return Trail(kept, self.witnesses & {fault.row for fault in kept})
        if step.answer == "bad":
            kept = [fault for fault in self.faults if readings[fault.row].leaning != "good"]
            witnesses = frozenset(row for row, reading in readings.items() if reading.leaning in _AFFECTED)
            return Trail([_resized(fault, readings[fault.row]) for fault in kept], witnesses)
        return self


def _measured(faults: Sequence[Fault]) -> list[Fault]:
    """Lost capabilities show whichever rows the user asked about, so they come second."""
    return [fault for fault in faults if not fault.row.startswith(CAPABILITY)]


def _resized(fault: Fault, reading: Reading) -> Fault:
    """Where a slow-down came in several steps, the search goes on for the first of them."""
    return replace(fault, ratio=reading.ratio) if reading.leaning == "partway" and reading.ratio else fault


class Question(ABC):
    def __init__(self) -> None:
        self._began = time.monotonic()
        self._answered_after: float | None = None
        self._further_rounds = 0

    @abstractmethod
    def unsettled(self, comparison: Comparison) -> list[str]: ...

    def _for_as_long_again(self, rows: list[str]) -> list[str]:
        """For the rows that are still unclear when others have answered the question."""
        seconds = time.monotonic() - self._began
        self._answered_after = self._answered_after or seconds
        self._further_rounds += 1
        is_due = seconds < 2 * self._answered_after or self._further_rounds <= _LEAST_FURTHER_ROUNDS
        return rows if is_due else []


class Ends(Question):
    """Which rows are at fault? Each is measured until the bad end itself would pass for bad in a step."""

    def unsettled(self, comparison: Comparison) -> list[str]:
        faults = _measured(faults_in(comparison))
        vague = [fault.row for fault in faults if read(fault, comparison).leaning != "bad"]
        if len(vague) == len(faults):
            return vague + comparison.unclear_rows
        return self._for_as_long_again(vague + comparison.unclear_rows)


class Judgement(Question):
    """A question about known faults."""

    def __init__(self, trail: Trail) -> None:
        super().__init__()
        self.trail = trail

    def readings(self, comparison: Comparison) -> list[Reading]:
        return [read(fault, comparison) for fault in self.trail.faults]

    def answer(self, readings: Sequence[Reading]) -> Answer:
        witnesses = {reading.leaning for reading in readings if reading.row in self.trail.witnesses}
        if any(map(self._incriminates, readings)):
            return "bad"
        if "good" in witnesses:
            return "good"
        return "unknown" if "unknown" in witnesses else "skipped"

    @abstractmethod
    def _incriminates(self, reading: Reading) -> bool: ...


class Position(Judgement):
    """Which end is this driver nearer to? One bad row settles that, and good ones do so only together."""

    def unsettled(self, comparison: Comparison) -> list[str]:
        readings = self.readings(comparison)
        return [] if self.answer(readings) == "bad" else _unknown(readings)

    def _incriminates(self, reading: Reading) -> bool:
        return reading.leaning in _AFFECTED


class Confirmation(Judgement):
    """Is the culprit worse than its parent, in a row that led to it?"""

    def unsettled(self, comparison: Comparison) -> list[str]:
        readings = self.readings(comparison)
        is_answered = self.answer(readings) == "bad"
        return self._for_as_long_again(_unknown(readings)) if is_answered else _unknown(readings)

    def _incriminates(self, reading: Reading) -> bool:
        is_worse = reading.shows_fault or reading.leaning in _AFFECTED
        return is_worse and reading.row in self.trail.witnesses


def _unknown(readings: Sequence[Reading]) -> list[str]:
    return [reading.row for reading in readings if reading.leaning == "unknown"]
