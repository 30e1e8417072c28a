"""The kernels and calls of a user's program. They come and go, and most are too small to judge."""

from collections.abc import Mapping
from dataclasses import replace

from clgauge import reasons
from clgauge.model.verdicts import RowComparison
from clgauge.results.names import clock, total_of
from clgauge.results.summary import RowSummary

Rows = Mapping[str, RowSummary]

_SHARE_OF_TOLERANCE = 0.4


def matters(name: str, rows: Rows) -> bool:
    """Any row but a program's part; and such a part if most processes have it, and not as a minor one."""
    if not (total := rows.get(total_of(name))):
        return name in rows
    major = sum(not row.minor for row in rows[name].rows) if name in rows else 0
    return 2 * major > len(total.times_ns)


def part_outcome(name: str, old: Rows, new: Rows) -> RowComparison | None:
    """None treats it as any other row."""
    total = new.get(total_of(name))
    if not total or total.name not in old:
        return None
    if total.having("failed"):  # A filter may have left out the total.
        failed = RowComparison(name, "broken", 1, reasons.PROGRAM_FAILED)
        return failed if matters(name, old) else RowComparison(name, "missing", 0, failed.reason)
    was_in_every_process = name in old and len(old[name].rows) == len(old[total.name].times_ns)
    if name not in new and clock(name) == "device" and was_in_every_process:
        return RowComparison(name, "missing", 3, reasons.NO_LONGER_LAUNCHED)
    if not (matters(name, old) or matters(name, new)):
        return RowComparison(name, "same", 0, reasons.MINOR_PART)
    if name not in new:
        return RowComparison(name, "missing", 0, reasons.NO_LONGER_CALLED)
    return None


def by_its_share(row: RowComparison, tolerance: float, old: Rows) -> RowComparison:
    """A noisy part passes if it is shown to add little: to all kernels' time, or for a call to the total."""
    if not (row.exit_code == 3 and row.at_most and row.old_ns and (total := old.get(total_of(row.name)))):
        return row
    kernels = (each for name, each in old.items() if total_of(name) == total.name and clock(name) == "device")
    is_kernel = clock(row.name) == "device"
    whole_ns = sum(kernel.time_ns for kernel in kernels) if is_kernel else total.time_ns
    added = (row.at_most - 1) * row.old_ns / whole_ns
    if not added < _SHARE_OF_TOLERANCE * tolerance:
        return row
    reason = reasons.adds_little(added, is_kernel=is_kernel)
    return replace(row, exit_code=0, at_most=None, doubt=None, reason=reason)
