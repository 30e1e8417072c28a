"""What the compiler made of a row's kernels. It decides no verdict, but often explains one."""

import statistics
from collections.abc import Iterator
from dataclasses import replace

from clgauge.model.summary import RowSummary
from clgauge.model.verdicts import RowComparison

LABELS = {
    "private_memory_bytes": "private memory",
    "local_memory_bytes": "local memory",
    "binary_bytes": "binary size",
}
# A binary also holds version texts and paths, which change with any upgrade.
_LEAST_CHANGE = {"binary_bytes": 0.05}


def with_footprint(row: RowComparison, old: RowSummary | None, new: RowSummary | None) -> RowComparison:
    """Adds the changes, and names them in the reason if the row's time moved or may have."""
    if not (row.ratio and old and new and (changes := dict(_changes(old, new)))):
        return row
    row = replace(row, footprint=changes)
    if row.verdict in ("same", "unclear") and not row.exit_code:
        return row
    words = (f"{LABELS[field]} went from {was:,} to {now:,} bytes" for field, (was, now) in changes.items())
    return replace(row, reason="; ".join(filter(None, [row.reason, *words])))


def _changes(old: RowSummary, new: RowSummary) -> Iterator[tuple[str, tuple[int, int]]]:
    for field in LABELS:
        was, now = _typical(old, field), _typical(new, field)
        if was is not None and now is not None and abs(now - was) > _LEAST_CHANGE.get(field, 0) * was:
            yield field, (was, now)


def _typical(summary: RowSummary, field: str) -> int | None:
    sizes = [row.footprint[field] for row in summary.rows if row.footprint and field in row.footprint]
    return statistics.median_low(sizes) if sizes else None
