"""The stages of `explain`: the verdict, the breakdown, the kernels, and the reproducer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from clgauge.errors import InputError
from clgauge.model.comparison import Comparison
from clgauge.model.verdicts import RowComparison
from clgauge.output import write_whole
from clgauge.record.duel import Contender, Duels, NotLoaded
from clgauge.record.explain import breakdown
from clgauge.record.explain.breakdown import Breakdown
from clgauge.record.explain.folder import add_kernels
from clgauge.record.explain.kernels import Kernel, capture_kernels
from clgauge.record.explain.reproducer.program import program_text
from clgauge.record.explain.reproducer.recipes import Recipe, recipe_for
from clgauge.record.explain.reproducer.set_up import SetUp
from clgauge.record.explain.sides import Side, bench_on
from clgauge.record.explain.trying import Attempt, try_reproducer
from clgauge.results.names import total_of, variant

_MOST_KERNELS = 8
_OF_OUTPUT = ("broken", "changed", "fixed")
_REPEATED_CALLS = ("clEnqueueNDRangeKernel", "clFinish")


@dataclass(frozen=True)
class Diagnosis:
    row: RowComparison
    comparison: Comparison
    breakdown: Breakdown
    kernels: list[Kernel]
    limits: list[str]  # sentences on what the reproducer cannot show
    attempt: Attempt | None  # None if there is no reproducer

    @property
    def is_reproduced(self) -> bool:
        if not self.attempt or self.attempt.problem:
            return False
        failing = {side for side, ending in self.attempt.endings.items() if ending}
        if self.row.verdict in _OF_OUTPUT:
            return failing == {"old" if self.row.verdict == "fixed" else "new"}
        verdicts = {timing.verdict for timing in self.attempt.timings}
        return self.row.verdict in verdicts & {"slower", "faster"}


class Inquiry:
    def __init__(self, name: str, contenders: Sequence[Contender], duels: Duels) -> None:
        """Each of its three measurements may take the duels' budget."""
        self._duels, self._say = duels, duels.workspace.display.say
        self._comparison = _duel(name, contenders, duels)
        self._row = _row_named(name, self._comparison)
        setups = {"old": self._comparison.old, "new": self._comparison.new}
        self._sides = [
            Side(side, bench_on(contender, duels.workspace), duels.program, setup.device)
            for (side, setup), contender in zip(setups.items(), contenders, strict=True)
        ]
        # Outputs are expected to be those of the driver on which the row works.
        self._reference, self._other = self._sides[:: -1 if self._row.verdict == "fixed" else 1]
        self._limits: list[str] = []

    def write(self, folder: Path) -> Diagnosis:
        parts = self._break_down()
        cause = parts.cause
        recipe = recipe_for(self._row.name, cause.name if cause and cause.kind == "call" else "")
        kernels = self._kernels(recipe, parts) if recipe.needs_kernel else []
        self._note_limits(recipe, parts, kernels)
        attempt = self._reproduce(folder, recipe, kernels) if kernels or not recipe.needs_kernel else None
        return Diagnosis(
            self._row, self._comparison, parts, kernels, list(dict.fromkeys(self._limits)), attempt
        )

    def _break_down(self) -> Breakdown:
        if not self._row.ratio or self._row.verdict == "fixed":
            return Breakdown([])
        if self._duels.program:
            return breakdown.of_program(self._row, self._comparison)
        self._say("timing the row's calls and kernels")
        return breakdown.of_trials(self._row, self._sides, self._duels.budget)

    def _kernels(self, recipe: Recipe, parts: Breakdown) -> list[Kernel]:
        if self._row.still_failing:
            self._limits.append("The row fails on both drivers, so there is no right output to capture.")
            return []
        self._say(f"capturing kernels on the {self._reference.name} driver")
        row, is_timed = recipe.stand_in or self._row.name, self._row.verdict not in _OF_OUTPUT
        names = [part.name for part in parts.of_kind("kernel")][:_MOST_KERNELS] if is_timed else []
        if total_of(row) and variant(row).startswith("kernel:"):
            names = [variant(row).removeprefix("kernel:")]
        # A row's checks may launch what its trials only build, or be where it goes wrong.
        kernels, limits = capture_kernels(row, self._reference, names, only_trials=is_timed and bool(names))
        self._limits += limits
        kernels.sort(key=lambda one: names.index(one.name) if one.name in names else 0)
        self._say("replaying them on both drivers")
        failing = (one for one in kernels if not (is_timed or one.is_binary) and one.failure_on(self._other))
        most = 1 if is_timed and recipe.is_whole else _MOST_KERNELS
        chosen = self._usable(failing, most) or self._usable(kernels, most)
        for kernel in chosen:
            kernel.compile_on(self._other)
            kernel.failure_on(self._other)
        return chosen

    def _usable(self, kernels: Iterable[Kernel], most: int) -> list[Kernel]:
        def is_usable(kernel: Kernel) -> bool:
            reason = "it came as a binary, which only one driver can load"
            if not kernel.is_binary:
                kernel.compile_on(self._reference)
                reason = kernel.failure_on(self._reference)
            if reason:
                self._limits.append(f"The kernel {kernel.label} cannot be replayed: {reason}.")
            return not reason

        return list(islice(filter(is_usable, kernels), most))

    def _note_limits(self, recipe: Recipe, parts: Breakdown, kernels: Sequence[Kernel]) -> None:
        calls = [name for name in parts.main_calls() if name not in _REPEATED_CALLS]
        if recipe.needs_kernel and not kernels:
            made_of = f" Its time is in {', '.join(calls)}." if calls else ""
            self._limits.append(
                f"The row has no kernel to replay, and clgauge has no C for its calls.{made_of}"
            )
        elif not recipe.is_whole:
            others = f", and without {', '.join(calls)}" if calls else ""
            self._limits.append(f"It runs each kernel alone, from one thread on one in-order queue{others}.")
        if self._row.metric not in (None, "median") and self._row.exit_code:
            self._limits.append(f"It measures the median time, whereas in this row {self._row.reason}.")

    def _reproduce(self, folder: Path, recipe: Recipe, kernels: Sequence[Kernel]) -> Attempt:
        def is_strict(kernel: Kernel) -> bool:
            return self._row.verdict == "changed" or bool(kernel.failure_on(self._other))

        set_ups = {kernel.label: SetUp(kernel.workload, is_strict=is_strict(kernel)) for kernel in kernels}
        devices = self._comparison.old.device, self._comparison.new.device
        add_kernels(folder, kernels, set_ups)
        write_whole(folder / "repro.c", program_text(self._row.name, devices, recipe, set_ups).encode())
        self._say("trying the reproducer on both drivers")
        attempt = try_reproducer(folder, self._sides, self._row.verdict, self._duels.budget)
        for side, output in attempt.outputs.items():
            write_whole(folder / f"{side}.txt", output.encode())
        return attempt


def _duel(name: str, contenders: Sequence[Contender], duels: Duels) -> Comparison:
    old, new = contenders
    try:
        return duels.run(old, new, [name], lambda found: [name] if name in found.unclear_rows else [])
    except NotLoaded as error:
        raise InputError(f"cannot compare the drivers: {error}") from error


def _row_named(name: str, comparison: Comparison) -> RowComparison:
    rows = {row.name: row for row in comparison.rows}
    if name not in rows:
        raise InputError(f"there is no row {name}; there are {', '.join(islice(rows, 5))}, and so on")
    return rows[name]
