"""The `clgauge` program: gathers the commands, and turns bad input into exit 2."""

import importlib
import io
import pkgutil
import sys
from typing import Annotated

import typer

from clgauge import __version__, commands
from clgauge.errors import InputError
from clgauge.safe_text import printable

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"clgauge {__version__}")
        raise typer.Exit


@app.callback()
def overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Record OpenCL benchmark runs, and tell whether a driver made them slower or wrong.

    \b
    Examples:
      clgauge run --out before      # then upgrade the driver
      clgauge run --out after
      clgauge compare before after
      clgauge report before after -o report.html
    """


for module in pkgutil.iter_modules(commands.__path__):
    app.command()(getattr(importlib.import_module(f"{commands.__name__}.{module.name}"), module.name))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name that the encoding lacks must not cost the verdict.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (InputError, OSError) as error:
        print(printable(f"clgauge: {error}"), file=sys.stderr)
        sys.exit(2)
