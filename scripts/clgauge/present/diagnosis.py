"""Printing what `explain` found, for the user and, as the folder's README, for the vendor."""

import io
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path

from clgauge.lists import joined
from clgauge.model.verdicts import RowComparison
from clgauge.present.data import Record, print_json, setup_record
from clgauge.present.document import Document, document_for, shortened
from clgauge.present.formats import Format, ProseFormat
from clgauge.record.explain.breakdown import Part, Use
from clgauge.record.explain.inquiry import Diagnosis
from clgauge.record.explain.kernels import Kernel
from clgauge.record.privacy import without_home
from clgauge.results.footprint import LABELS
from clgauge.units import format_estimate, format_time

_SIDES = ("old", "new")
_WIDEST_INTERVAL = 1000  # from end to end. Two or three processes give wider ones, which say nothing.
_HEADINGS = {
    "kernel": "Kernels, on the device's clock",
    "call": "Calls, on the host's clock; one that waits includes the kernels' time",
}
_FILES = [
    ("repro.c", "builds with the command below, and needs nothing but OpenCL"),
    ("code/, data/", "the kernels, their inputs, and their outputs on the driver on which the row works"),
    ("binaries/", "what each driver compiled them to"),
    ("old.txt, new.txt", "what the reproducer printed on each driver"),
]


def print_diagnosis(found: Diagnosis, folder: Path, format: ProseFormat, *, everything: bool) -> None:
    if format == ProseFormat.json:
        print_json(_as_json(found, folder))
        return
    document = document_for(format.general)
    _write(document, found, everything)
    private = " It holds the kernels' code and data, so look before you send it." if found.kernels else ""
    document.lines([f"The folder for the vendor is {folder}.{private}"])


def readme(found: Diagnosis) -> str:
    with redirect_stdout(io.StringIO()) as text:
        document = document_for(Format.markdown)
        _write(document, found, everything=True)
        if found.attempt:
            document.heading("This folder")
            document.explained(_FILES if found.kernels else [_FILES[0], _FILES[-1]])
            document.commands(["cc repro.c -lOpenCL && ./a.out"])
        document.section("What else differs", list(map(str, found.comparison.differences)))
    return without_home(text.getvalue())


def _write(document: Document, found: Diagnosis, everything: bool) -> None:
    document.title(_headline(found), found.row.exit_code)
    setups = zip(_SIDES, (found.comparison.old, found.comparison.new), strict=True)
    document.lines([*(f"{side}: {setup.title}" for side, setup in setups), *filter(None, [_cause(found)])])
    for kind, heading in _HEADINGS.items():
        if parts := found.breakdown.of_kind(kind):
            shown = shortened(parts, everything)
            document.heading(heading)
            document.table(
                (kind, "verdict", "count", *_SIDES, "extra"), list(map(_cells, shown)), text_columns=2
            )
            document.omitted(len(parts) - len(shown))
    if found.kernels:
        document.heading("Compiled kernels, in bytes")
        header = ("kernel", *LABELS.values())
        document.table(header, [[kernel.label, *_footprint(kernel)] for kernel in found.kernels])
        document.explained(
            [
                (f"{kernel.label} on the {side} driver", failure)
                for kernel in found.kernels
                for side, failure in kernel.failures.items()
                if failure
            ]
        )
    document.heading(_outcome(found), 0 if found.is_reproduced else 3)
    if found.attempt:
        document.explained([(row.name, _times(row)) for row in found.attempt.timings if row.ratio])
        document.lines(
            [f"On the {side} driver it {how}." for side, how in found.attempt.endings.items() if how]
        )
    document.lines(found.limits)


def _headline(found: Diagnosis) -> str:
    row = found.row
    return f"{row.name}: {row.verdict}; " + joined(_times(row), row.reason)


def _times(row: RowComparison) -> str:
    if not (row.ratio and row.old_ns and row.new_ns):
        return ""
    times = _both(format_time(row.old_ns), format_time(row.new_ns))
    is_telling = row.interval and row.interval[1] < _WIDEST_INTERVAL * row.interval[0]
    return f"{format_estimate(row.ratio, row.interval if is_telling else None)}, {times}"


def _cause(found: Diagnosis) -> str:
    if not (part := found.breakdown.cause):
        return ""
    what = "the extra time" if found.row.verdict == "slower" else "the time that was saved"
    doubt = "" if part.verdict == found.row.verdict else ", though by itself that is within the noise"
    times = _both(format_time(part.old.ns), format_time(part.new.ns))
    return f"The largest part of {what} is in the {part.kind} {part.name}: {times}{doubt}."


def _outcome(found: Diagnosis) -> str:
    if not found.attempt:
        return "There is no reproducer for this row."
    if found.attempt.problem:
        return f"The reproducer is written, but was not tried: {found.attempt.problem}."
    if found.is_reproduced:
        return "The reproducer shows it."
    if found.row.verdict in ("same", "unclear", "accepted"):
        return "The reproducer is written, but the row itself shows no clear difference."
    return "The reproducer did not show it here."


def _cells(part: Part) -> list[str]:
    counts = _both(*(f"{use.times:.3g}" for use in (part.old, part.new)))
    extra = ("+" if part.extra_ns >= 0 else "") + format_time(part.extra_ns)
    return [part.name, part.verdict, counts, _time(part.old), _time(part.new), extra]


def _time(use: Use) -> str:
    return format_time(use.ns) if use.times else "none"


def _footprint(kernel: Kernel) -> list[str]:
    sizes = ([kernel.compiled[side].footprint.get(key) for side in _SIDES] for key in LABELS)
    return [_both(*("unknown" if size is None else f"{size:,}" for size in pair)) for pair in sizes]


def _both(old: str, new: str) -> str:
    return old if old == new else f"{old} → {new}"


def _as_json(found: Diagnosis, folder: Path) -> Record:
    def timings(rows: Sequence[RowComparison]) -> list[Record]:
        keys = ("name", "verdict", "reason", "ratio", "interval", "old_ns", "new_ns")
        return [{key: getattr(row, key) for key in keys} for row in rows]

    def part(each: Part) -> Record:
        return asdict(each) | {
            "old": each.old._asdict(),
            "new": each.new._asdict(),
            "extra_ns": each.extra_ns,
        }

    def kernel(each: Kernel) -> Record:
        sides = {
            side: {**one.footprint, "failure": each.failures[side]} for side, one in each.compiled.items()
        }
        return {"label": each.label, "name": each.name, **sides}

    return {
        "row": timings([found.row])[0],
        "old": setup_record(found.comparison.old),
        "new": setup_record(found.comparison.new),
        "cause": found.breakdown.cause and part(found.breakdown.cause),
        "parts": list(map(part, found.breakdown.parts)),
        "kernels": list(map(kernel, found.kernels)),
        "folder": str(folder),
        "reproduced": found.is_reproduced,
        "reproducer": found.attempt
        and {"timings": timings(found.attempt.timings), "endings": found.attempt.endings},
        "limits": [_outcome(found), *found.limits][found.is_reproduced :],
    }
