"""`clgauge ab`: interleave two drivers, and compare them."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from clgauge.options import (
    DEFAULT_THRESHOLD_PERCENT,
    AcrossDevicesOption,
    AllOption,
    Format,
    FormatOption,
    ThresholdOption,
)
from clgauge.record.options import DEFAULT_TIMEOUT, DRIVER_HELP, BenchFlags, Timeout, seconds


def ab(
    old_driver: Annotated[Path, typer.Argument(help=DRIVER_HELP, show_default=False)],
    new_driver: Annotated[Path, typer.Argument(help="Likewise.", show_default=False)],
    flags: BenchFlags = None,
    budget: Annotated[
        float,
        typer.Option(
            parser=seconds, metavar="S", help="Seconds to spend. Two rounds of all rows always run."
        ),
    ] = 600,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Add the files to DIR/old and DIR/new. Default: under results/."),
    ] = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    threshold: ThresholdOption = DEFAULT_THRESHOLD_PERCENT,
    across_devices: AcrossDevicesOption = False,
    format: FormatOption = Format.text,
    everything: AllOption = False,
) -> None:
    """Interleave two installed drivers, spend the budget on the unclear rows, and compare as compare does.

    \b
    Examples:
      clgauge ab /opt/pocl-6.0 /opt/pocl-7.1
      clgauge ab old.icd new.icd --budget 120 -- --benchmark_filter=launch/
    """
    from clgauge.model.comparison import compare
    from clgauge.present.comparison import print_comparison
    from clgauge.record.drivers import find_driver
    from clgauge.record.interleaving import both_sides, interleave
    from clgauge.record.workspace import open_workspace

    drivers = [find_driver(old_driver), find_driver(new_driver)]
    judge = partial(compare, threshold=threshold / 100, across_devices=across_devices)
    with open_workspace(flags, timeout) as workspace:
        old, new = both_sides(workspace, drivers, out)
        *_, comparison = interleave([old, new], budget, judge)
    print_comparison(comparison, format, everything=everything)
    raise typer.Exit(comparison.exit_code)
