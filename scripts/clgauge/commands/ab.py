"""`clgauge ab`: interleave two drivers, and compare them."""

from pathlib import Path
from typing import Annotated

import typer

from clgauge.options import (
    DEFAULT_THRESHOLD_PERCENT,
    AcrossDevicesOption,
    Format,
    FormatOption,
    ThresholdOption,
)
from clgauge.recording.options import DEFAULT_TIMEOUT, DRIVER_HELP, BenchFlags, Timeout


def ab(
    old_driver: Annotated[Path, typer.Argument(help=DRIVER_HELP, show_default=False)],
    new_driver: Annotated[Path, typer.Argument(help="Likewise.", show_default=False)],
    flags: BenchFlags = None,
    budget: Annotated[
        float, typer.Option(min=1, metavar="S", help="Seconds to spend. Two rounds of all rows always run.")
    ] = 600,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Add the files to DIR/old and DIR/new. Default: under results/."),
    ] = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    threshold: ThresholdOption = DEFAULT_THRESHOLD_PERCENT,
    across_devices: AcrossDevicesOption = False,
    format: FormatOption = Format.text,
) -> None:
    """Interleave two installed drivers, spend the budget on the unclear rows, and compare as compare does.

    \b
    Examples:
      clgauge ab /opt/pocl-6.0 /opt/pocl-7.1
      clgauge ab old.icd new.icd --budget 120 -- --benchmark_filter=launch/
    """
    from clgauge.analysis.comparison import compare
    from clgauge.recording.drivers import find_driver
    from clgauge.recording.interleaving import interleave
    from clgauge.recording.store import Store, new_run_id
    from clgauge.recording.workspace import open_workspace
    from clgauge.render.comparison import print_comparison

    drivers = {"old": find_driver(old_driver), "new": find_driver(new_driver)}
    ab_id = new_run_id()
    with open_workspace(flags, timeout) as workspace:
        old, new = (
            workspace.recorder(Store(f"{ab_id}-{side}", out and out / side), driver, {"clgauge.ab": ab_id})
            for side, driver in drivers.items()
        )
        comparison = interleave(
            [old, new],
            budget,
            lambda: compare(
                old.processes, new.processes, threshold=threshold / 100, across_devices=across_devices
            ),
        )
    print_comparison(comparison, format)
    raise typer.Exit(1 if new.failed_at_exit and not old.failed_at_exit else comparison.exit_code)
