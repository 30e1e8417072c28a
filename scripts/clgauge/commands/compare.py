"""`clgauge compare`: old results against new."""

from pathlib import Path
from typing import Annotated

import typer

from clgauge.model.gate import Gate
from clgauge.options import (
    DEFAULT_THRESHOLD_PERCENT,
    AcrossDevicesOption,
    AllOption,
    FilterOption,
    FormatOption,
    PolicyOption,
    ThresholdOption,
    ToleranceOption,
)
from clgauge.present.formats import Format
from clgauge.results.reading import read_results
from clgauge.results.sides import refuse_overlap


def compare(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The baseline: a result file, or a folder.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The results to judge.")],
    format: FormatOption = Format.text,
    threshold: ThresholdOption = DEFAULT_THRESHOLD_PERCENT,
    tolerance: ToleranceOption = None,
    only: FilterOption = None,
    policy: PolicyOption = None,
    across_devices: AcrossDevicesOption = False,
    everything: AllOption = False,
) -> None:
    """Give every row a verdict. Exits 0 if all are shown to be fine, 1 on a regression, and else 3.

    \b
    Examples:
      clgauge compare before after
      clgauge compare before after --threshold 5 --format junit > clgauge.xml
      clgauge compare before after --filter ^launch/ --tolerance 10 --policy gate.toml
    """
    from clgauge.model import comparison
    from clgauge.present.comparison import print_comparison

    before, after = (read_results(path, fields=False) for path in (old, new))
    refuse_overlap(before, after)
    result = comparison.compare(before, after, Gate(threshold, tolerance, only, policy), across_devices)
    print_comparison(result, format, everything=everything)
    raise typer.Exit(result.exit_code)
