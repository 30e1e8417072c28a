"""The verdicts that take no statistics: a row that failed, vanished, or computes something else."""

from collections.abc import Sequence

from clgauge.lists import listed
from clgauge.model.parts import part_outcome
from clgauge.model.verdicts import RowComparison
from clgauge.results.capabilities import CAPABILITY, losses
from clgauge.results.names import EXIT_ROW
from clgauge.results.process import Process, selected_names
from clgauge.results.revisions import revision_change, revisions
from clgauge.results.setups import machine
from clgauge.results.summary import RowSummary, summarize


class Side:
    """Some processes, with what they say of each row."""

    def __init__(self, processes: Sequence[Process]) -> None:
        self.processes = processes
        self.rows = summarize(processes)
        self.selected = selected_names(processes)
        self.revisions = revisions(processes)


def outcome(name: str, old: Side, new: Side) -> RowComparison | None:
    """None leaves the verdict to the row's measures."""
    if name.startswith(CAPABILITY) and name not in old.rows and name not in new.rows:
        reason = losses(old.processes, new.processes).get(name)
        return RowComparison(name, "broken", 1, reason) if reason else RowComparison(name, "same")
    if found := part_outcome(name, old.rows, new.rows):
        return found
    before, after = old.rows.get(name), new.rows.get(name)
    if after is None:
        if name in new.selected:
            return RowComparison(name, "missing", 1, "selected, but not in the results")
        if name == EXIT_ROW:
            return RowComparison(name, "fixed")
        return RowComparison(name, "missing", 3)
    if breakage := _breakage(before, after, new.processes):
        return breakage
    if before is None:
        return RowComparison(name, "new", 0, after.message)
    if reason := revision_change(name, old.revisions, new.revisions):
        return RowComparison(name, "incomparable", 3, reason)
    if before.digest and after.times_ns and before.digest != after.digest:
        now = f"went from {before.digest} to {after.digest}" if after.digest else "was stable and now varies"
        return RowComparison(name, "changed", 1, f"the output's digest {now}")
    if after.status == "skipped":
        return RowComparison(name, "unclear", 0, f"still skipped: {after.message}")
    if before.status != "ok":
        return RowComparison(name, "fixed", 0, f"was {before.status}: {before.message}")
    if before.timer_fault and not after.timer_fault:
        return RowComparison(name, "fixed", 0, f"the device's timer was wrong: {before.timer_fault}")
    if after.check_only:
        return RowComparison(name, "same", 0, "checked, and not timed")
    return None


def _breakage(old: RowSummary | None, new: RowSummary, processes: Sequence[Process]) -> RowComparison | None:
    """A failure never passes. A skip does, if the row could not run before either."""
    could_run = old and old.times_ns and not (old.having("skipped") and new.times_ns)
    if new.timer_fault and old and not old.timer_fault:
        return RowComparison(new.name, "broken", 1, f"the device's timer is now wrong: {new.timer_fault}")
    if not (new.having("failed") or (new.having("skipped") and could_run)):
        return None
    status = "failed" if new.having("failed") else "skipped"
    # A row that failed now and then, and now never passes, is news.
    still = bool(old and old.status == status == "failed" and (new.times_ns or not old.times_ns))
    holding = [process for process in processes if new.name in process.rows]
    found = [process for process in holding if process.rows[new.name].status == status]
    share = f" in {len(found)} of {len(holding)} processes" if len(found) < len(holding) else ""
    several_hosts = len({machine(process).host for process in holding}) > 1
    hosts = f" on {listed({machine(process).host for process in found})}" if several_hosts else ""
    reason = f"{'still' if still else 'now'} {status}{share}{hosts}: {found[0].rows[new.name].message}"
    return RowComparison(new.name, "broken", 1, reason, still_failing=still)
