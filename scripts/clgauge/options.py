"""Command-line options that several commands share."""

import math
import re
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from clgauge.model.gate import DEFAULT_THRESHOLD
from clgauge.policy import Policy, read_policy

DEFAULT_THRESHOLD_PERCENT = 100 * DEFAULT_THRESHOLD


class Format(str, Enum):
    text = "text"
    json = "json"
    markdown = "markdown"
    csv = "csv"
    junit = "junit"


class ProseFormat(str, Enum):
    """For a result that is no table."""

    text = "text"
    json = "json"
    markdown = "markdown"

    @property
    def general(self) -> Format:
        return Format(self.value)


def _percentage(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (percent := float(str(text).removesuffix("%"))) < math.inf:
            return percent
    raise typer.BadParameter(f"{text!r} is no percentage, such as 5 or 2.5%")


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise typer.BadParameter(f"{text!r} is no regular expression: {error}") from error


ResultsArgument = Annotated[
    list[Path], typer.Argument(metavar="RESULTS...", help="Result files, or folders of them at any depth.")
]
FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]
ProseFormatOption = Annotated[
    ProseFormat, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]
ThresholdOption = Annotated[
    float,
    typer.Option("--threshold", parser=_percentage, metavar="PERCENT", help="The least change that matters."),
]
ToleranceOption = Annotated[
    float | None,
    typer.Option(
        "--tolerance",
        parser=lambda text: _percentage(text) / 100,
        metavar="PERCENT",
        help="To pass, each row must be shown to be less than this much worse. Default: 25.",
    ),
]
FilterOption = Annotated[
    re.Pattern[str] | None,
    typer.Option("--filter", parser=_pattern, metavar="REGEX", help="Judge only the rows that match."),
]
PolicyOption = Annotated[
    Policy | None,
    typer.Option(
        "--policy",
        parser=lambda text: read_policy(Path(text)),
        metavar="FILE",
        help="A TOML file of thresholds, tolerances and accepted regressions.",
    ),
]
AcrossDevicesOption = Annotated[
    bool, typer.Option("--across-devices", help="Compare two different models of device.")
]
AllOption = Annotated[bool, typer.Option("--all", help="List every row, in text and Markdown too.")]
