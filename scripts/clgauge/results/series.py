"""Which of a device's driver builds can be followed from one to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from clgauge.lists import grouped
from clgauge.results.names import family
from clgauge.results.pairing import seats
from clgauge.results.revisions import revisions
from clgauge.results.setups import Setup


def machine_series(setups: Sequence[Setup]) -> list[list[Setup]]:
    """Each machine against itself; and all together, if none has been through every build."""
    seat = seats([process for setup in setups for process in setup.processes])
    parts = [
        replace(setup, processes=own) for setup in setups for own in grouped(setup.processes, seat).values()
    ]
    found = list(grouped(parts, lambda part: seat(part.processes[0])).values())
    if all(len(series) < len(setups) for series in found):
        found.append(list(setups))
    return [series for series in found if len(series) > 1]


def comparable_stretches(
    series: Sequence[Setup], names: Sequence[str]
) -> Iterator[tuple[list[Setup], list[str]]]:
    """The stretches of builds in which some rows' benchmarks stayed the same, with those rows."""
    known = [revisions(setup.processes) for setup in series]

    def stretches(key: str) -> tuple[int | None, ...]:
        """Numbers each build's stretch. A build that mixes revisions is in none."""
        numbers: list[int | None] = []
        latest, number = None, 0
        for found in (each.get(key) or each.get(key.partition("/")[0]) for each in known):
            number += bool(latest and found and found != latest)
            latest = found or latest
            numbers.append(None if found and len(found) > 1 else number)
        return tuple(numbers)

    by_family = {key: stretches(key) for key in set(map(family, names))}
    for numbers, rows in grouped(names, lambda name: by_family[family(name)]).items():
        for number, stretch in groupby(zip(numbers, series, strict=True), lambda numbered: numbered[0]):
            if len(builds := [setup for _, setup in stretch]) > 1 and number is not None:
                yield builds, rows
