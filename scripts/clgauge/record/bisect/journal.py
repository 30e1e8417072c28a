"""The steps of a search, kept on disk until it ends, so that the same command goes on after a stop."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from clgauge.errors import InputError
from clgauge.output import write_whole
from clgauge.record.bisect.faults import Fault, Reading
from clgauge.record.bisect.suspects import Answer
from clgauge.record.display import Display
from clgauge.units import counted

Purpose = Literal["ends", "search", "confirmation"]


@dataclass(frozen=True)
class Step:
    driver: str
    against: str
    purpose: Purpose
    answer: Answer
    seconds: float
    reason: str = ""
    rows: list[Reading] = field(default_factory=list)


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.faults: list[Fault] = []
        self.steps: list[Step] = []
        if path.exists():
            self._read()

    def find(self, driver: str, purpose: Purpose) -> Step | None:
        return next((step for step in self.steps if (step.driver, step.purpose) == (driver, purpose)), None)

    def add(self, step: Step) -> None:
        self.steps.append(step)
        content = {"faults": self.faults, "steps": self.steps}
        write_whole(self._path, json.dumps(content, default=asdict, indent=1).encode())

    def _read(self) -> None:
        try:
            content = json.loads(self._path.read_bytes())
            self.faults = [Fault(**fault) for fault in content["faults"]]
            for step in content["steps"]:
                self.steps.append(Step(**step | {"rows": [Reading(**row) for row in step["rows"]]}))
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{self._path} is damaged; delete it to start the search afresh") from error


@contextmanager
def open_journal(path: Path, display: Display) -> Iterator[Journal]:
    journal = Journal(path)
    if journal.steps:
        display.say(f"going on after {counted(len(journal.steps), 'step')}; to start afresh, delete {path}")
    try:
        yield journal
    except KeyboardInterrupt:
        if journal.steps:
            display.say("the same command goes on from here")
        raise
    path.unlink(missing_ok=True)
