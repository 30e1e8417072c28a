"""The least drift allowances that would have raised no false alarm in the recordings of verdicts.py.

python scripts/targets/allowances.py DIR [DIR_AFTER_A_RESTART ...]

Each line is one choice for a line of the table in clgauge/analysis/allowances.py: the more that is
allowed in proportion to a row's spread, the less is needed as a fixed part.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from verdict_rates import RUN_LENGTHS, Run, Trial, as_run, one_after_the_other

from clgauge.analysis.allowances import Kind
from clgauge.analysis.estimates import Timings, estimate
from clgauge.analysis.pairing import pair
from clgauge.analysis.setups import grouped
from clgauge.analysis.verdicts import DEFAULT_THRESHOLD
from clgauge.names import is_control
from clgauge.results import read_results
from clgauge.stats import Array

SPREADS = np.array([0, 0.5, 0.75, 1, 1.25, 1.5, 2, 3])


def main(
    folders: list[Path],
    suite_rows: Annotated[int, typer.Option(help="Margins are as in a table of this length.")] = 200,
) -> None:
    recordings = [read_results(folder / "unchanged") for folder in folders]
    for title, length in RUN_LENGTHS.items():
        for rebooted, trials in grouped(
            draws(recordings, length), lambda trial: pair(*trial).rebooted
        ).items():
            print(f"\n{title}, {'across boots' if rebooted else 'one boot'}: {len(trials)} comparisons")
            print_choices(trials, SPREADS[:1] if rebooted else SPREADS, suite_rows)


def draws(recordings: Sequence[Run], length: int) -> Iterator[Trial]:
    for recording in recordings:
        yield from one_after_the_other(recording, recording, length)
    runs = [
        [as_run(recording[at:][:length]) for at in range(0, len(recording) - length + 1, length)]
        for recording in recordings
    ]
    for first, second in itertools.combinations(runs, 2):
        yield from itertools.product(first, second)


def needs(trial: Trial, choices: Array, suite_rows: int) -> Iterator[tuple[str, Kind, Array]]:
    """For each row that moved beyond its noise, the fixed part needed at each multiple of its spread."""
    timings = Timings([*trial[0], *trial[1]])
    pairing = pair(*trial)
    found = estimate(timings, pairing, max(suite_rows, len(timings.names)))
    excess = found.shift.mean**2 - found.noise**2  # Either way, as the order of runs is chance.
    for column in np.flatnonzero((excess > 0) & (abs(found.change) > math.log1p(DEFAULT_THRESHOLD))):
        if not is_control(name := timings.names[column]):
            within_boot = np.sqrt(np.maximum(excess[column] - choices**2 * found.shift.variance[column], 0))
            across_boots = abs(found.shift.mean[column]) - found.noise[column]
            yield (
                name,
                Kind(timings.kinds[column]),
                np.expm1(across_boots if pairing.rebooted else within_boot),
            )


def print_choices(trials: Sequence[Trial], choices: Array, suite_rows: int) -> None:
    fixed = np.zeros((len(trials), len(Kind), len(choices)))
    worst: dict[Kind, tuple[float, str]] = {}
    for line, trial in zip(fixed, trials, strict=True):
        for name, kind, needed in needs(trial, choices, suite_rows):
            line[kind] = np.maximum(line[kind], needed)
            worst[kind] = max(worst.get(kind, (0, "")), (needed.max(), name))
    print("  spreads", *(f"{kind.name + ' (99 in 100)':>20}" for kind in Kind))
    for spreads, most, usual in zip(
        choices, fixed.max(axis=0).T, np.quantile(fixed, 0.99, axis=0).T, strict=True
    ):
        print(
            f"  {spreads:7}",
            *(f"{one:.3f} ({other:.3f})".rjust(20) for one, other in zip(most, usual, strict=True)),
        )
    for kind, (_, name) in sorted(worst.items()):
        print(f"  the {kind.name} row that drifts most: {name}")


if __name__ == "__main__":
    typer.run(main)
