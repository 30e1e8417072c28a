"""The arguments that the commands which record share."""

import math
import re
from typing import Annotated

import typer

DEFAULT_TIMEOUT = 60.0
DRIVER_HELP = "An .icd file, a folder of them, a driver's library, an install prefix, or the word system."


def seconds(text: str) -> float:
    """As `bench` takes them: 30 or 30s."""
    value = float(str(text).removesuffix("s"))
    if not 0 < value < math.inf:
        raise typer.BadParameter(f"{text} is no positive number of seconds")
    return value


def setting(text: str) -> str:
    """The message leaves the text out, since it may be a secret."""
    if not re.match(r"[A-Za-z_][A-Za-z0-9_]*=", text):
        raise typer.BadParameter("a setting is a variable's name, an equals sign and a value")
    return text


BenchFlags = Annotated[
    list[str] | None, typer.Argument(metavar="[-- BENCH FLAGS]", help="Passed to bench.", show_default=False)
]
Settings = Annotated[
    list[str] | None,
    typer.Option(parser=setting, metavar="K=V", help="A variable for this side alone. May be repeated."),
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
