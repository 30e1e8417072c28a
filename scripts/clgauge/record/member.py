"""One of the live processes of `ab`, with the rows that it has closed."""

from collections.abc import Iterator, Sequence

from clgauge.record.child import polls
from clgauge.record.recorder import Recorder, failed_exit, lost_row
from clgauge.record.scratch import refuse_if_full
from clgauge.record.server import POLL_SECONDS, Reply, Server
from clgauge.results.entries import Entry


class Member:
    def __init__(self, side: Recorder, rows: Sequence[str]) -> None:
        """Starts the process, which is meant to measure these rows."""
        self.side = side
        self.server = Server(side.bench)
        self.is_alive = True
        self.entries: dict[str, Entry] = {}
        self._rows = side.runnable(rows)
        self._context: Reply = {}

    def patience(self, more_seconds: float = 0) -> Iterator[int]:
        """Processes that are asked together share one, so that several hangs cost one time-out."""
        for poll in polls(self.side.bench.timeout + more_seconds, POLL_SECONDS):
            self.side.display.draw_if_due()
            yield poll

    def await_start(self, patience: Iterator[int]) -> bool:
        if start := self.server.receive(patience):
            self.side.confirm_setup(start)
            self._context = start["context"]
        self.is_alive = start is not None
        return self.is_alive

    def receive(self, row: str, patience: Iterator[int]) -> Reply | None:
        """The reply to a command about this row, or nothing if the row has ended, for better or worse."""
        reply = self.server.receive(patience)
        if reply is None:
            self.is_alive = False
            ending = self.side.bench.ending_of(self.server.child)
            if refusal := self.server.child.refusal():
                raise refusal
            for entry in lost_row(row, ending, self.server.child.status):
                self._add(entry)
        elif "entry" in reply:
            if reply["entry"].get("error_occurred"):
                refuse_if_full(self.side.bench.scratch)
            self._add(reply["entry"])
        else:
            return reply
        return None

    def await_exit(self, patience: Iterator[int]) -> None:
        self.server.await_end(patience)
        if self.server.child.status != 0:
            self._add(failed_exit(self.side.bench.ending_of(self.server.child)))

    def stop(self) -> None:
        self.is_alive = False
        self.server.child.stop()

    def keep(self) -> None:
        if entries := list(self.entries.values()):
            self.entries = {}
            self.side.keep({**self._context, "clgauge.rows": self._rows}, entries)

    def _add(self, entry: Entry) -> None:
        self.entries[entry["run_name"]] = entry
        self.side.note(entry)
