"""Command-line options that several commands share."""

import math
from contextlib import suppress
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
    with suppress(ValueError):
        if 0 <= (percent := float(str(text).removesuffix("%"))) < math.inf:
            return percent
    raise typer.BadParameter(f"{text!r} is no percentage, such as 5 or 2.5%")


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
