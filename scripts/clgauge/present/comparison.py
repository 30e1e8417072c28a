"""Printing a comparison."""

from collections.abc import Sequence

from clgauge.model.comparison import Comparison, RowComparison
from clgauge.model.setups import grouped
from clgauge.options import Format
from clgauge.present.data import Case, Record, print_csv, print_json, print_junit, setup_record
from clgauge.present.document import Document, document_for, shortened
from clgauge.results.names import family
from clgauge.units import counted, format_change, format_interval, format_time

_COLUMNS = ("name", "verdict", "ratio", "low", "high", "old_ns", "new_ns", "reason", "reproduce")
_QUIET_SECTIONS = ("Same", "Unclear")


def print_comparison(comparison: Comparison, format: Format, *, everything: bool = False) -> None:
    """Text lists every row that sets the exit code, and the first few others that changed."""
    match format:
        case Format.json:
            print_json(_as_json(comparison))
        case Format.csv:
            print_csv(_COLUMNS, map(row_record, comparison.rows))
        case Format.junit:
            print_junit(comparison.new.title, list(map(_as_case, comparison.rows)))
        case _:
            _write(document_for(format), comparison, everything)


def row_record(row: RowComparison) -> Record:
    record = {**vars(row), "control": row.control, "exit_code": row.exit_code}
    del record["selected"], record["kind"]
    return record


def write_rows(
    document: Document, rows: Sequence[RowComparison], everything: bool, sides: Sequence[str] = ("new", "old")
) -> None:
    """A table of the rows whose times tell the story, and the reasons for the others."""
    shown = shortened(rows, everything)
    timed = {row.name: _cells(row) for row in shown if row.ratio and row.verdict not in ("changed", "fixed")}
    document.table(("row", "change", "interval", *sides), list(timed.values()))
    document.explained([(row.name, row.reason) for row in shown if row.reason or row.name not in timed])
    document.omitted(len(rows) - len(shown))


def _cells(row: RowComparison) -> list[str]:
    interval = format_interval(row.interval) if row.interval else "none"
    times = (format_time(time) if time else "" for time in (row.new_ns, row.old_ns))
    return [row.name, format_change(row.ratio or 1), interval, *times]


def _write(document: Document, comparison: Comparison, everything: bool) -> None:
    document.title(comparison.headline, comparison.exit_code)
    sides = {"old": comparison.old, "new": comparison.new}.items()
    document.lines([f"{side}: {one.title} ({counted(len(one.processes), 'process')})" for side, one in sides])
    for title, rows in grouped((row for row in comparison.rows if row.exit_code), _section).items():
        document.heading(f"{title} ({len(rows)})", rows[0].exit_code)
        write_rows(document, rows, everything or rows[0].exit_code == 1)
    if commands := [row.reproduce for row in comparison.rows if row.reproduce and row.exit_code]:
        document.heading("To reproduce")
        document.commands(commands)
    if comparison.differences:
        document.heading("What else differs")
        document.lines(list(map(str, comparison.differences)))
    _write_passing(document, comparison.rows, everything)
    document.heading("Summary")
    counts = ", ".join(f"{number} {verdict}" for verdict, number in comparison.counts.items())
    if any(row.interval and row.verdict == "unclear" for row in comparison.rows):
        percent = 100 * comparison.threshold
        counts += f". Unclear means that a change of over {percent:g}% is neither shown nor ruled out"
    document.lines([f"{counts}.", comparison.sensitivity, *comparison.notes, *comparison.advice])
    if comparison.exit_code:  # A long list has pushed the first line off the screen.
        document.heading(f"{comparison.headline} Exit {comparison.exit_code}.", comparison.exit_code)


def _write_passing(document: Document, rows: Sequence[RowComparison], everything: bool) -> None:
    tails = sorted(
        ((row.tail_ratio, row.name, row.ratio or 1) for row in rows if row.tail_ratio), reverse=True
    )
    if tails:
        document.heading(f"Worse in the tail only ({len(tails)})")
        shown = shortened(tails, everything)
        cells = [(name, format_change(tail), format_change(median)) for tail, name, median in shown]
        document.table(("row", "p99", "median"), cells)
        document.omitted(len(tails) - len(shown))
    # With one process a side, the ratios are all there is to see.
    nothing_tested = not any(row.interval for row in rows)
    for title, found in grouped((row for row in rows if not row.exit_code), _section).items():
        if everything or nothing_tested or title not in _QUIET_SECTIONS:
            document.heading(f"{title} ({len(found)})")
            write_rows(document, found, everything)


def _section(row: RowComparison) -> str:
    if row.verdict == "unclear" and row.exit_code:
        return "Unclear, but possibly much slower"
    if row.still_failing and not row.exit_code:
        return "Failing on both sides"
    if row.control and row.verdict in ("broken", "slower", "faster", "incomparable"):
        return f"Host control rows, {row.verdict}"
    return row.verdict.capitalize()


def _as_json(comparison: Comparison) -> Record:
    return {
        "exit_code": comparison.exit_code,
        "headline": comparison.headline,
        "old": setup_record(comparison.old),
        "new": setup_record(comparison.new),
        "threshold": comparison.threshold,
        "interleaved": comparison.interleaved,
        "counts": comparison.counts,
        "sensitivity": comparison.sensitivity,
        "notes": comparison.notes,
        "advice": comparison.advice,
        "differences": [difference._asdict() for difference in comparison.differences],
        "rows": list(map(row_record, comparison.rows)),
    }


def _as_case(row: RowComparison) -> Case:
    change = format_change(row.ratio) if row.ratio else ""
    interval = format_interval(row.interval) if row.interval else ""
    message = "; ".join(filter(None, [row.verdict, change, interval, row.reason]))
    exit_code = row.exit_code if row.exit_code or row.new_ns else None
    return Case(family(row.name), row.name, exit_code, message, row.reproduce)
