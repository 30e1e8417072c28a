"""Command-line options that several commands share."""

import math
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from clgauge.model.gate import DEFAULT_THRESHOLD
from clgauge.policy import Policy, read_policy
from clgauge.present.formats import Format, ProseFormat

DEFAULT_THRESHOLD_PERCENT = 100 * DEFAULT_THRESHOLD  # as a user would type it, for it is parsed too
DEFAULT_TIMEOUT = 60.0
DRIVER_HELP = "An .icd file, a folder of them, a driver's library, an install prefix, or the word system."


def _percentage(text: str) -> float:
    """As a fraction."""
    with suppress(ValueError):
        if 0 <= (percent := float(str(text).removesuffix("%"))) < math.inf:
            return percent / 100
    raise typer.BadParameter(f"{text!r} is no percentage, such as 5 or 2.5%")


def seconds(text: str) -> float:
    """As `bench` takes them: 30 or 30s."""
    value = float(str(text).removesuffix("s"))
    if not 0 < value < math.inf:
        raise typer.BadParameter(f"{text} is no positive number of seconds")
    return value


def _setting(text: str) -> str:
    """The message leaves the text out, since it may be a secret."""
    if not re.match(r"[A-Za-z_][A-Za-z0-9_]*=", text):
        raise typer.BadParameter("a setting is a variable's name, an equals sign and a value")
    return text


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise typer.BadParameter(f"{text!r} is no regular expression: {error}") from error


# For the commands that read results, or judge them.
ResultsArgument = Annotated[
    list[Path], typer.Argument(metavar="RESULTS...", help="Result files, or folders of them at any depth.")
]
StudyArgument = Annotated[
    list[Path], typer.Argument(metavar="RESULTS...", help="Files or folders. Two are old and new.")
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
        parser=_percentage,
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

# For those that record.
OldDriver = Annotated[str, typer.Argument(help=DRIVER_HELP, show_default=False)]
NewDriver = Annotated[str, typer.Argument(help="Likewise.", show_default=False)]
DriverOption = Annotated[str, typer.Option(metavar="PATH", help=DRIVER_HELP)]
BenchFlags = Annotated[
    list[str] | None, typer.Argument(metavar="[-- BENCH FLAGS]", help="Passed to bench.", show_default=False)
]
Settings = Annotated[
    list[str] | None,
    typer.Option(parser=_setting, metavar="K=V", help="A variable for this side alone. May be repeated."),
]
Timeout = Annotated[
    float,
    typer.Option(
        parser=seconds, metavar="S", help="Seconds after which a row or a command counts as hung, and fails."
    ),
]
CommandOption = Annotated[
    str | None,
    typer.Option(
        metavar="TEXT", help="Time this shell command in place of bench: in all, by kernel and by call."
    ),
]
NameOption = Annotated[
    str,
    typer.Option(
        "--name", metavar="NAME", help="For the command's rows, app/NAME/... Default: its program's."
    ),
]
