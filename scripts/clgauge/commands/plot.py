"""`clgauge plot`: results as PNG or SVG figures."""

import sys
from enum import Enum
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
from clgauge.safe_text import printable


class ImageFormat(str, Enum):
    png = "png"
    svg = "svg"


def plot(
    results: StudyArgument,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Where to write.")] = Path("plots"),
    format: Annotated[
        ImageFormat, typer.Option(case_sensitive=False, help="Of the images.")
    ] = ImageFormat.png,
    threshold: ThresholdOption = DEFAULT_THRESHOLD_PERCENT,
    tolerance: ToleranceOption = None,
    only: FilterOption = None,
    policy: PolicyOption = None,
    across_devices: AcrossDevicesOption = False,
) -> None:
    """Draw one run, old against new, or a history, and print the files' paths.

    \b
    Examples:
      clgauge plot before -o plots
      clgauge plot before after -o plots --format svg
      clgauge plot results -o plots
    """
    from clgauge.present.figures.canvas import render_all
    from clgauge.present.figures.choose import choose_charts
    from clgauge.present.study import read_study

    study = read_study(results, Gate(threshold, tolerance, only, policy), across_devices)
    for note in study.notes:
        print(printable(f"clgauge: {note}"), file=sys.stderr)
    charts = choose_charts(study)
    for chart, image in zip(charts, render_all(charts, format.value), strict=True):
        path = out / f"{chart.name}.{format.value}"
        refuse_to_overwrite(path, study.inputs)
        write_whole(path, image)
        print(path)
