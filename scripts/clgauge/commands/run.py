"""`clgauge run`: record one driver."""

import time
from pathlib import Path
from typing import Annotated

import typer

from clgauge.options import (
    DEFAULT_TIMEOUT,
    BenchFlags,
    CommandOption,
    DriverOption,
    NameOption,
    Timeout,
)
from clgauge.record.drivers import SYSTEM, find_driver


def run(
    flags: BenchFlags = None,
    rounds: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Exactly N processes. Default: 3 to 5, and more for noisy rows."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Add the files here. Default: a new folder under results/."),
    ] = None,
    label: Annotated[str, typer.Option(metavar="TEXT", help="A note to store with the results.")] = "",
    command: CommandOption = None,
    name: NameOption = "",
    timeout: Timeout = DEFAULT_TIMEOUT,
    driver: DriverOption = SYSTEM,
) -> None:
    """Record several fresh processes of bench, and print their folder. Exits 1 if a row fails.

    \b
    Examples:
      clgauge run --out before
      clgauge run --driver /opt/pocl-7.1 -- --benchmark_filter=count
      clgauge run --command './render scene.json' --out before
    """
    began = time.monotonic()
    from clgauge.record.app.command import read_command
    from clgauge.record.app.runs import record_runs
    from clgauge.record.rounds import record_default_rounds, record_full_rounds
    from clgauge.record.runner import Runner
    from clgauge.record.store import Store, new_run_id
    from clgauge.record.workspace import open_workspace

    chosen = find_driver(driver)
    program = read_command(command, name, flags)
    with open_workspace(flags, timeout) as workspace:
        recorder = workspace.recorder(Store(new_run_id(), out), chosen, {"clgauge.label": label})
        if program:
            record_runs(recorder, program, rounds, began)
        elif rounds:
            record_full_rounds(Runner(recorder), rounds)
        else:
            record_default_rounds(Runner(recorder), began)
    print(recorder.store.folder)
    raise typer.Exit(1 if recorder.failed_rows else 0)
