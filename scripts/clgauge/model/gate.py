"""What each row is held to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from clgauge.errors import InputError
from clgauge.policy import Policy, Rule
from clgauge.results.names import EXIT_ROW

DEFAULT_THRESHOLD, DEFAULT_TOLERANCE = 0.02, 0.25

_NO_RULE = Rule(re.compile(""), 0)


class Limits(NamedTuple):
    threshold: float  # the least change that matters
    tolerance: float  # a pass shows that the row is less than this much worse
    accept: float  # as in a policy's rule
    reason: str
    allowance: float = 0  # Only what is clearly worse by more than this fails.


@dataclass(frozen=True)
class Gate:
    threshold: float = DEFAULT_THRESHOLD
    tolerance: float | None = None
    only: re.Pattern[str] | None = None
    policy: Policy | None = None

    def judges(self, name: str) -> bool:
        """A crash outside all rows concerns any of them."""
        return not self.only or bool(self.only.search(name)) or name == EXIT_ROW

    def chosen(self, names: Iterable[str]) -> list[str]:
        """The rows to judge, of which a filter must leave some."""
        found = list(filter(self.judges, names))
        if self.only and not any(map(self.only.search, found)):
            raise InputError(f"--filter {self.only.pattern} matches no row of these results")
        return found

    def limits(self, name: str) -> Limits:
        rule = (self.policy and self.policy.rule_for(name)) or _NO_RULE
        threshold = self.threshold if rule.threshold is None else rule.threshold
        # Unless the user says otherwise, a change that does not matter is tolerated.
        tolerances = rule.tolerance, self.tolerance, max(DEFAULT_TOLERANCE, threshold)
        return Limits(
            threshold, next(each for each in tolerances if each is not None), rule.accept, rule.reason
        )

    def idle_rules(self, names: Iterable[str]) -> list[Rule]:
        """Those that have expired, or match none of these rows."""
        names, rules = list(names), self.policy.rules if self.policy else ()
        return [rule for rule in rules if rule.expired or not any(map(rule.match.search, names))]


DEFAULT_GATE = Gate()
