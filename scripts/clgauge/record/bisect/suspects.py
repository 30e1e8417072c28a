"""What a bisection searches through, and the simplest case of it: drivers that are installed."""

from collections.abc import Sequence
from typing import Literal, Protocol

from clgauge.errors import InputError
from clgauge.record.drivers import Driver, find_driver

Answer = Literal["good", "bad", "unknown", "skipped"]


class Unusable(Exception):
    """It does not build or load, so nothing can be said about it."""


class Suspects(Protocol):
    good: str
    bad: str

    def identity(self) -> list[str]:
        """Whatever an interrupted search and its continuation must have in common."""

    def title(self, name: str) -> str: ...

    def driver(self, name: str) -> Driver | None:
        """Raises `Unusable`."""

    def next(self) -> str | None:
        """The one to try, or None if no answer would narrow the search."""

    def mark(self, name: str, answer: Answer) -> None: ...

    def candidates(self) -> list[str]:
        """Those that may still be the first bad one, oldest first."""

    def parents(self, name: str) -> list[str]: ...


class InstalledDrivers:
    """In the order in which the user named them."""

    def __init__(self, names: Sequence[str]) -> None:
        if len(names) < 2:
            raise InputError("name at least two drivers, oldest first, or give --repo")
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise InputError(f"the driver {twice} is named twice")
        self._names = list(names)
        self._drivers = {name: find_driver(name) for name in names}
        self._passed_over: set[str] = set()
        self._last_good, self._first_bad = 0, len(names) - 1
        self.good, self.bad = names[0], names[-1]

    def identity(self) -> list[str]:
        return [f"{name} {driver}" for name, driver in self._drivers.items()]

    def title(self, name: str) -> str:
        return name

    def driver(self, name: str) -> Driver | None:
        return self._drivers[name]

    def next(self) -> str | None:
        middle = (self._last_good + self._first_bad) / 2
        untried = [name for name in self.candidates()[:-1] if name not in self._passed_over]
        return min(untried, key=lambda name: abs(self._names.index(name) - middle), default=None)

    def mark(self, name: str, answer: Answer) -> None:
        if answer == "good":
            self._last_good = self._names.index(name)
        elif answer == "bad":
            self._first_bad = self._names.index(name)
        else:
            self._passed_over.add(name)

    def candidates(self) -> list[str]:
        return self._names[self._last_good + 1 : self._first_bad + 1]

    def parents(self, name: str) -> list[str]:
        return [self._names[self._names.index(name) - 1]]
