"""One running `bench`, and the ways in which it can end."""

import itertools
import math
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

# From the user, a scheduler or a closed terminal, and no fault of the driver.
STOP_SIGNALS = [known for known in signal.Signals if known.name in ("SIGINT", "SIGTERM", "SIGHUP")]

_KILL_SECONDS = 5
_WINDOWS_FIRST_EXCEPTION, _WINDOWS_CTRL_C = 0xC000_0000, 0xC000_013A


class Refusal(Exception):
    """`bench` found bad usage. The message is its own, and may go on with a compiler's log."""


def polls(timeout: float, poll_seconds: float) -> Iterator[int]:
    """A time-out that is counted, and not read from the clock, does not run out while we are suspended."""
    return iter(range(math.ceil(timeout / poll_seconds)))


def ending_of(status: int | None, last_words: Sequence[str], timeout: float) -> str:
    """Such as "crashed with SIGSEGV". The status is as `subprocess` has it, or None after a time-out."""
    if status is None:
        return f"timed out after {timeout:g} s"
    if -status in STOP_SIGNALS or status == _WINDOWS_CTRL_C:
        raise KeyboardInterrupt
    crashes = {-known.value: known.name for known in signal.Signals}
    if status >= _WINDOWS_FIRST_EXCEPTION:
        crashes[status] = f"exception 0x{status:X}"
    how = f"crashed with {crashes[status]}" if status in crashes else f"exited with {status}"
    return f"{how} ({last_words[-1][:200]})" if last_words else how


class Child:
    """Its standard input is its lifeline: however clgauge ends, the pipe closes, and `bench` ends too."""

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], scratch: Path, stdout: int
    ) -> None:
        self._stderr = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115 (`stop` closes it)
        self.process = subprocess.Popen(
            command, env=environment, stdin=subprocess.PIPE, stdout=stdout, stderr=self._stderr
        )
        self.status: int | None = None  # as `subprocess` has it; stays None if it had to be killed
        self._last_words: list[str] = []

    def send(self, line: str) -> None:
        assert self.process.stdin
        with suppress(OSError):  # It has ended, as whoever waits for its reply will find.
            self.process.stdin.write(f"{line}\n".encode())
            self.process.stdin.flush()

    def has_ended(self, within_seconds: float = 0) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(within_seconds)
        return self.process.returncode is not None

    def stop(self) -> None:
        if self._stderr.closed:
            return
        self.status = self.process.poll()
        self.process.kill()
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()
        self.has_ended(_KILL_SECONDS)  # A process stuck in a kernel driver outlives even SIGKILL.
        with self._stderr:
            self._stderr.seek(0)
            self._last_words = self._stderr.read().decode(errors="replace").strip().splitlines()

    def ending(self, timeout: float) -> str:
        """Once stopped."""
        return ending_of(self.status, self._last_words, timeout)

    def refusal(self) -> Refusal | None:
        """Without a complaint, it was the driver that called exit(2)."""
        complaint = list(itertools.dropwhile(lambda line: not line.startswith("bench: "), self._last_words))
        return Refusal("\n".join(complaint)) if self.status == 2 and complaint else None
