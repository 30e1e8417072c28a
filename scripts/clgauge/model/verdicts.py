"""The verdicts, and what is known of a row beside its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from clgauge.model.table import Kind
from clgauge.results.names import is_control, total_of

Verdict = Literal[
    "broken",
    "changed",
    "slower",
    "heavier",
    "missing",
    "incomparable",
    "unclear",
    "accepted",
    "faster",
    "fixed",
    "new",
    "same",
]
WORST_FIRST: tuple[Verdict, ...] = get_args(Verdict)
WORST_EXIT_FIRST = (1, 3, 0)

Metric = Literal["median", "mean", "cpu_time", "host_memory_bytes", "instructions", "p99_ns"]
# What keeps an `unclear` row from passing.
Doubt = Literal["too few", "noise", "drift", "baseline", "growth", "no baseline"]

LARGE_CHANGE = 0.10


@dataclass(frozen=True)
class RowComparison:
    name: str
    verdict: Verdict
    exit_code: int = 0
    reason: str = ""
    ratio: float | None = None  # new time over old
    interval: tuple[float, float] | None = None
    at_most: float | None = None  # the ratio of the expected times is shown to be less than this
    detectable: float | None = None  # the ratio that would be found `slower` nine times in ten
    old_ns: float | None = None
    new_ns: float | None = None
    processes: tuple[int, int] = (0, 0)  # old and new, behind the ratio
    metric: Metric | None = None  # what decided the verdict, where a measure did
    metric_ratio: float | None = None
    tail_ratio: float | None = None  # only where the 99th percentile got worse and the median did not
    footprint: dict[str, tuple[int, int]] | None = None  # old and new bytes, of each field that changed
    still_failing: bool = False  # it fails on both sides
    machines: tuple[str, ...] = ()  # of a fleet, where the verdict is theirs alone
    doubt: Doubt | None = None
    kind: Kind | None = None

    def in_doubt(self, doubt: Doubt, reason: str) -> "RowComparison":
        return replace(self, verdict="unclear", exit_code=3, reason=reason, doubt=doubt)

    @property
    def control(self) -> bool:
        return is_control(self.name)

    @property
    def is_minor(self) -> bool:
        """A part of a program that is judged only in its total."""
        return self.verdict == "same" and not self.ratio and bool(total_of(self.name))

    @property
    def is_evidence(self) -> bool:
        """Whether it was timed on both sides, or has a verdict that needs no time."""
        needs_no_time = self.exit_code or self.verdict in ("accepted", "same")
        return bool(self.ratio or needs_no_time) and not self.is_minor


def deciding(rows: Sequence[RowComparison]) -> Sequence[RowComparison]:
    """Those that are no controls, if there are any."""
    return [row for row in rows if not row.control] or rows


def timing_verdict(ratio: float, low: float, high: float, threshold: float) -> Verdict:
    """An interval of NaN is `unclear`."""
    if low > 1 and ratio > 1 + threshold:
        return "slower"
    if high < 1 and ratio < 1 - threshold:
        return "faster"
    return "same" if low >= 1 - threshold and high <= 1 + threshold else "unclear"


def worst_exit_code(*codes: int) -> int:
    return min(codes, key=WORST_EXIT_FIRST.index, default=0)


def worst_first(row: RowComparison) -> tuple[int, int, float]:
    size = (row.at_most if row.verdict == "unclear" else row.metric_ratio) or row.ratio or 1
    severity = WORST_EXIT_FIRST.index(row.exit_code)
    return severity, WORST_FIRST.index(row.verdict), size if row.verdict == "faster" else -size
