"""`clgauge ab`: let two drivers take turns, and compare them."""

import time
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from clgauge.options import (
    DEFAULT_THRESHOLD_PERCENT,
    DEFAULT_TIMEOUT,
    AcrossDevicesOption,
    AllOption,
    BenchFlags,
    CommandOption,
    FilterOption,
    FormatOption,
    NameOption,
    NewDriver,
    OldDriver,
    PolicyOption,
    Settings,
    ThresholdOption,
    Timeout,
    ToleranceOption,
    seconds,
)
from clgauge.present.formats import Format


def ab(
    old_driver: OldDriver,
    new_driver: NewDriver,
    flags: BenchFlags = None,
    budget: Annotated[
        float,
        typer.Option(
            parser=seconds, metavar="S", help="Seconds to spend. Every row is measured once even so."
        ),
    ] = 600,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Add the files to DIR/old and DIR/new. Default: under results/."),
    ] = None,
    old_env: Settings = None,
    new_env: Settings = None,
    command: CommandOption = None,
    name: NameOption = "",
    timeout: Timeout = DEFAULT_TIMEOUT,
    threshold: ThresholdOption = DEFAULT_THRESHOLD_PERCENT,
    tolerance: ToleranceOption = None,
    only: FilterOption = None,
    policy: PolicyOption = None,
    across_devices: AcrossDevicesOption = False,
    format: FormatOption = Format.text,
    everything: AllOption = False,
) -> None:
    """Let two drivers take turns, spend the budget on the unclear rows, and compare as compare does.

    \b
    Examples:
      clgauge ab /opt/pocl-6.0 /opt/pocl-7.1
      clgauge ab old.icd new.icd --budget 120 -- --benchmark_filter=launch/
      clgauge ab system system --new-env POCL_AFFINITY=1
      clgauge ab /opt/pocl-6.0 /opt/pocl-7.1 --command './render scene.json'
    """
    deadline = time.monotonic() + budget
    from clgauge.model.comparison import compare
    from clgauge.model.gate import Gate
    from clgauge.present.comparison import print_comparison
    from clgauge.record.app.command import read_command
    from clgauge.record.app.pairs import record_pairs
    from clgauge.record.drivers import find_driver
    from clgauge.record.interleaving import Interleaving
    from clgauge.record.store import Store, new_run_id
    from clgauge.record.workspace import open_workspace

    setups = {"old": (find_driver(old_driver), old_env), "new": (find_driver(new_driver), new_env)}
    ab_id = new_run_id()  # Being the same on both sides, it tells `compare` that their rounds pair up.
    gate = Gate(threshold, tolerance, only, policy)
    judge = partial(compare, gate=gate, across_devices=across_devices)
    program = read_command(command, name, flags)
    with open_workspace(flags, timeout) as workspace:
        sides = [
            workspace.recorder(
                Store(f"{ab_id}-{side}", out and out / side), driver, {"clgauge.ab": ab_id}, settings or ()
            )
            for side, (driver, settings) in setups.items()
        ]
        if program:
            comparison = record_pairs(sides, program, deadline, judge)
        else:
            rows = gate.chosen(dict.fromkeys(row for side in sides for row in side.rows))
            comparison = Interleaving(sides, rows, budget, deadline).record(judge)
    print_comparison(comparison, format, everything=everything)
    raise typer.Exit(comparison.exit_code)
