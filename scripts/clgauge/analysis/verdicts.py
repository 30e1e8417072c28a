"""The verdicts, and the rule for each."""

from collections.abc import Iterable
from typing import Literal, get_args

from clgauge.analysis.summary import RowSummary
from clgauge.names import family
from clgauge.options import DEFAULT_THRESHOLD_PERCENT
from clgauge.results import Process

Verdict = Literal[
    "broken", "changed", "slower", "missing", "incomparable", "unclear", "faster", "fixed", "new", "same"
]
WORST_FIRST: tuple[Verdict, ...] = get_args(Verdict)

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


def breakage(old: RowSummary | None, new: RowSummary) -> str:
    """Why the row is `broken`, if it is."""
    if (failed := new.having("failed")) and not (old and old.having("failed")):
        return f"fails in {len(failed)} of {len(new.rows)}: {failed[0].message}"
    if old and (skipped := new.having("skipped")) and not old.having("skipped"):
        return f"now skipped: {skipped[0].message}"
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
