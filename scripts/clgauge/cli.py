"""The `clgauge` program: gathers the commands, and turns bad input into exit 2."""

import importlib
import io
import pkgutil
import sys
import traceback
from typing import Annotated

import typer

from clgauge import __version__, commands
from clgauge.errors import InputError
from clgauge.safe_text import printable

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"clgauge {__version__}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def overview(
    context: typer.Context,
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
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())
        raise typer.Exit(2)


for module in pkgutil.iter_modules(commands.__path__):
    app.command()(getattr(importlib.import_module(f"{commands.__name__}.{module.name}"), module.name))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name that the encoding lacks must not cost the verdict.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        exit_code = app(prog_name="clgauge", standalone_mode=False)
    except SystemExit:  # Typer and Rich exit 1 on a closed pipe, which a script takes for a regression.
        sys.exit(141)  # as after SIGPIPE
    except typer.TyperException as error:
        message = f"{error.format_message().rstrip('.')} (see --help)"
    except (InputError, OSError) as error:
        message = str(error)
    except Exception:  # Python would exit 1, which a script takes for a regression.
        traceback.print_exc()
        message = "this is a fault in clgauge, and no verdict"
    else:
        sys.exit(exit_code)
    print(printable(f"clgauge: {message}"), file=sys.stderr)
    sys.exit(2)
