"""`clgauge bisect`: find the first bad one of several drivers, or of a driver's commits."""

from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer

from clgauge.errors import InputError
from clgauge.model.gate import Gate
from clgauge.options import (
    DEFAULT_THRESHOLD_PERCENT,
    DEFAULT_TIMEOUT,
    DRIVER_HELP,
    AcrossDevicesOption,
    AllOption,
    CommandOption,
    FilterOption,
    NameOption,
    PolicyOption,
    ProseFormatOption,
    ThresholdOption,
    Timeout,
    seconds,
)
from clgauge.present.formats import ProseFormat

_COMMITS = "Over commits"


def bisect(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[DRIVER]... [-- BENCH FLAGS]", help=f"Oldest first. {DRIVER_HELP}"),
    ] = None,
    repo: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A git repository, which is only read.", rich_help_panel=_COMMITS),
    ] = None,
    good: Annotated[str, typer.Option(metavar="REV", help="A good commit.", rich_help_panel=_COMMITS)] = "",
    bad: Annotated[str, typer.Option(metavar="REV", help="A later, bad one.", rich_help_panel=_COMMITS)] = "",
    build: Annotated[
        str,
        typer.Option(
            metavar="TEXT",
            help="A shell command that builds a clean checkout, and installs it into $CLGAUGE_PREFIX.",
            rich_help_panel=_COMMITS,
        ),
    ] = "",
    build_timeout: Annotated[
        float | None,
        typer.Option(
            parser=seconds,
            metavar="S",
            help="Seconds after which a build counts as hung. Default: ten times the slowest so far.",
            rich_help_panel=_COMMITS,
        ),
    ] = None,
    command: CommandOption = None,
    name: NameOption = "",
    budget: Annotated[
        float,
        typer.Option(parser=seconds, metavar="S", help="The most seconds for one step, if it stays unclear."),
    ] = 600,
    cache: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For builds and unfinished searches. Default: in ~/.cache/clgauge."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep each step's result files.")] = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    threshold: ThresholdOption = DEFAULT_THRESHOLD_PERCENT,
    only: FilterOption = None,
    policy: PolicyOption = None,
    across_devices: AcrossDevicesOption = False,
    format: ProseFormatOption = ProseFormat.text,
    everything: AllOption = False,
) -> None:
    """Find the driver or the commit that made rows slower or wrong. Exit 0 names it; exit 3 cannot.

    \b
    Examples:
      clgauge bisect /opt/pocl-5.0 /opt/pocl-6.0 /opt/pocl-7.1 -- --benchmark_filter=count/boost
      clgauge bisect --repo pocl --good v6.0 --bad v7.0 --build ~/install-pocl.sh
    """
    from clgauge.present.bisection import print_bisection, step_line
    from clgauge.record.app.command import read_command
    from clgauge.record.bisect.builds import Recipe
    from clgauge.record.bisect.cache import cache_folder, key
    from clgauge.record.bisect.commits import open_commits
    from clgauge.record.bisect.journal import open_journal
    from clgauge.record.bisect.search import Search
    from clgauge.record.bisect.suspects import InstalledDrivers, Suspects
    from clgauge.record.duel import Duels
    from clgauge.record.workspace import open_workspace

    drivers = list(takewhile(lambda word: not word.startswith("-"), words or []))
    flags = (words or [])[len(drivers) :]
    _require_one_form(drivers, {"--repo": repo, "--good": good, "--bad": bad, "--build": build.strip()})
    program = read_command(command, name, flags)
    gate, cache = Gate(threshold, only=only, policy=policy), cache_folder(cache)
    with open_workspace(flags, timeout) as workspace, ExitStack() as stack:
        display, recipe = workspace.display, Recipe(build, build_timeout)
        suspects: Suspects = (
            stack.enter_context(open_commits(repo, (good, bad), recipe, cache, display))
            if repo
            else InstalledDrivers(drivers)
        )
        question = key(suspects.identity(), Path.cwd(), flags, program, gate, budget, timeout)
        journal = stack.enter_context(open_journal(cache / "searches" / f"{question}.json", display))
        search = Search(suspects, Duels(workspace, gate, budget, program, across_devices, out), journal)
        found = search.run(tell=lambda step: display.say(step_line(step, suspects.title)))
    print_bisection(found, format, everything=everything)
    raise typer.Exit(found.exit_code)


def _require_one_form(drivers: list[str], over_commits: dict[str, object]) -> None:
    missing = [name for name, value in over_commits.items() if not value]
    if len(missing) < len(over_commits):
        if drivers:
            raise InputError(f"give drivers or commits, not both; {drivers[0]} was taken for a driver")
        if missing:
            raise InputError(f"a bisection over commits also needs {', '.join(missing)}")
