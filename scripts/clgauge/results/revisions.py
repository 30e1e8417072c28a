"""Which version of each family's benchmarks made a result."""

from collections.abc import Iterable

from clgauge.results.names import family
from clgauge.results.process import Process

_REVISION = "clgauge.revision."
Revisions = dict[str, set[str]]  # by family


def revisions(processes: Iterable[Process]) -> Revisions:
    found: Revisions = {}
    for process in processes:
        for key in process.context:
            if key.startswith(_REVISION) and not _is_unbuilt(key.removeprefix(_REVISION), process):
                found.setdefault(key.removeprefix(_REVISION), set()).add(process.text(key))
    return found


def _is_unbuilt(name: str, process: Process) -> bool:
    """A user's kernel has its true revision only once a driver has told its parameters."""
    if not name.startswith("kernel/"):
        return False
    rows = [row for row in process.rows.values() if row.name.startswith(f"{name}/")]
    return bool(rows) and all("does not build" in row.message for row in rows)


def revision_change(name: str, old: Revisions, new: Revisions) -> str:
    """Why the row is `incomparable`, if it is."""
    for key in (family(name), name.partition("/")[0]):
        before, after = old.get(key, set()), new.get(key, set())
        if len(before | after) > 1:
            sides = (" and ".join(sorted(side)) or "unknown" for side in (before, after))
            return "revision {} against {}".format(*sides)
    return ""
