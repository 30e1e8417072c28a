"""The user's command, and what result files say of it."""

import hashlib
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from clgauge.errors import InputError
from clgauge.record.privacy import without_secrets
from clgauge.results.names import PROGRAM_TOTAL
from clgauge.safe_text import file_name

_REVISION = 1  # Raise it when the layer changes what a row measures.
_BEFORE_THE_PROGRAM = re.compile(r"[A-Za-z_][A-Za-z0-9_]*=.*|env|exec", re.DOTALL)


@dataclass(frozen=True)
class Command:
    text: str
    name: str

    @property
    def words(self) -> list[str]:
        """The text reaches the shell as one argument, with nothing added."""
        return ["/bin/sh", "-c", self.text]

    @property
    def family(self) -> str:
        return f"app/{self.name}"

    @property
    def total_row(self) -> str:
        return f"{self.family}/{PROGRAM_TOTAL}"

    @property
    def context(self) -> dict[str, str]:
        """Another command is other work, so it is another revision."""
        text = without_secrets(self.text)
        digest = hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]
        return {"clgauge.command": text, f"clgauge.revision.{self.family}": f"{_REVISION}-{digest}"}


def read_command(text: str | None, name: str, flags: Sequence[str] | None) -> Command | None:
    """From --command, --name and the flags for bench."""
    if text is None:
        if name:
            raise InputError("--name names the program of --command, which is missing")
        return None
    if not text.strip():
        raise InputError("--command is empty")
    if flags and not (len(flags) == 1 and flags[0].startswith("--device=")):
        raise InputError(
            f"with --command, bench takes only --device=DEVICE, not {flags[0]}; "
            "put the program's own arguments inside the quotes"
        )
    if name and name != file_name(name):
        raise InputError("--name takes up to 80 letters, digits and . + _ -, with no . or - at either end")
    return Command(text, name or file_name(_program_in(text)))


def _program_in(text: str) -> str:
    words = shlex.shlex(text, posix=True, punctuation_chars=True)
    words.whitespace_split = True
    try:
        return PurePath(next((word for word in words if not _BEFORE_THE_PROGRAM.fullmatch(word)), "")).name
    except ValueError:  # The shell will say what is wrong with the quotes.
        return ""
