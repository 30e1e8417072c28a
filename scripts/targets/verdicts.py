"""Records what verdict_rates.py needs to say how often verdicts are false, and what slow-down they see.

    python scripts/targets/verdicts.py unchanged DIR --seconds 270
    python scripts/targets/verdicts.py slowed DIR --seconds 60
    python scripts/targets/verdicts.py ab DIR --trials 4 --budget 20

Each measures a subset of the rows, unless flags for bench follow `--`.
Slow-downs come from the fault driver beside `bench`, through which the unslowed side then passes too.
"""

import os
import shutil
import time
from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer
from verdict_rates import scaled

from clgauge.model.comparison import Comparison, compare
from clgauge.record.bench import Bench, find_bench
from clgauge.record.drivers import Driver, find_driver
from clgauge.record.interleaving import both_sides, interleave
from clgauge.record.options import DEFAULT_TIMEOUT, BenchFlags
from clgauge.record.rounds import shuffled
from clgauge.record.store import Store, new_run_id
from clgauge.record.workspace import Workspace, open_workspace
from clgauge.results.reading import Process


class Device(str, Enum):
    gpu = "gpu"
    cpu = "cpu"


Percent = Annotated[str, typer.Option(help="The slow-down, as the fault driver's CLFAULT_PERCENT.")]

app = typer.Typer(add_completion=False, no_args_is_help=True, help=__doc__)


def subset(device: Device) -> list[str]:
    """Launch-bound rows, a library's, large kernels and a control: each kind, at little cost a process."""
    small, elements, terms = (2**20, 2**26, 2**32) if device == Device.gpu else (2**20, 2**22, 2**24)
    rows = [
        "launch/(roundtrip|start_to_end|batch)/.*",
        f"count/(boost|tuned|host)/wall/n:{small}",
        f"vector_add/tuned/device/n:{elements}",
        f"pi/tuned/(wall|device)/n:{terms}",
    ]
    return [
        f"--device={device.value}",
        f"--sizes={small},{elements},{terms}",
        f"--benchmark_filter=^({'|'.join(rows)})$",
    ]


def real_driver(workspace: Workspace) -> Driver:
    """The one that `bench` picks."""
    bench = Bench(workspace.flags, {}, workspace.timeout, workspace.scratch)
    start = bench.measure(bench.list_rows()[:1], lambda _: None).start
    assert start
    return find_driver(Path(start["driver_library"]))


def wrapped_drivers(workspace: Workspace, percent: str) -> dict[str, Driver]:
    """Two copies of the fault driver around the real one. The second is slower."""
    real = real_driver(workspace).path
    os.environ.update(CLFAULT_REAL=str(real), CLFAULT="delay", CLFAULT_PERCENT_slowed=percent)
    wrapper = find_bench().with_name("libfault_driver.so")
    copies = [shutil.copy(wrapper, workspace.scratch / name) for name in ("wrapped.so", "slowed.so")]
    return {copy.stem: find_driver(copy) for copy in map(Path, copies)}


def take_turns(
    workspace: Workspace, drivers: Mapping[str, Driver | None], folder: Path, deadline: float
) -> None:
    recorders = [
        workspace.recorder(Store(new_run_id(), folder / name), driver, {}) for name, driver in drivers.items()
    ]
    while (left := deadline - time.monotonic()) > 0:
        for recorder in recorders:
            recorder.record_round(shuffled(recorder.rows), f"{left:.0f} s left")


@app.command()
def unchanged(
    folder: Path, flags: BenchFlags = None, device: Device = Device.gpu, seconds: float = 270
) -> None:
    """One long sequence of processes on the real driver, into FOLDER/unchanged."""
    with open_workspace(flags or subset(device), DEFAULT_TIMEOUT) as workspace:
        take_turns(workspace, {"unchanged": None}, folder, time.monotonic() + seconds)


@app.command()
def slowed(
    folder: Path,
    flags: BenchFlags = None,
    device: Device = Device.gpu,
    seconds: float = 60,
    percent: Percent = "3,empty=5",
) -> None:
    """Unslowed and slowed processes in turn, into FOLDER/wrapped and FOLDER/slowed."""
    deadline = time.monotonic() + seconds
    with open_workspace(flags or subset(device), DEFAULT_TIMEOUT) as workspace:
        take_turns(workspace, wrapped_drivers(workspace, percent), folder, deadline)


@app.command()
def ab(
    folder: Path,
    flags: BenchFlags = None,
    device: Device = Device.gpu,
    trials: int = 10,
    budget: float = 120,
    percent: Percent = "0",
    scale: Annotated[
        bool, typer.Option(help="Multiply the new side's times, and use no fault driver.")
    ] = False,
    until: Annotated[str, typer.Option(metavar="ROW", help="End a trial once this row is slower.")] = "",
) -> None:
    """Repeats `clgauge ab`, into FOLDER/ab-PERCENT/TRIAL. With 0%, the real driver is on both sides.

    On a CPU device the fault driver's delay lets the workers fall asleep, which slows launches further.
    --scale gives the exact percentage.
    """
    factor = 1 + float(percent) / 100 if scale else 1
    folder /= f"ab-scaled-{percent}" if scale else f"ab-{percent}"

    def judge(old: list[Process], new: list[Process]) -> Comparison:
        return compare(old, [scaled(process, factor, factor) for process in new])

    with open_workspace(flags or subset(device), DEFAULT_TIMEOUT) as workspace:
        if scale or percent == "0":
            drivers = [real_driver(workspace)] * 2
        else:
            drivers = list(wrapped_drivers(workspace, percent).values())
        for _ in range(trials):
            sides = both_sides(workspace, drivers, folder / new_run_id())
            for comparison in interleave(sides, budget, judge):
                if any(row.name == until and row.verdict == "slower" for row in comparison.rows):
                    break


if __name__ == "__main__":
    app()
