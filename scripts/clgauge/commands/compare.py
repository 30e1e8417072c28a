"""`clgauge compare`: old results against new."""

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
from clgauge.results.reading import read_results


def compare(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The baseline: a result file, or a folder.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The results to judge.")],
    format: FormatOption = Format.text,
    threshold: ThresholdOption = DEFAULT_THRESHOLD_PERCENT,
    across_devices: AcrossDevicesOption = False,
    everything: AllOption = False,
) -> None:
    """Give every row a verdict. Exits 1 on a regression, and 3 if it cannot tell.

    \b
    Examples:
      clgauge compare before after
      clgauge compare before after --threshold 5 --format junit > clgauge.xml
    """
    from clgauge.model import comparison
    from clgauge.present.comparison import print_comparison

    before, after = (read_results(path, fields=False) for path in (old, new))
    result = comparison.compare(before, after, threshold=threshold / 100, across_devices=across_devices)
    print_comparison(result, format, everything=everything)
    raise typer.Exit(result.exit_code)
