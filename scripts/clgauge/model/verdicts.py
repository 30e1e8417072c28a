"""The verdicts, and the rule for each."""

from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from clgauge.model.differences import listed
from clgauge.model.setups import grouped, machine
from clgauge.model.summary import RowSummary
from clgauge.options import DEFAULT_THRESHOLD_PERCENT
from clgauge.results.names import family
from clgauge.results.reading import Process

Verdict = Literal[
    "broken", "changed", "slower", "missing", "incomparable", "unclear", "faster", "fixed", "new", "same"
]
WORST_FIRST: tuple[Verdict, ...] = get_args(Verdict)
WORST_EXIT_FIRST = (1, 3, 0)

DEFAULT_THRESHOLD = DEFAULT_THRESHOLD_PERCENT / 100
LARGE_CHANGE = 0.10  # too much to pass over, even where it is unclear

_REVISION = "clgauge.revision."
Revisions = dict[str, set[str]]  # by family


def timing_verdict(ratio: float, low: float, high: float, threshold: float) -> Verdict:
    """An interval of NaN is `unclear`."""
    if low > 1 and ratio > 1 + threshold:
        return "slower"
    if high < 1 and ratio < 1 - threshold:
        return "faster"
    return "same" if low >= 1 - threshold and high <= 1 + threshold else "unclear"


def breakage(name: str, old: Sequence[Process], new: Sequence[Process]) -> str:
    """Why the row is `broken`, if it is."""
    old, new = ([process for process in side if name in process.rows] for side in (old, new))
    if all(process.rows[name].ok for process in new):
        return ""
    by_machine = grouped(old, machine)
    still_passing = {machine(process) for process in new if process.rows[name].ok}

    def is_news(process: Process) -> bool:
        # One machine that always failed must not excuse the others.
        before = by_machine.get(machine(process), old)
        # Nor must one old failure excuse a row that no longer passes at all.
        if machine(process) not in still_passing and any(earlier.rows[name].ok for earlier in before):
            return True
        return all(earlier.rows[name].status != process.rows[name].status for earlier in before)

    several_hosts = len({machine(process).host for process in new}) > 1
    for status in ("failed", "skipped") if old else ("failed",):
        if found := [process for process in new if process.rows[name].status == status and is_news(process)]:
            share = f" in {len(found)} of {len(new)} processes" if len(found) < len(new) else ""
            hosts = f" on {listed({machine(process).host for process in found})}" if several_hosts else ""
            return f"now {status}{share}{hosts}: {found[0].rows[name].message}"
    return ""


def repair(old: RowSummary, new: RowSummary) -> str:
    """Why the row is `fixed`, if it is."""
    return f"was {old.status}: {old.message}" if old.status != "ok" and new.status == "ok" else ""


def output_change(old: RowSummary, new: RowSummary) -> str:
    """Why the row is `changed`, if it is."""
    differs = old.digest and new.digest and old.digest != new.digest
    return f"the output's digest went from {old.digest} to {new.digest}" if differs else ""


def revisions(processes: Iterable[Process]) -> Revisions:
    found: Revisions = {}
    for process in processes:
        for key in process.context:
            if key.startswith(_REVISION):
                found.setdefault(key.removeprefix(_REVISION), set()).add(process.text(key))
    return found


def revision_change(name: str, old: Revisions, new: Revisions) -> str:
    """Why the row is `incomparable`, if it is."""
    for key in (family(name), name.partition("/")[0]):
        before, after = old.get(key, set()), new.get(key, set())
        if len(before | after) > 1:
            sides = (" and ".join(sorted(side)) or "unknown" for side in (before, after))
            return "revision {} against {}".format(*sides)
    return ""
