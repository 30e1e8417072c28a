"""Each row over several processes."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from clgauge.results.process import Process, Row, Status


@dataclass
class RowSummary:
    name: str
    rows: list[Row]  # one for each process that holds it

    def having(self, status: Status) -> list[Row]:
        return [row for row in self.rows if row.status == status]

    @cached_property
    def status(self) -> Status:
        return "failed" if self.having("failed") else "ok" if self.times_ns else "skipped"

    @property
    def message(self) -> str:
        """Why it failed or was skipped."""
        return self.having(self.status)[0].message

    @cached_property
    def times_ns(self) -> list[float]:
        return [row.time_ns for row in self.having("ok")]

    @cached_property
    def time_ns(self) -> float:
        """The typical process's time, or NaN: as in the model, the geometric mean of the middle half."""
        times = sorted(self.times_ns)
        cut = (len(times) + 1) // 4
        return statistics.geometric_mean(times[cut : len(times) - cut]) if times else math.nan

    @property
    def low_ns(self) -> float:
        return min(self.times_ns, default=math.nan)

    @property
    def high_ns(self) -> float:
        return max(self.times_ns, default=math.nan)

    @property
    def spread(self) -> float:
        """The standard deviation of the times' logarithms, which is about their coefficient of variation."""
        return statistics.stdev(map(math.log, self.times_ns)) if len(self.times_ns) > 1 else math.nan

    @property
    def unstable(self) -> bool:
        return any(row.unstable for row in self.rows)

    @property
    def mostly_unstable(self) -> bool:
        return 2 * sum(row.unstable for row in self.rows) > len(self.rows)

    @property
    def check_only(self) -> bool:
        return any(row.check_only for row in self.rows)

    @property
    def timer_fault(self) -> str:
        """Of most processes, since a busy host can make the two clocks disagree in one."""
        return sorted(row.timer_fault for row in self.rows)[(len(self.rows) - 1) // 2]

    @property
    def digest(self) -> str | None:
        """Of a user's kernel's output, if every process computed the same."""
        digests = {row.digest for row in self.having("ok")}
        return digests.pop() if len(digests) == 1 else None

    def number(self, key: str) -> float | None:
        """The median of a rate or counter."""
        numbers = [number for row in self.having("ok") if (number := row.number(key)) is not None]
        return statistics.median(numbers) if numbers else None

    def text(self, key: str) -> str:
        return next((text for row in self.rows if (text := row.text(key))), "")


def summarize(processes: Iterable[Process]) -> dict[str, RowSummary]:
    """Pools whatever it is given, in order of first appearance: `by_setup` keeps drivers apart."""
    rows: dict[str, list[Row]] = {}
    for process in processes:
        for name, row in process.rows.items():
            rows.setdefault(name, []).append(row)
    return {name: RowSummary(name, found) for name, found in rows.items()}
