"""A program on one driver: each run of it is one process of the recording."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from clgauge.errors import InputError
from clgauge.record.app.command import Command
from clgauge.record.app.entries import entries_of
from clgauge.record.bench import Bench
from clgauge.record.child import polls
from clgauge.record.drivers import LOADER_VARIABLES
from clgauge.record.layer import Watched, watch
from clgauge.record.privacy import without_secrets
from clgauge.record.recorder import Recorder, failed_entry
from clgauge.record.scratch import refuse_if_full
from clgauge.record.server import POLL_SECONDS, Server
from clgauge.results.entries import Entry

# What bench's context says of its own rows and its own start.
_NOT_OF_THE_PROGRAM = ("clgauge.revision.", "clgauge.arguments", "executable", "load_avg")


class ProgramSide:
    def __init__(self, recorder: Recorder, command: Command) -> None:
        self.recorder = recorder
        self._command, self._bench = command, recorder.bench
        self._context: dict[str, Any] = {}
        self._environment: dict[str, str] = {}
        self.rows = 1  # in a run

    def warm_up(self, is_known_to_work: bool = False) -> None:
        """A run that is not timed: it fills the kernel caches, and shows which device the program takes."""
        self.recorder.display.say("a first start, which is not timed")
        start = self._ask(self._bench)
        caches = dict.fromkeys(start["cache_variables"], str(self._bench.scratch / "kernels"))
        self._environment = {**self._bench.settings, **caches}
        run = self._watch()
        if not (is_known_to_work or run.seen.calls):
            raise InputError(f"the program {_failure_of(run)}" if run.ending else run.seen.silence)
        if run.seen.devices and not self._bench.flags:
            library, index = run.seen.devices[0]
            # The layer counts a driver's devices in the driver's own order.
            alone = {**dict.fromkeys(LOADER_VARIABLES, library), "OCL_ICD_PLATFORM_SORT": "none"}
            bench = self._bench
            start = self._ask(
                Bench([f"--device={index}"], {**bench.settings, **alone}, bench.timeout, bench.scratch)
            )
        self.recorder.confirm_setup(start)
        self._context = {
            key: value for key, value in start["context"].items() if not key.startswith(_NOT_OF_THE_PROGRAM)
        }
        if run.seen.overflowed:
            self.recorder.display.say("the program has too many kernels' names; some get no row")
        if failure := _failure_of(run):
            self._keep([failed_entry(self._command.total_row, failure)], datetime.now())
        else:
            self.rows = len(entries_of(self._command, run))

    def measure(self) -> None:
        began, run = datetime.now(), self._watch()
        failure = _failure_of(run)
        self._keep(
            [failed_entry(self._command.total_row, failure)] if failure else entries_of(self._command, run),
            began,
        )

    def _watch(self) -> Watched:
        self.recorder.display.draw_if_due()
        bench = self._bench
        run = watch(self._command.words, None, bench.scratch, self._environment, bench.timeout)
        if run.ending:
            refuse_if_full(bench.scratch)
        return run

    def _ask(self, bench: Bench) -> Mapping[str, Any]:
        """bench's `start` event, which describes the device and the driver as in any result file."""
        server = Server(bench)
        try:
            start = server.receive(polls(bench.timeout, POLL_SECONDS))
        finally:
            server.child.stop()
        if start is None:
            self.recorder.fail_to_start(bench.ending_of(server.child), server.child.refusal())
        return start

    def _keep(self, entries: list[Entry], began: datetime) -> None:
        self.recorder.rows = [entry["name"] for entry in entries]
        own = {"date": began.astimezone().isoformat(timespec="seconds"), "clgauge.rows": self.recorder.rows}
        self.recorder.keep({**self._context, **self._command.context, **own}, entries)
        self.recorder.note(entries[0])


def _failure_of(run: Watched) -> str:
    """Empty if the run counts."""
    if run.status is None:
        return f"{run.ending}; if it needs longer, raise --timeout"
    if run.ending:  # Its last words may quote the command.
        return without_secrets(run.ending) + ("" if run.seen.calls else " before any OpenCL call")
    return run.seen.silence
