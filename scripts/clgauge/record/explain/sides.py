"""The two drivers, each ready to run the row, the reproducer or a captured kernel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from clgauge.errors import InputError
from clgauge.record.app.command import Command
from clgauge.record.bench import Bench, DriverFailure, find_bench
from clgauge.record.child import Refusal
from clgauge.record.duel import Contender
from clgauge.record.store import Store
from clgauge.record.workspace import Workspace
from clgauge.results.names import axes, family, is_control
from clgauge.results.reproduce import filter_for

_ONLY_TRIALS = {"CLGAUGE_LAYER_PAUSED": "1"}  # bench then switches the layer on for each trial
_NUMBERS = count()


@dataclass(frozen=True)
class Side:
    name: str  # old or new
    bench: Bench
    program: Command | None
    device: str  # its name

    def environment(self, *, only_trials: bool = False) -> Mapping[str, str]:
        """What loads the driver. A program has no trials, and is watched throughout."""
        return {**self.bench.settings, **(_ONLY_TRIALS if only_trials and not self.program else {})}

    def device_flag(self) -> str:
        given = (flag for flag in self.bench.flags if flag.startswith("--device="))
        return next(given, f"--device={self.device}")

    def new_path(self) -> Path:
        return self.bench.scratch / f"file-{next(_NUMBERS)}"

    def bench_with(self, *flags: str) -> list[str]:
        return [str(find_bench()), *flags, f"--kernel_cache={self.bench.scratch / 'kernels'}"]

    def running(self, row: str, *flags: str) -> list[str]:
        """The command that runs this row alone. `flags` take the place of the user's of the same names."""
        if self.program:
            return self.program.words
        (listed := self.new_path()).write_text(f"{row}\n", encoding="utf-8")
        own = [filter_for(row), f"--rows={listed}", *flags]
        return self.bench_with(*without(self.bench.flags, own), *own)


def without(flags: Sequence[str], others: Sequence[str]) -> list[str]:
    names = {other.partition("=")[0] for other in others}
    return [flag for flag in flags if flag.partition("=")[0] not in names]


def bench_on(contender: Contender, workspace: Workspace) -> Bench:
    """Raises as `Bench.list_rows` does."""
    unused = Store("", workspace.scratch)
    return replace(workspace, recorders=[]).recorder(unused, contender.driver, {}, contender.settings).bench


def offering(row: str, workspace: Workspace, contender: Contender, program: Command | None) -> Workspace:
    """With the flags under which `bench` has this row, and no other."""
    if program or row.startswith("app/"):
        if not program:
            raise InputError(f"{row} is a row of a program; give that with --command")
        if family(row) != program.family:
            raise InputError(f"the command's rows begin with {program.family}/, and {row} does not")
        return workspace
    if is_control(row):
        raise InputError(f"{row} is a control, which uses no driver")
    size = axes(row).get("n", "")
    failure: Exception | None = None
    for more in ([], ["--full"], [f"--sizes={size}"])[: 3 if size.isdecimal() else 2]:
        own = [filter_for(row), *more]
        candidate = replace(workspace, flags=[*without(workspace.flags, own), *own])
        try:
            bench_on(contender, candidate)
        except (Refusal, DriverFailure) as error:
            failure = failure or error
        else:
            return candidate
    hint = "; give its --kernel after --" if row.startswith("kernel/") and not workspace.flags else ""
    raise InputError(f"cannot run {row} on {contender.title}{hint}: {' '.join(str(failure).split())}")
