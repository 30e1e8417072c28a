"""Progress on standard error: a bar that names the row on a terminal, and a line a round in a log.

Drawing takes processor time from what is being measured, so no thread draws: the caller says when.
"""

import time

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from rich.table import Column

from clgauge.safe_text import printable
from clgauge.units import counted

_SECONDS_BETWEEN_DRAWINGS = 0.5


class Display:
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False)
        self.bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=16),
            MofNCompleteColumn(),
            TextColumn("{task.fields[left]}"),
            TextColumn("{task.fields[row]}", markup=False, table_column=Column(no_wrap=True, ratio=1)),
            console=self._console,
            disable=not self._console.is_interactive,
            expand=True,
            transient=True,
            auto_refresh=False,
        )
        self.expected_end: float | None = None  # on the monotonic clock
        self._task = self.bar.add_task("starting", total=None, row="", left="")
        self._drawn_at = 0.0

    def begin_round(self, title: str, rows: int) -> None:
        self.bar.reset(self._task, description=title, total=rows, row="", left=self._time_left())
        if not self._console.is_interactive:
            self.say(", ".join(filter(None, [f"{title}: {counted(rows, 'row')}", self._time_left()])))

    def begin_row(self, row: str) -> None:
        self.bar.update(self._task, row=printable(row))

    def end_row(self) -> None:
        self.bar.advance(self._task)

    def draw_if_due(self) -> None:
        if time.monotonic() - self._drawn_at >= _SECONDS_BETWEEN_DRAWINGS:
            self.bar.update(self._task, left=self._time_left(), refresh=True)
            self._drawn_at = time.monotonic()

    def say(self, line: str) -> None:
        self._console.print(printable(line), soft_wrap=True)

    def _time_left(self) -> str:
        if self.expected_end is None:
            return ""
        minutes, seconds = divmod(max(round(self.expected_end - time.monotonic()), 0), 60)
        return f"{minutes}:{seconds:02} left"
