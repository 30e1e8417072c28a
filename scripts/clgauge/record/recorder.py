"""One driver's recording: rounds of fresh processes, in which a crash or a hang costs only its row."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from clgauge.record.bench import STARTUP, Bench, DriverFailure, Outcome
from clgauge.record.display import Display
from clgauge.record.drivers import Driver
from clgauge.record.store import Store
from clgauge.results.names import EXIT_ROW
from clgauge.results.reading import Process, read_process

_IDENTITY = ("opencl.device_id", "opencl.driver_version", "opencl.driver_hash")
_RECENT_COSTS = 10
_LEAST_COST = 0.02  # A row may begin and end unseen, between two looks at the progress file.


class Recorder:
    def __init__(
        self,
        bench: Bench,
        driver: Driver | None,
        store: Store,
        display: Display,
        added_context: Mapping[str, str],
    ) -> None:
        self.bench = bench
        self.rows = bench.list_rows()
        self.store = store
        store.prepare()
        self.processes: list[Process] = []
        self.failed_rows: set[str] = set()
        self._driver = driver
        self._display = display
        self._added_context = added_context
        self._first_context: dict[str, Any] = {}
        self._rounds = 0
        self._seconds: dict[str, list[float]] = defaultdict(list)

    @property
    def device_type(self) -> str:
        """Known once a process has run."""
        return self.processes[0].text("opencl.device_type")

    def record_round(self, rows: Iterable[str], title: str) -> None:
        """Measures each row once, in this order, except those that this driver lacks or has failed."""
        self._rounds += 1
        pending = self.runnable(rows)
        if pending:
            self._display.begin_round(title, len(pending))
        while pending:
            pending = self._record_process(pending)

    def expected_seconds(self, rows: Iterable[str]) -> float:
        """How long a round of these rows would take."""
        return sum(self.cost(row) for row in (STARTUP, *self.runnable(rows)))

    def cost(self, row: str) -> float:
        """In seconds. The first process also fills the kernel cache, so it counts only while it is alone."""
        seconds = self._seconds[row]
        return max(statistics.fmean(seconds[1:][-_RECENT_COSTS:] or seconds or [0]), _LEAST_COST)

    def runnable(self, rows: Iterable[str]) -> list[str]:
        runnable = set(self.rows) - self.failed_rows
        return [row for row in rows if row in runnable]

    def _record_process(self, rows: Sequence[str]) -> list[str]:
        """Returns the rows that the process did not live to begin."""
        outcome = self.bench.measure(rows, self._on_event)
        if outcome.start is None:
            raise DriverFailure(f"bench {outcome.ending} before it had opened the device")
        document = outcome.document or {"context": outcome.start["context"], "benchmarks": []}
        context = {**document["context"], **self._added_context, "clgauge.round": self._rounds}
        entries = document["benchmarks"]
        # An unfinished process was at the row that it had begun, or else on its way to the next.
        if blamed := outcome.row or next(iter(_left_over(rows, entries)), None):
            entries = [entry for entry in entries if entry["run_name"] != blamed]
            entries.append(_failed_entry(blamed, outcome.ending))
        elif outcome.status not in (0, 1):
            entries.append(_failed_entry(EXIT_ROW, f"after its last row, bench {outcome.ending}"))
        self._keep(context, entries, outcome)
        return _left_over(rows, entries)

    def _keep(self, context: dict[str, Any], entries: list[dict[str, Any]], outcome: Outcome) -> None:
        # Stored in bench's order, which tables and figures follow; `clgauge.rows` has the order of running.
        position = {row: index for index, row in enumerate([*self.rows, EXIT_ROW])}
        entries.sort(key=lambda entry: position[entry["run_name"]])
        process = read_process(self.store.add(context, entries), fields=False)
        self.processes.append(process)
        for name in (STARTUP, *process.rows):
            self._seconds[name].append(outcome.seconds[name])
        for row in process.rows.values():
            if row.status == "failed":
                self.failed_rows.add(row.name)
                self._display.say(f"failed: {row.name}: {row.message}")

    def _on_event(self, event: dict[str, Any]) -> None:
        if event["event"] == "start":
            self._confirm_setup(Path(event["driver_library"]), event["context"])
        elif event["event"] == "begin":
            self._display.begin_row(event["row"])
        elif event["event"] == "end":
            self._display.end_row()

    def _confirm_setup(self, library: Path, context: dict[str, Any]) -> None:
        if self._driver:
            self._driver.confirm(library)
        if not self._first_context:
            self._first_context = context
            self._display.say(_setup(context))
        # After a GPU has fallen off the bus, bench would carry on with whichever device is left.
        if any(context.get(key) != self._first_context.get(key) for key in _IDENTITY):
            change = f"from {_setup(self._first_context)} to {_setup(context)}"
            raise DriverFailure(f"the device or driver changed during the run, {change}")


def _left_over(rows: Sequence[str], entries: list[dict[str, Any]]) -> list[str]:
    present = {entry["run_name"] for entry in entries}
    return [row for row in rows if row not in present]


def _setup(context: Mapping[str, Any]) -> str:
    return "{}, driver {} ({})".format(
        *(context.get(f"opencl.{key}") for key in ("device_name", "driver_version", "driver_library"))
    )


def _failed_entry(row: str, message: str) -> dict[str, Any]:
    return {
        "name": row,
        "run_name": row,
        "run_type": "iteration",
        "iterations": 0,
        "real_time": 0,
        "cpu_time": 0,
        "time_unit": "ns",
        "error_occurred": True,
        "error_message": message,
    }
