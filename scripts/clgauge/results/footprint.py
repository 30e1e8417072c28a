"""What the compiler made of a row's kernels. It decides no verdict, but often explains one."""

import statistics
from collections.abc import Mapping

from clgauge.results.summary import RowSummary

LABELS = {
    "private_memory_bytes": "private memory",
    "local_memory_bytes": "local memory",
    "binary_bytes": "binary size",
}
# A binary also holds version texts and paths, which change with any upgrade.
_LEAST_CHANGE = {"binary_bytes": 0.05}


def changed_sizes(old: RowSummary, new: RowSummary) -> dict[str, tuple[int, int]]:
    """The old and the new bytes, by field."""
    changes = {}
    for field in LABELS:
        was, now = _typical(old, field), _typical(new, field)
        if was is not None and now is not None and abs(now - was) > _LEAST_CHANGE.get(field, 0) * was:
            changes[field] = was, now
    return changes


def described(changes: Mapping[str, tuple[int, int]]) -> list[str]:
    return [f"{LABELS[field]} went from {was:,} to {now:,} bytes" for field, (was, now) in changes.items()]


def _typical(summary: RowSummary, field: str) -> int | None:
    sizes = [row.footprint[field] for row in summary.rows if row.footprint and field in row.footprint]
    return statistics.median_low(sizes) if sizes else None
