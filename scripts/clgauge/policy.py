"""A team's rules, from a TOML file."""

import math
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from clgauge.errors import InputError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_ROWS_HEADER = re.compile(r"""\s*\[\[\s*["']?rows["']?\s*\]\]""")


@dataclass(frozen=True)
class Rule:
    match: re.Pattern[str]
    line: int
    threshold: float | None = None  # as a fraction, like the tolerance
    tolerance: float | None = None
    accept: float = 0  # up to this many times the old time; infinity accepts a failure too
    reason: str = ""
    until: date = date.max

    @property
    def expired(self) -> bool:
        return self.until < date.today()


@dataclass(frozen=True)
class Policy:
    rules: tuple[Rule, ...] = ()
    require_new_driver: bool = False

    def rule_for(self, name: str) -> Rule | None:
        return next((rule for rule in self.rules[::-1] if rule.match.search(name) and not rule.expired), None)


def _is_percentage(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < 1e9


Keys = Mapping[str, tuple[Callable[[Any], bool], str]]  # a test of each key's value, and what it wants
_POLICY_KEYS: Keys = {
    "require_new_driver": (lambda value: isinstance(value, bool), "true or false"),
    "rows": (
        lambda value: isinstance(value, list) and all(isinstance(rule, dict) for rule in value),
        "a list of rules, each under [[rows]]",
    ),
}
_RULE_KEYS: Keys = {
    "match": (lambda value: isinstance(value, str), "a regular expression in quotes"),
    "threshold": (_is_percentage, "a percentage as a bare number, such as 15"),
    "tolerance": (_is_percentage, "a percentage as a bare number, such as 50"),
    "accept": (
        lambda value: isinstance(value, bool) or (_is_percentage(value) and value >= 1),
        "true, or how many times the old time is accepted, such as 1.5",
    ),
    "reason": (lambda value: isinstance(value, str), "text in quotes"),
    "until": (lambda value: type(value) is date, "a date without quotes, such as 2027-06-30"),
}


def read_policy(path: Path) -> Policy:
    try:
        text = path.read_text("utf-8-sig")
        lines = text.split("\n")
        return _policy(tomllib.loads(text + "\n"), lines)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: a policy is UTF-8 text, and byte {error.start} is not") from error
    except ValueError as error:
        place = str(error).replace("at end of document", f"at line {len(lines)}")
        raise InputError(f"{path}: {place}") from error


def _policy(document: dict[str, Any], lines: list[str]) -> Policy:
    _check(document, _POLICY_KEYS, lines, start=1)
    rules = tuple(
        _rule(*found, lines) for found in zip(document.get("rows", []), _starts(lines), strict=False)
    )
    return Policy(rules, document.get("require_new_driver", False))


def _rule(table: dict[str, Any], start: int, lines: list[str]) -> Rule:
    _check(table, _RULE_KEYS, lines, start)
    if "match" not in table:
        raise ValueError(f"line {start}: this rule has no match")
    if table.get("accept") and not table.get("reason", "").strip():
        raise ValueError(f"line {_line_of('accept', lines, start)}: accept needs a reason")
    try:
        match = re.compile(table["match"])
    except re.error as error:
        line = _line_of("match", lines, start)
        raise ValueError(f"line {line}: match is no regular expression: {error}") from error
    threshold, tolerance = (table[key] / 100 if key in table else None for key in ("threshold", "tolerance"))
    accept = math.inf if table.get("accept") is True else float(table.get("accept", 0))
    reason, until = table.get("reason", ""), table.get("until", date.max)
    return Rule(match, start, threshold, tolerance, accept, reason, until)


def _check(table: dict[str, Any], keys: Keys, lines: list[str], start: int) -> None:
    for key, value in table.items():
        line = _line_of(key, lines, start)
        if key not in keys:
            raise ValueError(f"line {line}: {key} is unknown here; the keys are {', '.join(keys)}")
        is_valid, wanted = keys[key]
        if not is_valid(value):
            raise ValueError(f"line {line}: {key} must be {wanted}")


# tomllib does not say where it found a value, so these two look for it.
def _starts(lines: list[str]) -> Iterator[int]:
    yield from (number for number, line in enumerate(lines, 1) if _ROWS_HEADER.match(line))
    while True:  # The rules are written as an inline array.
        yield _line_of("rows", lines, 1)


def _line_of(key: str, lines: list[str], start: int) -> int:
    mention = re.compile(rf"""(^|[{{,])[\s\["']*{re.escape(key)}["']?\s*[=.\]]""")
    return next((at for at, line in enumerate(lines, 1) if at >= start and mention.search(line)), start)
