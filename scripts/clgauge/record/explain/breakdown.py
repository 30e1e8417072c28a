"""A row's time by kernel and by call, on both drivers."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from clgauge.model.comparison import Comparison
from clgauge.model.verdicts import RowComparison, Verdict
from clgauge.record.explain.alternation import alternate
from clgauge.record.explain.sides import Side
from clgauge.record.layer import Tally, watch
from clgauge.results.names import PROGRAM_TOTAL, clock, total_of, variant
from clgauge.results.process import Process, Row
from clgauge.results.reading import read_process

_TRIAL = "app/trial"  # One trial is judged as a whole program would be.
_MAIN_SHARE = 0.05  # of the time in all calls
_IN_CHECKS_ONLY = 0.1  # calls a trial
_KERNELS_SHARE = 0.5  # of the extra time, from which kernels and not calls are its cause


class Use(NamedTuple):
    times: float  # how often it was launched or called
    ns: float  # all of them together


@dataclass(frozen=True)
class Part:
    kind: str  # kernel or call
    name: str
    old: Use
    new: Use
    verdict: Verdict
    interval: tuple[float, float] | None

    @property
    def extra_ns(self) -> float:
        return self.new.ns - self.old.ns


@dataclass(frozen=True)
class Breakdown:
    parts: list[Part]  # first those that moved furthest in the row's direction
    cause: Part | None = None

    def of_kind(self, kind: str) -> list[Part]:
        return [part for part in self.parts if part.kind == kind]

    def main_calls(self) -> list[str]:
        calls = self.of_kind("call")
        least_ns = _MAIN_SHARE * sum(part.old.ns + part.new.ns for part in calls)
        return [part.name for part in calls if part.old.ns + part.new.ns > least_ns]


def of_program(row: RowComparison, comparison: Comparison) -> Breakdown:
    """The program's `ab` has timed its parts already."""
    old, new = (
        [read_process(one.path) for one in side.processes] for side in (comparison.old, comparison.new)
    )
    return _breakdown(row, comparison.rows, old, new)


def of_trials(row: RowComparison, sides: Sequence[Side], seconds: float) -> Breakdown:
    """For one trial of a row of `bench`, without its set-up and checks."""

    def breakdown(found: Comparison) -> Breakdown:
        return _breakdown(row, found.rows, found.old.processes, found.new.processes)

    def is_settled(found: Comparison) -> bool:
        cause = breakdown(found).cause
        return not cause or cause.verdict == row.verdict

    return breakdown(alternate(sides, partial(_watched_trials, row.name), is_settled, seconds))


def _watched_trials(row: str, side: Side) -> list[Row]:
    result, bench = side.new_path(), side.bench
    command = side.running(row, f"--benchmark_out={result}", "--benchmark_out_format=json")
    run = watch(command, None, bench.scratch, side.environment(only_trials=True), bench.timeout)
    if run.ending or not run.seen.windows.count:
        return [Row(f"{_TRIAL}/{PROGRAM_TOTAL}", "failed", message=run.ending)]
    entry = read_process(result).rows[row]
    submissions = run.seen.windows.count * (entry.number("batch") or 1)
    # A slow device does a portion of the work, and the row's time is scaled up from that.
    portion = entry.number("portion") or 1

    calls = {name: one for name, one in run.seen.calls.items() if one.count > _IN_CHECKS_ONLY * submissions}

    def part(name: str, tally: Tally) -> Row:
        time_ns = max(tally.ns, 1) / submissions / portion
        return Row(f"{_TRIAL}/{name}", "ok", time_ns, fields={"calls": tally.count / submissions})

    return [
        part(PROGRAM_TOTAL, run.seen.windows),
        *(part(f"kernel:{name}/device", tally) for name, tally in run.seen.kernels.items()),
        *(part(f"call:{name}/wall", tally) for name, tally in calls.items()),
    ]


def _breakdown(
    row: RowComparison, rows: Sequence[RowComparison], old: Sequence[Process], new: Sequence[Process]
) -> Breakdown:
    total = next(each for each in rows if each.name.endswith(f"/{PROGRAM_TOTAL}"))
    if not (total.old_ns and total.new_ns):
        return Breakdown([])
    parts = {each.name: _part(each, old, new) for each in rows if total_of(each.name)}
    direction = -1 if row.verdict == "faster" else 1
    found = Breakdown(sorted(parts.values(), key=lambda part: -direction * part.extra_ns))
    if row.verdict not in ("slower", "faster"):
        return found
    if row.name in parts:
        return Breakdown(found.parts, parts[row.name])
    # The calls that wait for a slower kernel are slower too, so kernels come first.
    kernels = found.of_kind("kernel")
    # The layer gives means, in which a busy host's stalls count. The row's own times are medians.
    extra = min(abs((each.new_ns or 0) - (each.old_ns or 0)) for each in (row, total))
    kernels_extra = direction * sum(part.extra_ns for part in kernels)
    is_in_kernels = clock(row.name) == "device" or kernels_extra > _KERNELS_SHARE * extra
    suspects = (is_in_kernels and kernels) or found.of_kind("call")
    return Breakdown(found.parts, next((part for part in suspects if direction * part.extra_ns > 0), None))


def _part(row: RowComparison, old: Sequence[Process], new: Sequence[Process]) -> Part:
    def use(processes: Sequence[Process], time_ns: float | None) -> Use:
        counts = [one.rows[row.name].number("calls") or 0 for one in processes if row.name in one.rows]
        return Use(statistics.median(counts or [0]), time_ns or 0)

    kind, _, name = variant(row.name).partition(":")
    return Part(kind, name, use(old, row.old_ns), use(new, row.new_ns), row.verdict, row.interval)
