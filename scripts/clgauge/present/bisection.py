"""Printing a bisection: each step as it ends, and then the culprit or the candidates."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

from clgauge.present.data import print_json
from clgauge.present.document import Document, document_for, shortened
from clgauge.present.formats import ProseFormat
from clgauge.record.bisect.faults import Reading
from clgauge.record.bisect.journal import Step
from clgauge.record.bisect.search import MOST_UNKNOWN_IN_A_ROW, Bisection
from clgauge.units import counted, format_estimate


def step_line(step: Step, title: Callable[[str], str]) -> str:
    against = "" if step.purpose == "search" else f" against {title(step.against)}"
    return f"{step.purpose}: {title(step.driver)}{against}: {_outcome(step)}"


def print_bisection(found: Bisection, format: ProseFormat, *, everything: bool) -> None:
    if format == ProseFormat.json:
        print_json(
            {
                "first_bad": found.first_bad,
                "last_good": found.last_good,
                "steps": list(map(asdict, found.steps)),
                "candidates": found.candidates,
                "faults": list(map(asdict, found.faults)),
                "headline": _headline(found),
                "exit_code": found.exit_code,
            }
        )
    else:
        _write(document_for(format.general), found, everything)


def _headline(found: Bisection) -> str:
    ends, answers = found.steps[0], {step.answer for step in found.confirmations}
    if found.first_bad:
        return f"First bad: {found.titles[found.first_bad]}"
    if not found.faults:
        remark = f"; {ends.reason}" if ends.reason else ""
        return f"No culprit: no row is shown to be worse at the bad end than at the good one{remark}."
    if not found.candidates:
        return "No culprit: the fault is older than the point at which the two ends' histories part."
    if len(found.candidates) > 1:
        answered = [step.answer for step in found.steps if step.answer != "skipped"]
        gave_up = answered[-MOST_UNKNOWN_IN_A_ROW:] == ["unknown"] * MOST_UNKNOWN_IN_A_ROW
        why = "the last steps all stayed unclear" if gave_up else "those before the last could not be judged"
        return f"No single culprit: it is one of {len(found.candidates)}, and {why}."
    if "good" in answers:
        return "No culprit: the search ended at one candidate, but it is no worse than its parent."
    return "No culprit: the search ended at one candidate, but it could not be confirmed against its parent."


def _write(document: Document, found: Bisection, everything: bool) -> None:
    document.title(_headline(found), found.exit_code)
    document.lines([f"Last good: {found.titles[found.last_good]}"] if found.last_good else [])
    if found.first_bad:
        readings = found.confirmations[0].rows
        _write_rows(document, "Against its parent", list(filter(_is_explained, readings)), everything)
        if others := [(each.row, "") for each in readings if not _is_explained(each)]:
            document.heading("Not shown to be its doing; bisect these with --filter")
            document.explained(shortened(others, everything))
            document.omitted(len(others) - len(shortened(others, everything)))
    elif found.candidates:
        document.heading("Candidates, oldest first")
        document.explained([(found.titles[name], "") for name in shortened(found.candidates, everything)])
        document.omitted(len(found.candidates) - len(shortened(found.candidates, everything)))
    _write_rows(document, "Between the ends", found.steps[0].rows, everything)
    document.section("Steps", [step_line(step, found.titles.__getitem__) for step in found.steps])
    if any(step.answer == "unknown" for step in found.steps[1:]) and not found.first_bad:
        document.section("What to do next", ["Give each step a larger --budget, on a quiet machine."])


def _is_explained(reading: Reading) -> bool:
    return reading.shows_fault or reading.leaning in ("bad", "partway")


def _write_rows(document: Document, heading: str, readings: Sequence[Reading], everything: bool) -> None:
    if readings:
        document.heading(heading)
        shown = shortened(readings, everything)
        document.explained([(reading.row, _size(reading) or reading.reason) for reading in shown])
        document.omitted(len(readings) - len(shown))


def _outcome(step: Step) -> str:
    """With the first row that bears the answer out."""
    telling = min(step.rows, key=lambda row: _is_explained(row) != (step.answer == "bad"), default=None)
    detail = step.reason or (telling and (_size(telling) or telling.reason))
    rows = f", in one of {counted(len(step.rows), 'row')}" if detail and len(step.rows) > 1 else ""
    return f"{step.answer}: {detail}{rows}" if detail else step.answer


def _size(reading: Reading) -> str:
    if not (reading.ratio and reading.low and reading.high):
        return ""
    return format_estimate(reading.ratio, (reading.low, reading.high))
