"""Progress on standard error: a bar that names the row on a terminal, and a line a round in a log."""

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Column

from clgauge.safe_text import printable
from clgauge.units import counted


class Display:
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False)
        self.bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=16),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.fields[row]}", markup=False, table_column=Column(no_wrap=True, ratio=1)),
            console=self._console,
            disable=not self._console.is_interactive,
            expand=True,
            transient=True,
            refresh_per_second=2,  # Drawing takes processor time from a CPU device.
        )
        self._task = self.bar.add_task("starting", total=None, row="")

    def begin_round(self, title: str, rows: int) -> None:
        self.bar.reset(self._task, description=title, total=rows, row="")
        if not self._console.is_interactive:
            self.say(f"{title}: {counted(rows, 'row')}")

    def begin_row(self, row: str) -> None:
        self.bar.update(self._task, row=printable(row))

    def end_row(self) -> None:
        self.bar.advance(self._task)

    def say(self, line: str) -> None:
        self._console.print(printable(line), soft_wrap=True)
