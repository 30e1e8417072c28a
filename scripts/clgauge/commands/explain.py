"""`clgauge explain`: where one row's time went, and a reproducer that needs no clgauge."""

from pathlib import Path
from typing import Annotated

import typer

from clgauge.model.gate import Gate
from clgauge.options import (
    DEFAULT_TIMEOUT,
    AcrossDevicesOption,
    AllOption,
    BenchFlags,
    CommandOption,
    NewDriver,
    OldDriver,
    ProseFormatOption,
    Settings,
    Timeout,
    seconds,
)
from clgauge.present.formats import ProseFormat

_MEASUREMENTS = 3  # the row, its parts, and the reproducer


def explain(
    old_driver: OldDriver,
    new_driver: NewDriver,
    row: Annotated[str, typer.Argument(help="A row's whole name.", show_default=False)],
    flags: BenchFlags = None,
    out: Annotated[
        Path | None,
        typer.Option("-o", "--out", metavar="DIR", help="A new folder for the vendor. Default: repro-ROW."),
    ] = None,
    command: CommandOption = None,
    budget: Annotated[
        float, typer.Option(parser=seconds, metavar="S", help="The most seconds to spend on unclear times.")
    ] = 120,
    old_env: Settings = None,
    new_env: Settings = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    across_devices: AcrossDevicesOption = False,
    format: ProseFormatOption = ProseFormat.text,
    everything: AllOption = False,
) -> None:
    """Show which calls and kernels made a row slower or wrong, and write a reproducer in C for the vendor.

    \b
    Examples:
      clgauge explain /opt/pocl-7.1 /opt/pocl-6.0 count/boost/wall/n:1048576
      clgauge explain old.icd new.icd kernel/blur/execution/device -o blur -- --kernel=blur.json
      clgauge explain old.icd new.icd app/render/total/wall --command './render scene.json'
    """
    from clgauge.output import write_whole
    from clgauge.present.diagnosis import print_diagnosis, readme
    from clgauge.record.app.command import read_command
    from clgauge.record.drivers import find_driver
    from clgauge.record.duel import Contender, Duels
    from clgauge.record.explain.folder import new_folder
    from clgauge.record.explain.inquiry import Inquiry
    from clgauge.record.explain.sides import offering
    from clgauge.record.workspace import open_workspace
    from clgauge.results.names import family

    old = Contender(old_driver, find_driver(old_driver), old_env or ())
    new = Contender(new_driver, find_driver(new_driver), new_env or ())
    name = family(row).removeprefix("app/") if command and row.startswith("app/") else ""
    program = read_command(command, name, flags)
    with new_folder(out, row) as folder, open_workspace(flags, timeout) as general:
        workspace = offering(row, general, old, program)
        duels = Duels(workspace, Gate(), budget / _MEASUREMENTS, program, across_devices)
        found = Inquiry(row, [old, new], duels).write(folder)
        write_whole(folder / "README.md", readme(found).encode())
    print_diagnosis(found, folder, format, everything=everything)
