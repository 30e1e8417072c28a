"""One driver's recording: what its processes measured, and which rows it has failed."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from clgauge.record.bench import Bench, DriverFailure
from clgauge.record.child import Refusal
from clgauge.record.display import Display
from clgauge.record.drivers import Driver
from clgauge.record.privacy import without_home
from clgauge.record.store import Store
from clgauge.results.entries import Entry
from clgauge.results.names import EXIT_ROW, is_control
from clgauge.results.process import Process
from clgauge.results.reading import read_process

_IDENTITY = ("opencl.device_id", "opencl.driver_version", "opencl.driver_hash")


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
        self.display = display
        self.processes: list[Process] = []
        self.failed_rows: set[str] = set()
        self._checked_rows: set[str] = set()  # Those that need no timing run once,
        self.repeats_checks = False  # unless one pass is too little evidence.
        self.first_context: dict[str, Any] = {}  # of the first process that opened the device
        self.round = 0
        self._driver = driver
        self._added_context = added_context

    def runnable(self, rows: Iterable[str]) -> list[str]:
        """Leaves out those that this driver lacks, has failed, or is done with."""
        runnable = set(self.rows) - self.failed_rows - self._checked_rows
        return [row for row in rows if row in runnable]

    def confirm_setup(self, start: Mapping[str, Any]) -> None:
        """Takes a process's `start` event."""
        context = start["context"]
        if self._driver:
            self._driver.confirm(Path(start["driver_library"]))
        if not self.first_context:
            self.first_context = context
            self.display.say(_setup(context))
        # After a GPU has fallen off the bus, bench would carry on with whichever device is left.
        if any(context.get(key) != self.first_context.get(key) for key in _IDENTITY):
            change = f"from {_setup(self.first_context)} to {_setup(context)}"
            self._give_up(f"the device or driver changed during the run, {change}")

    def fail_to_start(self, ending: str, refusal: Refusal | None) -> NoReturn:
        """Flags that have worked before are no bad usage: it is the device or the driver that has gone."""
        if refusal and not self.first_context:
            raise refusal
        self._give_up(f"bench {ending} before it had opened the device")

    def note(self, entry: Entry) -> None:
        """Takes each row's entry as soon as it is known."""
        if entry.get("check_only") and not self.repeats_checks:
            self._checked_rows.add(entry["run_name"])
        if entry.get("error_occurred") and entry["run_name"] not in self.failed_rows:
            self.failed_rows.add(entry["run_name"])
            for line in f"failed: {entry['run_name']}: {entry['error_message']}".splitlines():
                self.display.say(line.expandtabs())

    def keep(self, context: Mapping[str, Any], entries: Iterable[Entry]) -> None:
        """Stores one process."""
        # In bench's order, which tables and figures follow; `clgauge.rows` has the order of running.
        position = {row: index for index, row in enumerate([*self.rows, EXIT_ROW])}
        ordered = sorted(entries, key=lambda entry: position[entry["run_name"]])
        path = self.store.add({**context, **self._added_context, "clgauge.round": self.round}, ordered)
        self.processes.append(read_process(path, fields=False))

    def _give_up(self, reason: str) -> NoReturn:
        """Without a failed entry, the processes that did work would pass the gate."""
        if self.first_context:
            self.keep({**self.first_context, "clgauge.rows": []}, [failed_entry(EXIT_ROW, reason)])
        raise DriverFailure(reason)


def failed_entry(row: str, message: str) -> Entry:
    return {
        "name": row,
        "run_name": row,
        "run_type": "iteration",
        "iterations": 0,
        "real_time": 0,
        "cpu_time": 0,
        "time_unit": "ns",
        "error_occurred": True,
        "error_message": without_home(message),
    }


def lost_row(row: str, ending: str, status: int | None) -> list[Entry]:
    """A control never fails a gate, and a crash that happens to strike during one still must."""
    crash = [failed_entry(EXIT_ROW, f"bench {ending}, at {row}")] if is_control(row) and status else []
    return [failed_entry(row, ending), *crash]


def failed_exit(ending: str) -> Entry:
    return failed_entry(EXIT_ROW, f"after its last row, bench {ending}")


def _setup(context: Mapping[str, Any]) -> str:
    return "{}, driver {} ({})".format(
        *(context.get(f"opencl.{key}") for key in ("device_name", "driver_version", "driver_library"))
    )
