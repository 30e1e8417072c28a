"""A page of headings, sentences and tables, written once and printed as terminal text or as Markdown."""

import re
import shutil
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TypeVar

import typer

from clgauge.present.formats import Format
from clgauge.safe_text import markdown, printable

Item = TypeVar("Item")
Cells = Sequence[Sequence[str]]

_COLOURS = {0: "green", 1: "red", 3: "yellow", None: None}  # by exit code
_MOST_ITEMS = 10


def shortened(items: Sequence[Item], everything: bool) -> Sequence[Item]:
    return items if everything else items[:_MOST_ITEMS]


class Document(ABC):
    """Every text is raw; the document escapes it."""

    def title(self, text: str, exit_code: int) -> None:
        self.heading(text, exit_code)

    @abstractmethod
    def heading(self, text: str, exit_code: int | None = None) -> None: ...

    @abstractmethod
    def lines(self, lines: Sequence[str]) -> None: ...

    @abstractmethod
    def table(self, header: Sequence[str], rows: Cells, *, text_columns: int = 1) -> None:
        """The columns after the first `text_columns` hold numbers."""

    @abstractmethod
    def explained(self, items: Sequence[tuple[str, str]]) -> None:
        """Names, each with a sentence."""

    @abstractmethod
    def commands(self, commands: Sequence[str]) -> None: ...

    def section(self, heading: str, lines: Sequence[str]) -> None:
        if lines:
            self.heading(heading)
            self.lines(lines)

    def omitted(self, number: int) -> None:
        self.lines([f"and {number} more, which --all lists"] if number else [])


def document_for(format: Format) -> Document:
    return _Markdown() if format == Format.markdown else _Terminal()


class _Terminal(Document):
    """Never breaks a heading, a name or a command, so that they can be searched for and copied."""

    def __init__(self) -> None:
        self._width = min(shutil.get_terminal_size().columns, 120)
        self._gap = ""

    def heading(self, text: str, exit_code: int | None = None) -> None:
        typer.secho(self._gap + printable(text), fg=_COLOURS[exit_code], bold=True)
        self._gap = "\n"

    def lines(self, lines: Sequence[str]) -> None:
        for line in lines:
            typer.echo(self._wrapped(line, "  ", "    "))

    def table(self, header: Sequence[str], rows: Cells, *, text_columns: int = 1) -> None:
        if not rows:
            return
        cells = [list(map(printable, row)) for row in (header, *rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for index, row in enumerate(cells):
            padded = (
                row[column].ljust(width) if column < text_columns else row[column].rjust(width)
                for column, width in enumerate(widths)
            )
            typer.secho("  " + "  ".join(padded).rstrip(), dim=index == 0 or None)

    def explained(self, items: Sequence[tuple[str, str]]) -> None:
        for name, sentence in items:
            typer.echo(f"  {printable(name)}")
            if sentence:
                typer.echo(self._wrapped(sentence, "    ", "    "))

    def commands(self, commands: Sequence[str]) -> None:
        for command in commands:
            typer.echo(f"  {printable(command)}")

    def _wrapped(self, text: str, first: str, later: str) -> str:
        wrapper = textwrap.TextWrapper(
            self._width, first, later, break_long_words=False, break_on_hyphens=False
        )
        return wrapper.fill(printable(text))


class _Markdown(Document):
    def title(self, text: str, exit_code: int) -> None:
        self._block([f"## {markdown(text)}"])

    def heading(self, text: str, exit_code: int | None = None) -> None:
        self._block([f"### {markdown(text)}"])

    def lines(self, lines: Sequence[str]) -> None:
        self._block([f"- {markdown(line)}" for line in lines])

    def table(self, header: Sequence[str], rows: Cells, *, text_columns: int = 1) -> None:
        rule = ["---" if column < text_columns else "--:" for column in range(len(header))]
        cells = [map(markdown, header), rule, *(map(markdown, row) for row in rows)] if rows else []
        self._block([f"| {' | '.join(row)} |" for row in cells])

    def explained(self, items: Sequence[tuple[str, str]]) -> None:
        self.lines([": ".join(filter(None, item)) for item in items])

    def commands(self, commands: Sequence[str]) -> None:
        fence = max(["``", *re.findall("`+", "\n".join(commands))], key=len) + "`"
        self._block([f"{fence}sh", *map(printable, commands), fence] if commands else [])

    def _block(self, lines: Sequence[str]) -> None:
        if lines:
            print(*lines, sep="\n", end="\n\n")
