"""The verdicts that take no statistics: a row that failed, vanished, or computes something else."""

from collections.abc import Sequence

from clgauge import reasons
from clgauge.model.parts import part_outcome
from clgauge.model.verdicts import RowComparison
from clgauge.results.capabilities import CAPABILITY, losses
from clgauge.results.names import EXIT_ROW
from clgauge.results.process import Process, lost_names, selected_names
from clgauge.results.revisions import revision_change, revisions
from clgauge.results.setups import machine
from clgauge.results.summary import RowSummary, summarize


class Side:
    """Some processes, with what they say of each row."""

    def __init__(self, processes: Sequence[Process]) -> None:
        self.processes = processes
        self.rows = summarize(processes)
        self.selected = selected_names(processes)
        self.lost = lost_names(processes)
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
            return RowComparison(name, "missing", 1, reasons.NEVER_MEASURED)
        if name == EXIT_ROW:
            return RowComparison(name, "fixed")
        return RowComparison(name, "missing", 3)
    if breakage := _breakage(before, after, new.processes):
        return breakage
    if name in new.lost:
        return RowComparison(name, "missing", 1, reasons.CUT_SHORT)
    if before is None:
        return RowComparison(name, "new", 0, after.message)
    if reason := revision_change(name, old.revisions, new.revisions):
        return RowComparison(name, "incomparable", 3, reason)
    if before.digest and after.times_ns and before.digest != after.digest:
        return RowComparison(name, "changed", 1, reasons.other_output(before.digest, after.digest))
    if after.status == "skipped":
        return RowComparison(name, "unclear", 0, reasons.still_skipped(after.message))
    if before.status != "ok":
        return RowComparison(name, "fixed", 0, reasons.was(before.status, before.message))
    if before.timer_fault and not after.timer_fault:
        return RowComparison(name, "fixed", 0, reasons.wrong_timer(before.timer_fault, mended=True))
    if after.check_only and before.check_only:
        return RowComparison(name, "same", 0, reasons.ONLY_CHECKED)
    return None


def _breakage(old: RowSummary | None, new: RowSummary, processes: Sequence[Process]) -> RowComparison | None:
    """A failure never passes. A skip does, if the row could not run before either."""
    could_run = old and old.times_ns and not (old.having("skipped") and new.times_ns)
    if new.timer_fault and old and not old.timer_fault:
        return RowComparison(new.name, "broken", 1, reasons.wrong_timer(new.timer_fault, mended=False))
    if not (new.having("failed") or (new.having("skipped") and could_run)):
        return None
    status = "failed" if new.having("failed") else "skipped"
    # A row that failed now and then, and now never passes, is news.
    still = bool(old and old.status == status == "failed" and (new.times_ns or not old.times_ns))
    holding = [process for process in processes if new.name in process.rows]
    found = [process for process in holding if process.rows[new.name].status == status]
    several_hosts = len({machine(process).host for process in holding}) > 1
    hosts = {machine(process).host for process in found if several_hosts}
    message = found[0].rows[new.name].message
    reason = reasons.failure(status, message, still=still, share=(len(found), len(holding)), hosts=hosts)
    return RowComparison(new.name, "broken", 1, reason, still_failing=still)
