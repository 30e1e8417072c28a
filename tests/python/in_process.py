"""Running `clgauge` without starting Python anew, which would take longer than most tests."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

import pytest

from clgauge.cli import main


@dataclass
class Outcome:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def prose(self):
        """The output, without its line breaks and alignment."""
        return " ".join(self.stdout.split())

    @property
    def json(self):
        return json.loads(self.stdout, parse_constant=pytest.fail)

    @property
    def rows(self):
        return {row["name"]: row for row in self.json["rows"]}

    @property
    def refusal(self):
        """The one line that bad input must get."""
        assert (self.exit_code, self.stdout, self.stderr.count("\n")) == (2, "", 1), self.stderr
        return self.stderr


def command(*arguments):
    with (
        patch("sys.argv", ["clgauge", *map(str, arguments)]),
        redirect_stdout(io.StringIO()) as stdout,
        redirect_stderr(io.StringIO()) as stderr,
        pytest.raises(SystemExit) as ending,
    ):
        main()
    return Outcome(ending.value.code or 0, stdout.getvalue(), stderr.getvalue())
