"""The top of the page: the verdict, what got worse, and what else changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from textwrap import shorten
from typing import NamedTuple

from clgauge.lists import joined, listed
from clgauge.model.changes import Change
from clgauge.model.comparison import Comparison
from clgauge.model.history import DeviceHistory
from clgauge.model.verdicts import RowComparison
from clgauge.present import history as history_text
from clgauge.present.advice import Advice, advice
from clgauge.present.comparison import reproduce
from clgauge.present.headline import headline
from clgauge.present.movements import movements
from clgauge.present.notes import notes, sensitivity
from clgauge.present.study import Subject, setups_of, title_of
from clgauge.results.differences import Difference, differences
from clgauge.results.process import selected_names
from clgauge.results.reproduce import explain_command, reproduce_command
from clgauge.results.setups import Setup
from clgauge.results.summary import summarize
from clgauge.units import counted, format_change, format_estimate, format_time

_RECORDED = (
    "date",
    "host",
    "driver.",
    "num_cpus",
    "os.",
    "opencl.",
    "env.",
    "clgauge.version",
    "clgauge.label",
    "library_",
)


class Problem(NamedTuple):
    name: str
    verdict: str
    detail: str
    command: str = ""
    explain: str = ""  # the command that finds its cause, and writes a reproducer


@dataclass(kw_only=True)
class Findings:
    title: str = ""
    platforms: str = ""
    descriptions: dict[str, str] = field(default_factory=dict)  # what each row measures
    exit_code: int  # as `compare` would exit
    headline: str
    notes: Sequence[str]
    advice: Sequence[Advice] = ()
    worse: list[Problem]
    nothing_worse: str = ""
    asides: dict[str, list[Problem]] = field(default_factory=dict)  # what sets no verdict, by heading
    differences: Sequence[Difference] = ()
    compares: bool = True
    record: list[list[str]] = field(default_factory=list)  # a table, with its header first

    @property
    def has_trouble(self) -> bool:
        """Or could have had: that nothing got worse is news too."""
        return self.compares or bool(self.worse) or any(self.asides.values())

    @property
    def has_record(self) -> bool:
        return self.compares or len(self.record) > 1


def findings(subject: Subject) -> Findings:
    match subject:
        case Setup():
            found = _of_run(subject)
        case Comparison():
            found = _of_comparison(subject)
        case DeviceHistory():
            found = _of_history(subject)
    setups = setups_of(subject)
    found.title, found.record = title_of(subject), _record(setups)
    found.platforms = " → ".join(dict.fromkeys(setup.platform for setup in setups if setup.platform))
    rows = summarize(process for setup in setups[-2:] for process in setup.processes)
    found.descriptions = {name: row.text("description") for name, row in rows.items()}
    return found


def _record(setups: list[Setup]) -> list[list[str]]:
    """What a vendor asks for first, of the oldest and the newest driver."""
    shown = setups[:1] + setups[1:][-1:]
    keys = {key: None for setup in shown for process in setup.processes for key in process.context}
    rows = [
        [key, *(listed({process.text(key) for process in setup.processes} - {""}) for setup in shown)]
        for key in keys
        if key.startswith(_RECORDED)
    ]
    return [["Key", *(["Value"] if len(shown) == 1 else ["Oldest", "Newest"])], *rows]


def _failures(setup: Setup) -> list[Problem]:
    return [
        Problem(
            name,
            "failed",
            f"In {len(failed)} of {counted(len(row.rows), 'process')}: {row.message}",
            reproduce_command(name, setup.processes),
        )
        for name, row in summarize(setup.processes).items()
        if (failed := row.having("failed"))
    ]


def _of_run(setup: Setup) -> Findings:
    rows, failures = summarize(setup.processes).values(), _failures(setup)
    total = counted(len(rows), "row")
    skipped = [Problem(row.name, "skipped", row.message) for row in rows if row.status == "skipped"]
    unstable = [Problem(row.name, "unstable", "Its time never settled.") for row in rows if row.unstable]
    absent = sorted(selected_names(setup.processes) - {row.name for row in rows})
    missing = [Problem(name, "missing", "Selected, but not in the results.") for name in absent]
    tally = f"{len(failures)} of {total} failed" if failures else f"No failure in {total}"
    tally += "".join(f"; {len(some)} {some[0].verdict}" for some in (missing, skipped) if some)
    return Findings(
        exit_code=1 if failures or missing else 0,
        headline=f"{tally}.",
        notes=[
            f"{counted(len(setup.processes), 'process')} of one driver. "
            "To judge a change of speed, give clgauge report an older run too."
        ],
        worse=failures + missing,
        asides={"Skipped": skipped, "Unstable": unstable},
        compares=False,
    )


def _of_comparison(comparison: Comparison) -> Findings:
    rows = comparison.rows
    worse = [_problem(row, comparison) for row in rows if row.exit_code]
    named = {problem.name for problem in worse}
    tails = [
        Problem(row.name, "slower", f"The 99th percentile: {format_change(row.tail_ratio)}.")
        for row in rows
        if row.tail_ratio
    ]
    sizes = (counted(len(side.processes), "process") for side in (comparison.old, comparison.new))
    counts = ", ".join(f"{number} {verdict}" for verdict, number in comparison.counts.items())
    return Findings(
        exit_code=comparison.exit_code,
        headline=headline(comparison),
        notes=[
            f"{counts}; from {' against '.join(sizes)}.",
            *map(str, movements(rows)),
            sensitivity(rows),
            *notes(comparison),
        ],
        advice=advice(comparison),
        worse=worse,
        nothing_worse="No row is shown to be worse.",
        asides={
            "Accepted by the policy": [
                _problem(row, comparison) for row in rows if row.verdict == "accepted"
            ],
            "Worse in the tail only": tails,
            "Host control rows that slowed down": [
                _problem(row, comparison) for row in rows if row.control and row.verdict == "slower"
            ],
            "Also failing": [problem for problem in _failures(comparison.new) if problem.name not in named],
        },
        differences=comparison.differences,
    )


def _problem(row: RowComparison, comparison: Comparison) -> Problem:
    timing = ""
    if row.ratio and row.old_ns and row.new_ns:
        size = format_estimate(row.ratio, row.interval)
        timing = f"{size}: {format_time(row.old_ns)} → {format_time(row.new_ns)}"
    old, new = comparison.old.processes, comparison.new.processes
    command, detail = reproduce(row, new), joined(timing, row.reason)
    return Problem(row.name, row.verdict, detail, command, command and explain_command(row.name, old, new))


def _of_history(history: DeviceHistory) -> Findings:
    def problem(change: Change) -> Problem:
        when = f"{'by drift up to' if change.gradual else 'at'} {change.version}, against {change.since}"
        end = change.undone_in and f"recovered in {change.undone_in}"
        size = format_estimate(change.ratio, change.interval) if change.ratio else ""
        old, new = (history.builds[label].processes for label in (change.since, change.version))
        commands = reproduce_command(change.name, new), explain_command(change.name, old, new)
        return Problem(
            change.name, change.verdict, joined(f"{size} {when}".strip(), end, change.reason), *commands
        )

    changes, worse = history.changes, list(map(problem, history.outstanding))
    named = {each.name for each in worse}
    return Findings(
        exit_code=1 if worse else 3 if history.suspects and not changes else 0,
        headline=history_text.headline(history),
        notes=[
            f"{counted(len(history.setups), 'driver build')}: {shorten(', '.join(history.builds), 300)}.",
            *history_text.notes(history, with_differences=False),  # which have a section
        ],
        worse=worse,
        nothing_worse="Nothing that the newest driver has not recovered from.",
        asides={
            "Unclear, but possibly much slower": list(map(problem, history.suspects)),
            "Worse in an earlier driver, and recovered": [problem(c) for c in changes if c.undone_in],
            "Accepted by the policy": [problem(c) for c in changes if c.verdict == "accepted"],
            "Host control rows that slowed down": [problem(c) for c in changes if c.open and c.control],
            "Also failing": [each for each in _failures(history.setups[-1]) if each.name not in named],
        },
        differences=[
            difference._replace(label=f"{difference.label}, at {new.label}")
            for old, new in pairwise(history.setups)
            for difference in differences(old.processes, new.processes)
        ],
    )
