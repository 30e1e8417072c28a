"""The process between clgauge and a user's program: it times the program, and then ends all that it started.

It inherits the program's orphans, so none escapes into another session. It outlives clgauge just long enough
to clean up, however clgauge ends. It runs as a script, and imports only the standard library.
"""

import ctypes
import json
import os
import resource
import select
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

assert sys.platform == "linux"

_PR_SET_CHILD_SUBREAPER = 36
_POLL_SECONDS = 0.1
_KILL_SECONDS = 5  # A process stuck in a kernel driver outlives even SIGKILL.
_LAST_BYTES = 4096


def _children() -> list[int]:
    found = []
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            if f"\nPPid:\t{os.getpid()}\n".encode() in status.read_bytes():
                found.append(int(status.parent.name))
    return found


def _end_descendants() -> None:
    """Each one's death hands its own children to us."""
    deadline = time.monotonic() + _KILL_SECONDS
    with suppress(ChildProcessError):  # none is left
        while time.monotonic() < deadline:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for child in _children():
                    with suppress(OSError):
                        os.kill(child, signal.SIGKILL)
                time.sleep(0.005)


def _keep_end(stream: IO[bytes], kept: bytearray) -> None:
    while block := os.read(stream.fileno(), 65536):
        kept[:] = (kept + block)[-_LAST_BYTES:]


def _run(job: dict[str, Any], lifeline: int) -> dict[str, Any]:
    nothing, errors = (subprocess.DEVNULL, subprocess.PIPE) if job["quiet"] else (None, None)
    report: dict[str, Any] = {"status": None, "wall_ns": 0}
    last_words, (ended, tell_end) = bytearray(), os.pipe()
    began = time.monotonic_ns()
    program = subprocess.Popen(
        job["command"], env=job["environment"], stdin=nothing, stdout=nothing, stderr=errors
    )

    def wait() -> None:
        report.update(status=program.wait(), wall_ns=time.monotonic_ns() - began)
        os.close(tell_end)

    threading.Thread(target=wait, daemon=True).start()
    reader = threading.Thread(target=_keep_end, args=(program.stderr, last_words), daemon=True)
    if errors:
        reader.start()
    # Counted, and not read from the clock, so that it does not run out while we are suspended.
    left = job["timeout"] or float("inf")
    while left > 0 and not select.select([ended, lifeline], [], [], _POLL_SECONDS)[0]:
        left -= _POLL_SECONDS
    outcome = dict(report)
    _end_descendants()
    if errors:
        reader.join(_POLL_SECONDS)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_ns = round((usage.ru_utime + usage.ru_stime) * 1e9)
    used = {"began_ns": began, "cpu_ns": cpu_ns, "memory_bytes": usage.ru_maxrss * 1024}
    return outcome | used | {"last_words": last_words.decode(errors="replace")}


def main(file_descriptor: int, lifeline: int) -> None:
    """The file holds the job, and gets the report in its place."""
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, lambda *_: None)  # clgauge gets it too, and closes the lifeline
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with os.fdopen(file_descriptor, "r+") as file:
        try:
            report = _run(json.load(file), lifeline)
        except OSError as error:
            report = {"error": error.strerror}
        file.seek(0)
        file.truncate()
        json.dump(report, file)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
