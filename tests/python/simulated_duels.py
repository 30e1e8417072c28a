"""Duels between imaginary drivers, judged by the real model, so that a search takes milliseconds."""

from collections import Counter
from pathlib import Path

import numpy as np

from clgauge.model.comparison import compare
from clgauge.record.bisect.journal import Journal
from clgauge.record.bisect.search import Search
from clgauge.record.bisect.suspects import InstalledDrivers
from clgauge.record.duel import NotLoaded
from clgauge.results.process import Process, Row
from synthetic import GPU

A, B = "launch/a/wall", "launch/b/wall"


class SimulatedDuels:
    """A driver is a dict of each row's time, its failure's message, or a function that draws either.

    The driver None does not load.
    """

    def __init__(self, driver_titled, noise=0.003, seed=0, most_rounds=12):
        self._driver_titled, self._noise, self._most_rounds = driver_titled, noise, most_rounds
        self._rng = np.random.default_rng(seed)
        self.rounds = []  # for each duel, how many rounds each row had

    def run(self, old, new, rows, unsettled):
        drivers = [self._driver_titled(side.title) for side in (old, new)]
        if None in drivers:
            raise NotLoaded("it crashed")
        rows, sides = [row for row in rows or drivers[0] if row in (A, B)] or [A], ([], [])
        self.rounds.append(Counter())
        for number in range(self._most_rounds):
            self.rounds[-1].update(rows)
            for side, driver in zip(sides, drivers, strict=True):
                side += [self._process(driver, rows, number) for _ in range(4 if number else 2)]
            comparison = compare(*sides)
            if not (rows := [row if row in (A, B) else A for row in unsettled(comparison)]):
                break
        return comparison

    def _process(self, driver, rows, number):
        context = GPU | {"clgauge.ab": "one", "clgauge.round": number} | driver.get("context", {})
        return Process(Path(), context, {name: self._row(name, driver[name]) for name in rows})

    def _row(self, name, behaviour):
        behaviour = behaviour(self._rng) if callable(behaviour) else behaviour
        if isinstance(behaviour, str):
            return Row(name, "failed", message=behaviour)
        time, cpu = behaviour if isinstance(behaviour, tuple) else (behaviour, behaviour)
        noise = 1e4 * self._rng.lognormal(0, self._noise)
        return Row(name, "ok", time * noise, cpu_ns=cpu * noise)


def search(folder, drivers, **options):
    """Over installed drivers, which are named by their positions. Gives the result and the duels."""
    for at in range(len(drivers)):
        (folder / str(at)).touch()
    duels = SimulatedDuels(lambda title: drivers[int(Path(title).name)], **options)
    suspects = InstalledDrivers([str(folder / str(at)) for at in range(len(drivers))])
    journal = Journal(folder / "journal.json")
    found = Search(suspects, duels, journal).run(tell=lambda step: None)
    (folder / "journal.json").unlink()
    return found, duels


def position(name):
    return name and int(Path(name).name)
