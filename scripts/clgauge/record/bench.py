"""Finding `bench`, and running one process of it under watch."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clgauge.errors import InputError

STARTUP = ""  # stands for the time outside any row
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)  # from the user or a scheduler, and no fault of the driver

# Seldom enough not to disturb a CPU device, and often enough to learn what each row costs.
_POLL_SECONDS = 0.05
_KILL_SECONDS = 5
_LEAST_FREE_BYTES = 16 * 2**20
_RESERVED_FLAGS = (
    *("--rows", "--progress", "--kernel_cache", "--benchmark_out", "--benchmark_out_format"),
    *("--benchmark_list_tests", "--list_devices", "--catalogue", "--help", "-h", "--version"),
)


class DriverFailure(Exception):
    """The driver failed in a way that no single row can be blamed for."""


class Refusal(Exception):
    """`bench` found bad usage. The message is its own, and may go on with a compiler's log."""


@dataclass
class Outcome:
    """What is known of one process."""

    start: dict[str, Any] | None = None  # its `start` event
    row: str = STARTUP  # the row that has begun and not ended
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # by row
    ending: str = ""  # how it ended, such as "crashed with SIGSEGV"
    status: int | None = None  # as `subprocess` has it; None if it timed out
    document: dict[str, Any] | None = None  # its result file


def find_bench() -> Path:
    if named := os.environ.get("CLGAUGE_BENCH"):
        if not (found := shutil.which(named)):
            raise InputError(f"CLGAUGE_BENCH names no program: {named}")
        return Path(found).absolute()
    beside_script = Path(sys.argv[0]).resolve().parent
    checkout_build = Path(__file__).parents[3] / "build"
    for folder in (beside_script, checkout_build, None):
        if found := shutil.which("bench", path=folder):
            return Path(found).absolute()
    raise InputError("cannot find bench: build it with scripts/run.sh, or set CLGAUGE_BENCH to its path")


class Bench:
    """`bench` with the user's flags and one driver. Its processes share a kernel cache in `scratch`."""

    def __init__(
        self, flags: Sequence[str], environment: Mapping[str, str], timeout: float, scratch: Path
    ) -> None:
        for flag in flags:
            if (name := flag.partition("=")[0]) in _RESERVED_FLAGS:
                raise InputError(f"{name} cannot be passed to bench while clgauge steers it")
        self.default_flags: list[str] = []  # They come first, so the user's override them.
        self._program = find_bench()
        self._flags = [*flags, f"--kernel_cache={scratch / 'kernels'}"]
        self._environment = {**os.environ, **environment}
        self._timeout = timeout
        self._scratch = scratch

    def list_rows(self) -> list[str]:
        outcome = self._run(["--benchmark_list_tests=true"], lambda _: None)
        if outcome.status != 0:
            raise DriverFailure(f"bench {outcome.ending} before it measured anything")
        return (self._scratch / "stdout").read_text(encoding="utf-8", errors="replace").splitlines()

    def measure(self, rows: Sequence[str], on_event: Callable[[dict[str, Any]], None]) -> Outcome:
        row_list, result = self._scratch / "rows", self._scratch / "result.json"
        row_list.write_text("".join(f"{row}\n" for row in rows), encoding="utf-8")
        result.unlink(missing_ok=True)
        flags = [
            f"--rows={row_list}",
            f"--progress={self._scratch / 'progress'}",
            f"--benchmark_out={result}",
            "--benchmark_out_format=json",  # whatever BENCHMARK_OUT_FORMAT says
        ]
        outcome = self._run(flags, on_event)
        if outcome.status != 0 and shutil.disk_usage(self._scratch).free < _LEAST_FREE_BYTES:
            # A driver that cannot write its kernel cache fails or crashes, through no fault of its own.
            raise InputError(
                f"no space left in {tempfile.gettempdir()}; free some, or set TMPDIR to another folder"
            )
        if result.exists():
            outcome.document = json.loads(result.read_bytes())
        return outcome

    def _run(self, flags: list[str], on_event: Callable[[dict[str, Any]], None]) -> Outcome:
        outcome = Outcome()
        (self._scratch / "progress").write_bytes(b"")
        with (self._scratch / "stdout").open("wb") as stdout, (self._scratch / "stderr").open("wb") as stderr:
            process = subprocess.Popen(
                [self._program, *self.default_flags, *self._flags, *flags],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
            )
        waiter = threading.Thread(target=process.wait, daemon=True)
        waiter.start()
        try:
            self._watch(waiter, outcome, on_event)
            outcome.status = process.returncode
        finally:
            process.kill()
            waiter.join(_KILL_SECONDS)  # A process stuck in a kernel driver outlives even SIGKILL.
        outcome.ending = self._describe(outcome.status)
        return outcome

    def _watch(
        self, waiter: threading.Thread, outcome: Outcome, on_event: Callable[[dict[str, Any]], None]
    ) -> None:
        """Follows the progress file until the process ends, or is silent for the whole time-out."""
        silent_polls, unfinished_line, then = 0, b"", time.monotonic()
        with (self._scratch / "progress").open("rb") as progress:
            # Counting polls rather than reading the clock, a suspended run does not time out on resuming.
            while silent_polls * _POLL_SECONDS < self._timeout:
                waiter.join(_POLL_SECONDS)
                ended, now = not waiter.is_alive(), time.monotonic()
                *lines, unfinished_line = (unfinished_line + progress.read()).split(b"\n")
                for event in map(json.loads, lines):
                    if event["event"] == "start":
                        outcome.start = event
                    outcome.row = event["row"] if event["event"] == "begin" else STARTUP
                    on_event(event)
                outcome.seconds[outcome.row] += now - then
                silent_polls, then = 0 if lines else silent_polls + 1, now
                if ended:
                    return

    def _describe(self, status: int | None) -> str:
        if status is None:
            return f"timed out after {self._timeout:g} s"
        if -status in STOP_SIGNALS:
            raise KeyboardInterrupt
        lines = (self._scratch / "stderr").read_text(encoding="utf-8", errors="replace").strip().splitlines()
        complaint = list(itertools.dropwhile(lambda line: not line.startswith("bench: "), lines))
        if status == 2 and complaint:  # Without a complaint, it was the driver that called exit(2).
            raise Refusal("\n".join(complaint))
        signal_names = {-known.value: known.name for known in signal.Signals}
        ending = f"crashed with {signal_names[status]}" if status in signal_names else f"exited with {status}"
        return f"{ending} ({lines[-1][:200]})" if lines else ending
