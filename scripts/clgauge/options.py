"""Command-line options that several commands share."""

import math
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_THRESHOLD_PERCENT = 2.0


class Format(str, Enum):
    text = "text"
    json = "json"
    markdown = "markdown"
    csv = "csv"
    junit = "junit"


def _percentage(text: str) -> float:
    percent = float(str(text).removesuffix("%"))
    if not math.isfinite(percent) or percent < 0:
        raise ValueError(text)
    return percent


ResultsArgument = Annotated[
    list[Path], typer.Argument(metavar="RESULTS...", help="Result files, or folders of them at any depth.")
]
FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]
ThresholdOption = Annotated[
    float,
    typer.Option("--threshold", parser=_percentage, metavar="PERCENT", help="The least change that matters."),
]
AcrossDevicesOption = Annotated[
    bool, typer.Option("--across-devices", help="Compare two different models of device.")
]
AllOption = Annotated[bool, typer.Option("--all", help="List every row, in text and Markdown too.")]
