"""The first line of a comparison, which says what was shown."""

import math
from collections import Counter
from collections.abc import Sequence

from clgauge.lists import joined, listed
from clgauge.model.comparison import Comparison, Objection
from clgauge.model.verdicts import RowComparison, deciding
from clgauge.present.captured import program_sentence
from clgauge.present.movements import movements
from clgauge.units import counted, format_change

_LEAST_CERTAIN = 2


def headline(comparison: Comparison) -> str:
    rows = deciding(comparison.rows)
    exit_code = comparison.exit_code
    if exit_code == 0:
        sentences = [_passed(rows), _least_certain([row for row in rows if row.verdict != "accepted"])]
    else:
        worst = [row for row in rows if row.exit_code == exit_code]
        sentences = [_failed(comparison, worst), _least_certain(worst if exit_code == 3 else [])]
    sentences.insert(1, program_sentence(comparison))
    if comparison.same_driver and "same driver" not in comparison.objections:
        hashes = comparison.old.driver_hash, comparison.new.driver_hash
        subject = "The driver" if hashes[0] and hashes[0] == hashes[1] else "The driver's version"
        sentences.append(f"{subject} is the same on both sides.")
    return " ".join(filter(None, sentences))


def objection(comparison: Comparison, which: Objection) -> str:
    match which:
        case "same driver":
            return "the driver is the same on both sides, and the policy requires a new one"
        case "machines left out":
            machines = listed(set(map(str, comparison.pairing.left_out)))
            return f"not judged, for being on one side only: {machines}"
        case "no baseline":
            return "too few rows have a time on both sides"


def percent_over(ratio: float) -> int:
    """Rounded up, so that a claim made with it holds."""
    return max(math.floor(100 * (ratio - 1)) + 1, 1)


def _passed(rows: Sequence[RowComparison]) -> str:
    counts = Counter(row.verdict for row in rows)
    bounds = [row.at_most for row in rows if row.at_most and row.verdict != "accepted"]
    small = sum(row.verdict == "unclear" and bool(row.ratio) and not row.at_most for row in rows)
    remarks = {
        "judged": len(bounds),
        "noisy, but shown to add little": small,
        "only checked": sum(row.verdict == "same" and row.is_evidence and not row.ratio for row in rows),
        "accepted by the policy": counts["accepted"],
        "faster": counts["faster"],
        "fixed": counts["fixed"],
        "new, with no baseline": counts["new"],
    }
    tally = ", ".join(f"{number} {words}" for words, number in remarks.items() if number)
    if not bounds:
        return f"Pass: {tally}."
    other = "other " * bool(counts["accepted"] or small)
    return f"Pass: no {other}row is more than {percent_over(max(bounds))}% slower ({tally})."


def _failed(comparison: Comparison, rows: Sequence[RowComparison]) -> str:
    def wording(row: RowComparison) -> str:
        if row.doubt == "too few":
            return "with too few processes"
        if row.doubt == "baseline":
            return "on which the baseline disagrees with itself"
        if row.doubt == "no baseline":
            return "without a baseline on some machine"
        if row.doubt == "growth":
            return "that may have stalls, leaks or busy threads"
        if row.doubt:
            return f"not shown to be less than {100 * comparison.gate.limits(row.name).tolerance:g}% slower"
        return "failing on both sides" if row.still_failing else row.verdict

    found = ", ".join(f"{number} {words}" for words, number in Counter(map(wording, rows)).items())
    causes = "; ".join(each.cause for each in movements(comparison.rows) if each.rows[0].exit_code == 1)
    parts = [
        found
        and f"of {counted(len(comparison.rows), 'row')}, {found}{causes and f' (likely cause: {causes})'}",
        *(objection(comparison, which) for which in comparison.objections),
    ]
    verdict = "Cannot tell" if comparison.exit_code == 3 else "Regression" if rows else "Fail"
    return f"{verdict}: {joined(*parts)}."


def _least_certain(rows: Sequence[RowComparison]) -> str:
    about_time = (row for row in rows if row.doubt != "growth")
    bounds = sorted(((row.at_most, row.name) for row in about_time if row.at_most), reverse=True)
    named = (f"{name} (at most {format_change(bound)})" for bound, name in bounds[:_LEAST_CERTAIN])
    return f"Least certain: {', '.join(named)}." if bounds else ""
