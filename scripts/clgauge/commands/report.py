"""`clgauge report`: results as one HTML page."""

from pathlib import Path
from typing import Annotated

import typer

from clgauge.model.gate import Gate
from clgauge.options import (
    DEFAULT_THRESHOLD_PERCENT,
    AcrossDevicesOption,
    FilterOption,
    PolicyOption,
    StudyArgument,
    ThresholdOption,
    ToleranceOption,
)
from clgauge.output import refuse_to_overwrite, write_whole


def report(
    results: StudyArgument,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE.html", help="Where to write.")] = Path(
        "report.html"
    ),
    threshold: ThresholdOption = DEFAULT_THRESHOLD_PERCENT,
    tolerance: ToleranceOption = None,
    only: FilterOption = None,
    policy: PolicyOption = None,
    across_devices: AcrossDevicesOption = False,
    anonymous: Annotated[
        bool, typer.Option("--anonymous", help="Leave out host names, device ids and paths.")
    ] = False,
) -> None:
    """Write one page that works offline, on one run, old against new, or a history.

    \b
    Examples:
      clgauge report before after -o report.html
      clgauge report after --anonymous -o device.html
      clgauge report results -o history.html
    """
    from clgauge.present.report.page import render_page
    from clgauge.present.study import read_study

    study = read_study(results, Gate(threshold, tolerance, only, policy), across_devices, anonymous)
    refuse_to_overwrite(out, study.inputs)
    write_whole(out, render_page(study).encode())
    print(out)
