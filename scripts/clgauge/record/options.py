"""The arguments that `run` and `ab` share."""

import math
from typing import Annotated

import typer

DEFAULT_TIMEOUT = 60.0
DRIVER_HELP = "An .icd file, a folder of them, a driver's library, or an install prefix."


def seconds(text: str) -> float:
    """As `bench` takes them: 30 or 30s."""
    value = float(str(text).removesuffix("s"))
    if not 0 < value < math.inf:
        raise typer.BadParameter(f"{text} is no positive number of seconds")
    return value


BenchFlags = Annotated[
    list[str] | None, typer.Argument(metavar="[-- BENCH FLAGS]", help="Passed to bench.", show_default=False)
]
Timeout = Annotated[
    float,
    typer.Option(parser=seconds, metavar="S", help="Seconds after which a row counts as hung, and fails."),
]
