"""A round of `run`: one fresh process, and another after each crash or hang, which costs only its row."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence

from clgauge.record import watching
from clgauge.record.recorder import Recorder, failed_exit, lost_row
from clgauge.record.watching import STARTUP, Event
from clgauge.results.entries import Entry

_RECENT_COSTS = 10
_LEAST_COST = 0.02  # A row may begin and end unseen, between two looks at the progress file.


class Runner:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self._seconds: dict[str, list[float]] = defaultdict(list)

    def record_round(self, rows: Iterable[str], title: str) -> None:
        """Measures each row once, in this order, except those that have failed."""
        self.recorder.round += 1
        pending = self.recorder.runnable(rows)
        if pending:
            self.recorder.display.begin_round(title, len(pending))
        while pending:
            pending = self._record_process(pending)

    def expected_seconds(self, rows: Iterable[str]) -> float:
        """How long a round of these rows would take."""
        return sum(self.cost(row) for row in (STARTUP, *self.recorder.runnable(rows)))

    def cost(self, row: str) -> float:
        """In seconds. The first process also fills the kernel cache, so it counts only while it is alone."""
        seconds = self._seconds[row]
        return max(statistics.fmean(seconds[1:][-_RECENT_COSTS:] or seconds or [0]), _LEAST_COST)

    def _record_process(self, rows: Sequence[str]) -> list[str]:
        """Returns the rows that the process did not live to begin."""
        outcome = watching.measure(self.recorder.bench, rows, self._on_poll)
        if outcome.start is None:
            self.recorder.fail_to_start(outcome.ending, outcome.refusal)
        if outcome.refusal:
            raise outcome.refusal
        document = outcome.document or {"context": outcome.start["context"], "benchmarks": []}
        entries = document["benchmarks"]
        # An unfinished process was at the row that it had begun, or else on its way to the next.
        if blamed := outcome.row or next(iter(_left_over(rows, entries)), None):
            entries = [entry for entry in entries if entry["run_name"] != blamed]
            entries += lost_row(blamed, outcome.ending, outcome.status)
        elif outcome.status not in (0, 1):
            entries.append(failed_exit(outcome.ending))
        self.recorder.keep(document["context"], entries)
        for entry in entries:
            self.recorder.note(entry)
        for name in {STARTUP, *(entry["run_name"] for entry in entries)}:
            self._seconds[name].append(outcome.seconds[name])
        return _left_over(rows, entries)

    def _on_poll(self, events: list[Event]) -> None:
        display = self.recorder.display
        for event in events:
            if event["event"] == "start":
                self.recorder.confirm_setup(event)
            elif event["event"] == "begin":
                display.begin_row(event["row"])
            elif event["event"] == "end":
                display.end_row()
        display.draw_if_due()


def _left_over(rows: Sequence[str], entries: list[Entry]) -> list[str]:
    present = {entry["run_name"] for entry in entries}
    return [row for row in rows if row not in present]
