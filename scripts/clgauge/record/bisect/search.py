"""The three stages of a bisection: the ends, the search between them, and the confirmation."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from clgauge.errors import InputError
from clgauge.model.comparison import Comparison
from clgauge.record.bisect.faults import Fault, faults_in, read
from clgauge.record.bisect.journal import Journal, Purpose, Step
from clgauge.record.bisect.questions import Confirmation, Ends, Judgement, Position, Question, Trail
from clgauge.record.bisect.suspects import Answer, Suspects, Unusable
from clgauge.record.duel import Contender, Duels, NotLoaded
from clgauge.units import counted

# Each costs a whole budget, and more of them would hardly fare better.
MOST_UNKNOWN_IN_A_ROW = 3

Tell = Callable[[Step], None]  # gets each step as it ends


@dataclass(frozen=True)
class Bisection:
    faults: list[Fault]
    steps: list[Step]
    candidates: list[str]  # oldest first
    titles: dict[str, str]

    @property
    def confirmations(self) -> list[Step]:
        return [step for step in self.steps if step.purpose == "confirmation"]

    @property
    def first_bad(self) -> str | None:
        answers = {step.answer for step in self.confirmations}
        return self.candidates[0] if answers == {"bad"} else None

    @property
    def last_good(self) -> str | None:
        if self.first_bad:
            return self.confirmations[0].against
        good = [step.driver for step in self.steps if (step.purpose, step.answer) == ("search", "good")]
        return [self.steps[0].against, *good][-1] if self.faults else None

    @property
    def exit_code(self) -> int:
        return 0 if self.first_bad else 3


class Search:
    def __init__(self, suspects: Suspects, duels: Duels, journal: Journal) -> None:
        self._suspects, self._duels, self._journal = suspects, duels, journal

    def run(self, tell: Tell) -> Bisection:
        suspects, journal = self._suspects, self._journal
        tell(journal.find(suspects.bad, "ends") or self._compare_ends())
        candidates, confirmations = [], []
        if journal.faults:
            trail = self._narrow(Trail.of(journal.faults), tell)
            if len(candidates := suspects.candidates()) == 1:
                confirmations = self._confirm(candidates[0], trail, tell)
        steps = [*journal.steps, *confirmations]
        names = {*candidates, *(name for step in steps for name in (step.driver, step.against))}
        return Bisection(journal.faults, steps, candidates, {name: suspects.title(name) for name in names})

    def _compare_ends(self) -> Step:
        good, bad = self._suspects.good, self._suspects.bad
        try:
            comparison, seconds = self._duel(good, bad, None, Ends())
        except Unusable as error:
            raise InputError(f"cannot compare the ends: {error}") from error
        self._journal.faults = faults = faults_in(comparison)
        readings = [read(fault, comparison) for fault in faults]
        answer: Answer = "bad" if faults else "unknown" if comparison.exit_code == 3 else "good"
        step = Step(bad, good, "ends", answer, seconds, "" if faults else _no_fault(comparison), readings)
        self._journal.add(step)
        return step

    def _narrow(self, trail: Trail, tell: Tell) -> Trail:
        unknown = 0
        while unknown < MOST_UNKNOWN_IN_A_ROW and (name := self._suspects.next()):
            if not (step := self._journal.find(name, "search")):
                step = self._step(self._suspects.good, name, "search", Position(trail))
                self._journal.add(step)
            tell(step)
            self._suspects.mark(name, step.answer)
            trail = trail.after(step)
            unknown = {"unknown": unknown + 1, "skipped": unknown}.get(step.answer, 0)
        return trail

    def _confirm(self, culprit: str, trail: Trail, tell: Tell) -> list[Step]:
        """Never from the journal. It measures every fault, to tell which of them this culprit explains."""
        followed = {fault.row: fault for fault in trail.faults}
        faults = [followed.get(fault.row, fault) for fault in self._journal.faults]
        steps = []
        for parent in self._suspects.parents(culprit):
            question = Confirmation(replace(trail, faults=faults))
            steps.append(self._step(parent, culprit, "confirmation", question))
            tell(steps[-1])
        return steps

    def _step(self, old: str, new: str, purpose: Purpose, question: Judgement) -> Step:
        rows = [fault.row for fault in question.trail.faults]
        try:
            comparison, seconds = self._duel(old, new, rows, question)
        except Unusable as error:
            return Step(new, old, purpose, "skipped", 0, str(error))
        readings = question.readings(comparison)
        return Step(new, old, purpose, question.answer(readings), seconds, "", readings)

    def _duel(
        self, old: str, new: str, rows: Sequence[str] | None, question: Question
    ) -> tuple[Comparison, float]:
        """With the seconds that it took, the builds apart."""
        before, after = map(self._contender, (old, new))
        began = time.monotonic()
        try:
            comparison = self._duels.run(before, after, rows, question.unsettled)
        except NotLoaded as error:
            raise Unusable(str(error)) from error
        return comparison, round(time.monotonic() - began, 1)

    def _contender(self, name: str) -> Contender:
        title = self._suspects.title(name)
        try:
            return Contender(title, self._suspects.driver(name))
        except Unusable as error:
            raise Unusable(f"{title}: {error}") from error


def _no_fault(comparison: Comparison) -> str:
    """Why the ends may still differ, or look as if they did."""
    unclear = sum(row.exit_code == 3 for row in comparison.rows)
    failing = sum(row.still_failing for row in comparison.rows)
    remarks = {
        f"{counted(unclear, 'row')} stayed unclear, and a larger --budget may tell": unclear,
        f"{counted(failing, 'row')} failed at both ends": failing,
        "both ends are the same driver": comparison.same_driver,
    }
    return "; ".join(remark for remark, holds in remarks.items() if holds)
