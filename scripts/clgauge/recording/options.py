"""The arguments that `run` and `ab` share."""

from typing import Annotated

import typer

DEFAULT_TIMEOUT = 60.0
DRIVER_HELP = "An .icd file, a folder of them, a driver's library, or an install prefix."

BenchFlags = Annotated[
    list[str] | None, typer.Argument(metavar="[-- BENCH FLAGS]", help="Passed to bench.", show_default=False)
]
Timeout = Annotated[
    float, typer.Option(min=1, metavar="S", help="Seconds after which a row counts as hung, and fails.")
]
