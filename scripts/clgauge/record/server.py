"""A live `bench --serve`, which takes one command a line and gives one JSON line for each."""

import json
import queue
import subprocess
import threading
import time
from collections.abc import Iterator
from typing import Any

from clgauge.record.bench import Bench

POLL_SECONDS = 0.5

Reply = dict[str, Any]


class Server:
    def __init__(self, bench: Bench) -> None:
        self.child = bench.start(["--serve"], subprocess.PIPE)
        self.reply_seconds = 0.0  # how long the last command took
        self._sent_at = time.monotonic()
        self._lines: queue.SimpleQueue[tuple[bytes, float]] = queue.SimpleQueue()
        # It sleeps until a reply comes. A read of our own could not be given up on when the driver hangs.
        threading.Thread(target=self._read_lines, daemon=True).start()

    def send(self, command: str) -> None:
        self._sent_at = time.monotonic()
        self.child.send(command)

    def receive(self, patience: Iterator[int]) -> Reply | None:
        """Nothing if the process has ended, or has used up the polls in `patience`. It is then stopped."""
        line = self._next_line(patience)
        if line.endswith(b"\n"):
            reply: Reply = json.loads(line)
            return reply
        self.await_end(patience)
        return None

    def await_end(self, patience: Iterator[int]) -> None:
        any(self.child.has_ended(POLL_SECONDS) for _ in patience)
        self.child.stop()

    def _next_line(self, patience: Iterator[int]) -> bytes:
        while True:
            try:
                line, arrived_at = self._lines.get(timeout=POLL_SECONDS)
            except queue.Empty:
                if self.child.has_ended() or next(patience, None) is None:
                    return b""
            else:
                self.reply_seconds = arrived_at - self._sent_at
                return line

    def _read_lines(self) -> None:
        assert self.child.process.stdout
        with self.child.process.stdout as lines:
            for line in lines:
                self._lines.put((line, time.monotonic()))
        self._lines.put((b"", time.monotonic()))
