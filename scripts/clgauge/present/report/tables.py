"""The table of all rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from clgauge.lists import grouped, joined
from clgauge.model.changes import Change
from clgauge.model.comparison import Comparison
from clgauge.model.history import DeviceHistory
from clgauge.present.figures.measures import BANDWIDTH, TIME, in_cache, rate_of
from clgauge.present.figures.series import in_order
from clgauge.present.figures.timelines import described
from clgauge.present.study import Subject, setups_of, title_of
from clgauge.results.process import row_names
from clgauge.results.setups import Setup
from clgauge.results.summary import RowSummary, summarize
from clgauge.units import format_change, format_interval, format_time


class Cell(NamedTuple):
    text: str = ""
    key: str = ""  # the number to sort by


class TableRow(NamedTuple):
    name: str
    state: str
    numbers: list[Cell]
    note: str
    description: str


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[TableRow]

    @cached_property
    def places(self) -> dict[str, int]:
        """To sort names by, so that `n:64` comes before `n:1024`."""
        return {name: place for place, name in enumerate(in_order(row.name for row in self.rows))}


def table(subject: Subject) -> Table:
    newest = summarize(setups_of(subject)[-1].processes)
    match subject:
        case Setup():
            columns = ["Time", "Spread", "Processes"]
            rows = [_of_run(newest[name]) for name in in_order(newest)]
        case Comparison():
            columns, rows = ["Change", "Interval", "Old", "New"], _of_comparison(subject, newest)
        case DeviceHistory():
            columns, rows = ["Oldest", "Newest"], _of_history(subject, newest)
    return Table(title_of(subject), ["Row", "Verdict", *columns, "Rate", "Of peak", "Notes"], rows)


def _cell(value: float | None, formatter: Callable[[float], str]) -> Cell:
    return Cell() if value is None else Cell(formatter(value), f"{value:.6g}")


def _time(row: RowSummary | None) -> Cell:
    time = row and TIME.of(row)
    return _cell(time.typical if time else None, format_time)


def _row(name: str, state: str, numbers: list[Cell], note: str, row: RowSummary | None) -> TableRow:
    """With what the newest driver says of the row."""
    if row is None or row.status != "ok":
        return TableRow(name, state, [*numbers, Cell(), Cell()], note or (row.message if row else ""), "")
    measure = rate_of(row)
    rate = _cell(value.typical, measure.describe) if measure and (value := measure.of(row)) else Cell()
    flags = {
        "warm: may fit in cache": measure == BANDWIDTH and in_cache(row),
        "checked, and not timed": row.check_only and "not timed" not in note,
        "cold cache": row.text("cache") == "cold",
        "unstable": row.unstable and "settled" not in note,
        f"times scaled up from {row.number('portion') or 1:.2%} of the work": bool(row.number("portion")),
        "output unchecked": row.text("unchecked") == "true",
    }
    note = joined(note, *(text for text, applies in flags.items() if applies))
    share = _cell(None if row.check_only else row.number("share_of_peak"), "{:.0%}".format)
    return TableRow(name, state, [*numbers, rate, share], note, row.text("description"))


def _of_run(row: RowSummary) -> TableRow:
    spread = row.spread if TIME.of(row) and len(row.times_ns) > 1 else None
    numbers = [_time(row), _cell(spread, "{:.1%}".format), _cell(len(row.rows), str)]
    return _row(row.name, row.status, numbers, "", row)


def _of_comparison(comparison: Comparison, newest: dict[str, RowSummary]) -> list[TableRow]:
    rows = []
    for row in comparison.rows:
        interval = Cell(format_interval(row.interval), f"{row.interval[0]:.6g}") if row.interval else Cell()
        times = (_cell(time, format_time) for time in (row.old_ns, row.new_ns))
        numbers = [_cell(row.ratio, format_change), interval, *times]
        note = joined(row.reason, "host control" * row.control)
        rows.append(_row(row.name, row.verdict, numbers, note, newest.get(row.name)))
    return rows


def _of_history(history: DeviceHistory, newest: dict[str, RowSummary]) -> list[TableRow]:
    oldest = summarize(history.setups[0].processes)
    changes = grouped(history.changes, lambda change: change.name)
    suspects = grouped(history.suspects, lambda change: change.name)
    every_name = row_names(process for setup in history.setups for process in setup.processes)
    rows = []
    for name in sorted(in_order(every_name), key=lambda name: name not in changes):
        row, own = newest.get(name), changes.get(name, [])
        doubts = [f"possibly {described(change)}" for change in suspects.get(name, [])]
        note = ", ".join([*map(described, own), *doubts])
        rows.append(
            _row(
                name,
                _state(row, own) or ("unclear" if doubts else "no change found"),
                [_time(oldest.get(name)), _time(row)],
                note,
                row,
            )
        )
    return rows


def _state(row: RowSummary | None, changes: list[Change]) -> str:
    if still_open := [change for change in changes if change.open]:
        return still_open[-1].verdict
    if row is None or row.status != "ok":
        return row.status if row else "missing"
    if changes:
        return "recovered" if changes[-1].recovered else changes[-1].verdict
    return ""
