"""Text from users' files stays text, wherever it is shown."""

import re

_TYPOGRAPHY = "\u00a0\u202f\u3000\u200c\u200d"  # spaces and joiners that people's text is written with
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~$@#!]|:(?=//)|(?<=www)\.")


def printable(text: str) -> str:
    """One line without control characters, direction overrides or lone surrogates: these become escapes."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() or c in _TYPOGRAPHY else c.encode("unicode_escape").decode() for c in text
    )


def markdown(text: str) -> str:
    """For running text or a table's cell."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(text))


def spreadsheet(text: str) -> str:
    """A CSV cell that no spreadsheet takes for a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def file_name(text: str) -> str:
    """One path component that is short, not hidden, and no option. Different texts may give the same."""
    return re.sub(r"[^A-Za-z0-9.+_-]+", "-", text).strip(".-")[:80] or "unnamed"
