"""Printing a comparison."""

from collections.abc import Sequence

from clgauge.lists import grouped, joined
from clgauge.model.comparison import OBJECTION_EXIT_CODES, Comparison
from clgauge.model.verdicts import RowComparison
from clgauge.present.advice import advice
from clgauge.present.captured import program_change
from clgauge.present.data import Case, Record, print_csv, print_json, print_junit, setup_record, with_bounds
from clgauge.present.document import Document, document_for, shortened
from clgauge.present.formats import Format
from clgauge.present.headline import headline, objection
from clgauge.present.movements import Movement, movements
from clgauge.present.notes import notes, sensitivity
from clgauge.results.names import family
from clgauge.results.process import Process
from clgauge.results.reproduce import reproduce_command
from clgauge.units import counted, format_change, format_interval, format_time

_COLUMNS = (
    *("name", "verdict", "ratio", "low", "high", "old_ns", "new_ns", "reason", "reproduce"),
    *("at_most", "metric", "exit_code", "same_driver"),
)
_QUIET_SECTIONS = ("Same", "Unclear")
_EXAMPLES = 3  # of the rows that moved together


def print_comparison(comparison: Comparison, format: Format, *, everything: bool = False) -> None:
    """Text lists each finding that exits 1, and the first few rows of every other verdict."""
    match format:
        case Format.json:
            print_json(_as_json(comparison))
        case Format.csv:
            records = ({**record, "same_driver": comparison.same_driver} for record in _records(comparison))
            print_csv(_COLUMNS, map(with_bounds, records), [headline(comparison), *notes(comparison)])
        case Format.junit:
            remarks = [headline(comparison), *notes(comparison)]
            print_junit(comparison.new.title, _cases(comparison), [*remarks, *map(str, advice(comparison))])
        case _:
            _write(document_for(format), comparison, everything)


def reproduce(row: RowComparison, processes: Sequence[Process]) -> str:
    """The command that shows it again, if the row got worse."""
    got_worse = row.verdict in ("broken", "changed", "slower", "heavier")
    return reproduce_command(row.name, processes) if got_worse else ""


def row_record(row: RowComparison, processes: Sequence[Process]) -> Record:
    record = {**vars(row), "control": row.control, "reproduce": reproduce(row, processes)}
    del record["kind"]
    return record


def write_findings(
    document: Document,
    rows: Sequence[RowComparison],
    together: Sequence[Movement],
    everything: bool,
    sides: Sequence[str] = ("new", "old"),
) -> list[RowComparison]:
    """Rows that moved together are one finding, with a few examples. Returns the rows that it named."""
    single, named = {row.name: row for row in rows}, []
    for movement in together:
        if members := [single.pop(row.name) for row in movement.rows if row.name in single]:
            document.lines([str(movement)])
            shown = members if everything else members[:_EXAMPLES]
            named += _write_rows(document, shown, len(members), sides)
    rest = list(single.values())
    shown = [
        row for at, row in enumerate(rest) if row.exit_code == 1 or at < len(shortened(rest, everything))
    ]
    document.lines(["Apart from that:"] if named and rest else [])
    return named + _write_rows(document, shown, len(rest), sides)


def _write_rows(
    document: Document, rows: list[RowComparison], total: int, sides: Sequence[str]
) -> list[RowComparison]:
    """A table of the rows whose times tell the story, and the reasons for the others."""
    timed = {row.name: _cells(row) for row in rows if row.ratio and row.verdict not in ("changed", "fixed")}
    document.table(("row", "change", "interval", *sides), list(timed.values()))
    document.explained([(row.name, row.reason) for row in rows if row.reason or row.name not in timed])
    document.omitted(total - len(rows))
    return rows


def _cells(row: RowComparison) -> list[str]:
    interval = format_interval(row.interval) if row.interval else "none"
    times = (format_time(time) if time else "" for time in (row.new_ns, row.old_ns))
    return [row.name, format_change(row.ratio or 1), interval, *times]


def _write(document: Document, comparison: Comparison, everything: bool) -> None:
    first_line, together = headline(comparison), movements(comparison.rows)
    document.title(first_line, comparison.exit_code)
    sides = {"old": comparison.old, "new": comparison.new}.items()
    document.lines([f"{side}: {one.title} ({counted(len(one.processes), 'process')})" for side, one in sides])
    named = []
    for title, rows in grouped((row for row in comparison.rows if row.exit_code), _section).items():
        document.heading(f"{title} ({len(rows)})", rows[0].exit_code)
        named += write_findings(document, rows, together, everything)
    if commands := list(filter(None, (reproduce(row, comparison.new.processes) for row in named))):
        document.heading("To reproduce")
        document.commands(commands)
    document.section("What else differs", list(map(str, comparison.differences)))
    _write_passing(document, comparison.rows, together, everything)
    _write_summary(document, comparison)
    if comparison.exit_code:  # A long list has pushed the first line off the screen.
        document.heading(f"{first_line} Exit {comparison.exit_code}.", comparison.exit_code)


def _write_passing(
    document: Document, rows: Sequence[RowComparison], together: Sequence[Movement], everything: bool
) -> None:
    tails = sorted(
        ((row.tail_ratio, row.name, row.ratio or 1) for row in rows if row.tail_ratio), reverse=True
    )
    if tails:
        document.heading(f"Worse in the tail only ({len(tails)})")
        shown = shortened(tails, everything)
        cells = [(name, format_change(tail), format_change(median)) for tail, name, median in shown]
        document.table(("row", "p99", "median"), cells)
        document.omitted(len(tails) - len(shown))
    for title, found in grouped((row for row in rows if not row.exit_code), _section).items():
        if everything or title not in _QUIET_SECTIONS:
            document.heading(f"{title} ({len(found)})")
            write_findings(document, found, together, everything)


def _write_summary(document: Document, comparison: Comparison) -> None:
    document.heading("Summary")
    counts = ", ".join(f"{number} {verdict}" for verdict, number in comparison.counts.items())
    if any(row.interval and row.verdict == "unclear" for row in comparison.rows):
        percent = 100 * comparison.threshold
        counts += f". Unclear means that a change of over {percent:g}% is neither shown nor ruled out"
    document.lines([f"{counts}.", sensitivity(comparison.rows), *notes(comparison)])
    if steps := advice(comparison):
        document.heading("What to do next")
    for step in steps:
        document.lines([step.sentence])
        document.commands(step.commands)


def _section(row: RowComparison) -> str:
    if row.verdict == "unclear" and row.exit_code:
        return "Not shown to be within the tolerance"
    if row.control and row.verdict not in ("same", "unclear"):
        return f"Host control rows, {row.verdict}"
    return "Failing on both sides" if row.still_failing and row.exit_code else row.verdict.capitalize()


def _records(comparison: Comparison) -> list[Record]:
    return [row_record(row, comparison.new.processes) for row in comparison.rows]


def _as_json(comparison: Comparison) -> Record:
    program = program_change(comparison)
    return {
        "exit_code": comparison.exit_code,
        "headline": headline(comparison),
        "old": setup_record(comparison.old),
        "new": setup_record(comparison.new),
        "same_driver": comparison.same_driver,
        "threshold": comparison.threshold,
        "interleaved": comparison.interleaved,
        "host_ratio": comparison.host_ratio,
        "program": program and program._asdict(),
        "counts": comparison.counts,
        "findings": [
            {"cause": each.cause, "ratio": each.ratio, "rows": [row.name for row in each.rows]}
            for each in movements(comparison.rows)
        ],
        "not_judged": list(map(str, comparison.pairing.left_out)),
        "sensitivity": sensitivity(comparison.rows),
        "notes": notes(comparison),
        "advice": list(map(str, advice(comparison))),
        "differences": [difference._asdict() for difference in comparison.differences],
        "rows": _records(comparison),
    }


def _cases(comparison: Comparison) -> list[Case]:
    def of_row(row: RowComparison) -> Case:
        change = format_change(row.ratio) if row.ratio else ""
        interval = format_interval(row.interval) if row.interval else ""
        message = joined(row.verdict, change, interval, row.reason)
        exit_code = row.exit_code if row.exit_code or row.new_ns or row.verdict == "same" else None
        return Case(family(row.name), row.name, exit_code, message, reproduce(row, comparison.new.processes))

    objections = (
        Case("gate", which, OBJECTION_EXIT_CODES[which], objection(comparison, which))
        for which in comparison.objections
    )
    return [*objections, *map(of_row, comparison.rows)]
