"""What to do about an exit 3. Each kind of doubt has its own remedy."""

import math
import os
import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from clgauge.lists import grouped, listed, natural_order
from clgauge.model.comparison import Comparison
from clgauge.model.verdicts import RowComparison
from clgauge.present.headline import percent_over
from clgauge.results.names import family, total_of
from clgauge.results.reproduce import MOST_NAMED_ROWS, ab_command, run_command
from clgauge.results.setups import Setup

_FEWEST_ROUNDS, _MOST_ROUNDS = 10, 30
_WIDEST_USEFUL_BOUND = 1.6  # A wider tolerance would gate next to nothing.


class Advice(NamedTuple):
    sentence: str
    commands: Sequence[str] = ()

    def __str__(self) -> str:
        return " ".join([self.sentence, *(f"`{command}`" for command in self.commands)])


def advice(comparison: Comparison) -> list[Advice]:
    undecided = [row for row in comparison.rows if row.exit_code == 3]
    found = [*_for_objections(comparison), *_for_rows(comparison, undecided)]
    bounds = [row.at_most for row in undecided if row.at_most and row.doubt in ("noise", "drift")]
    if bounds and max(bounds) < _WIDEST_USEFUL_BOUND:
        found.append(
            Advice(f"If what is shown already is enough, pass --tolerance {percent_over(max(bounds))}.")
        )
    return found


def _all_of(machines: Iterable[str]) -> str:
    return ", ".join(sorted(set(machines), key=natural_order))


def _for_objections(comparison: Comparison) -> Iterator[Advice]:
    if "machines left out" in comparison.objections:
        yield Advice(
            f"Record {_all_of(map(str, comparison.pairing.left_out))} with both drivers, "
            "or take their files out of the folders to judge the other machines alone."
        )
    if "no baseline" not in comparison.objections:
        return
    if minor := next((row for row in comparison.rows if row.is_minor and comparison.gate.only), None):
        total = total_of(minor.name)
        yield Advice(f"These parts are too small to be judged alone: let --filter match {total} too.")
    else:
        yield Advice("Record both drivers with the same rows, or name the rows to judge with --filter.")


def _for_rows(comparison: Comparison, undecided: Sequence[RowComparison]) -> Iterator[Advice]:
    for obstacle, rows in grouped(undecided, _obstacle).items():
        step = _remedy(comparison, obstacle, rows)
        if step.commands and len(rows) > MOST_NAMED_ROWS:
            step = step._replace(sentence=f"{step.sentence} If the runs had a --benchmark_filter, add it.")
        yield step


def _obstacle(row: RowComparison) -> str:
    return "noise" if row.doubt in ("too few", "growth") else row.doubt or row.verdict


def _remedy(comparison: Comparison, obstacle: str, rows: Sequence[RowComparison]) -> Advice:
    match obstacle:
        case "incomparable":
            families = listed({family(row.name) for row in rows})
            own = {"app": "command", "kernel": "kernels and arguments"}
            work = listed({own.get(row.name.partition("/")[0], "bench") for row in rows})
            return Advice(f"The benchmarks of {families} changed: record both drivers with the same {work}.")
        case "missing" if all(total_of(row.name) for row in rows):
            return Advice(
                "Look in the program's own messages for why it no longer launches these kernels. "
                "If it is right not to, accept their rows in a policy."
            )
        case "missing":
            return Advice(
                "Record the missing rows with the new driver, and see that BENCHMARK_FILTER is not set. "
                "If they were left out on purpose, name the others with --filter.",
                _runs(comparison, [comparison.new], rows, ""),
            )
        case "no baseline":
            machines = _all_of(name for row in rows for name in row.machines)
            return Advice(
                f"Record these rows with the old driver on {machines}, "
                "or take those machines' files out of the folders to judge the others alone."
            )
        case "baseline":
            return Advice(
                "Find out why the baseline's runs differ, and take the run that does not stand for "
                "the old driver out of its folder."
            )
        case "drift":
            return Advice(
                "More processes of these runs will not settle it, for the doubt is in what lies between "
                "them. Record both drivers on one machine, in one boot if that can be done, or add runs "
                "from a few more boots to either folder.",
                _runs(comparison, [comparison.new], rows, ""),
            )
    return _more_processes(comparison, rows)


def _more_processes(comparison: Comparison, rows: Sequence[RowComparison]) -> Advice:
    rounds = max(_rounds_to_settle(row, comparison.gate.limits(row.name).tolerance) for row in rows)
    if comparison.interleaved:
        old, new = comparison.old.processes[0], comparison.new.processes[0]
        command = ab_command([row.name for row in rows], old, new)
        return Advice(
            "To settle it, give these rows a budget of their own, with the same two drivers.", [command]
        )
    if commands := _runs(comparison, [comparison.old, comparison.new], rows, f" --rounds {rounds}"):
        sentence = (
            "To settle it, add processes of these rows under each driver, or under the one that you have."
        )
        if rounds == _MOST_ROUNDS:
            sentence += " Some are so noisy that a wider tolerance for them, in a policy, may serve better."
        return Advice(sentence, commands)
    return Advice(
        f"To settle it, run the program {rounds} times under each driver, each time with a --benchmark_out "
        "file of its own, and compare the two folders. Repetitions in one process do not count."
    )


def _rounds_to_settle(row: RowComparison, tolerance: float) -> int:
    """Twice what would bring the bound within the tolerance, or show the row to be slower."""
    if not (row.at_most and row.ratio):
        return _FEWEST_ROUNDS
    change = math.log(row.ratio)
    room = max(math.log1p(tolerance) - change, change / 2.5, 1e-3)
    needed = 2 * min(row.processes) * (math.log(row.at_most / row.ratio) / room) ** 2
    return min(max(math.ceil(needed), _FEWEST_ROUNDS), _MOST_ROUNDS)


def _runs(
    comparison: Comparison, sides: Sequence[Setup], rows: Sequence[RowComparison], options: str
) -> list[str]:
    """None for the files of another program, which `clgauge run` cannot start."""
    if not comparison.new.processes[0].text("clgauge.format"):
        return []
    names = [row.name for row in rows]
    return [run_command(names, side.processes[0], f"--out {_folder(side)}{options}") for side in sides]


def _folder(side: Setup) -> str:
    if len(side.processes) == 1 and not side.processes[0].text("clgauge.run"):
        return "FOLDER"  # A lone file may lie among others.
    return shlex.quote(os.path.commonpath([process.path.parent.absolute() for process in side.processes]))
