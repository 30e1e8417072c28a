"""`clgauge capture`: save a real program's kernels, with their inputs and outputs."""

import re
import shlex
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from clgauge.options import DriverOption
from clgauge.record.drivers import SYSTEM, find_driver
from clgauge.safe_text import printable

_FACTORS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}


def _size(text: str) -> int:
    found = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) *([kmg]i?|)b?", text.strip().lower())
    if not found or not 1 <= (size := float(found[1]) * _FACTORS[found[2]]) <= 2**50:
        raise typer.BadParameter(f"{text} is no size, such as 500M or 4Gi")
    return int(size)


def capture(
    command: Annotated[
        list[str], typer.Argument(metavar="-- COMMAND...", help="The program and its arguments.")
    ],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="A new or empty folder.")],
    limit: Annotated[
        int | None,
        typer.Option(parser=_size, metavar="SIZE", help="The most code and data to store. Default: 2Gi."),
    ] = None,
    driver: DriverOption = SYSTEM,
) -> None:
    """Run a program, and save each distinct kernel that it launches, for bench --kernel=DIR.

    Exits 1 if the program failed, and 3 if the size limit was reached or nothing can be replayed.

    \b
    Examples:
      clgauge capture -o blur -- python blur.py photo.png
      clgauge ab /opt/old /opt/new -- --kernel=blur
    """
    from clgauge.present.capture import PRIVACY, readme, summary
    from clgauge.record import capture as capturing
    from clgauge.record.captured import write_private

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    limit_bytes = limit or capturing.DEFAULT_LIMIT_BYTES
    made = capturing.capture(command, out, driver=find_driver(driver), limit_bytes=limit_bytes)
    write_private(out / "README.txt", readme(made))
    closing = [f"The capture is in {out}. {PRIVACY}"]
    if made.kernels:
        closing.append(f"To replay it: bench {shlex.quote(f'--kernel={out}')}")
    for line in (*summary(made, everything=False), *closing):
        print(printable(line), file=sys.stderr)  # Standard output is the program's.
    if made.status is None:
        raise typer.Exit(128 + signal.SIGINT)
    raise typer.Exit(1 if made.status else 3 if made.reached_limit or not made.kernels else 0)
