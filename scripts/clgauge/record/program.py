"""Running a user's program to its end, and leaving none of its processes behind."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from clgauge.errors import InputError
from clgauge.record.child import ending_of

_KEEPER = Path(__file__).with_name("keeper.py")


@dataclass(frozen=True)
class Finished:
    status: int | None  # as `subprocess` has it; None if it timed out
    ending: str  # such as "crashed with SIGSEGV (its last words)"; empty if it exited with 0
    wall_ns: int
    cpu_ns: int  # of all its threads and children
    memory_bytes: int  # the most that one of its processes held
    keeper_ns: int  # Starting the keeper is the same work each time, so it shows how the host was doing.


def run_program(
    command: list[str], environment: Mapping[str, str], scratch: Path, timeout: float | None, quiet: bool
) -> Finished:
    """A quiet program gets no input, and its output is dropped. Any other shares ours."""
    lifeline, our_end = os.pipe()
    job = {"command": command, "environment": dict(environment), "timeout": timeout, "quiet": quiet}
    with tempfile.TemporaryFile("w+", dir=scratch) as file, os.fdopen(our_end, "wb") as alive:
        json.dump(job, file)
        file.seek(0)
        descriptors = (file.fileno(), lifeline)
        began_ns = time.monotonic_ns()
        # The driver's variables are kept from Python, which may not start with a prefix's libraries.
        keeper = subprocess.Popen(
            [sys.executable, "-IS", _KEEPER, *map(str, descriptors)], pass_fds=descriptors
        )
        os.close(lifeline)
        try:
            keeper.wait()
        finally:
            alive.close()
            keeper.wait()
        file.seek(0)
        report = json.load(file)
    if "error" in report:
        raise InputError(f"cannot run {command[0]}: {report['error']}")
    if "status" not in report:  # The keeper was killed.
        raise KeyboardInterrupt
    status = report["status"]
    ending = "" if status == 0 else ending_of(status, report["last_words"].strip().splitlines(), timeout or 0)
    used = report["wall_ns"], report["cpu_ns"], report["memory_bytes"]
    return Finished(status, ending, *used, keeper_ns=report["began_ns"] - began_ns)


def run_logged(
    command: list[str], folder: Path, environment: Mapping[str, str], log: Path, timeout: float
) -> str:
    """In `folder`, with all its output in `log`. Returns how it went wrong, or nothing."""
    redirecting = ["/bin/sh", "-c", 'exec >"$0" 2>&1 && cd "$1" && shift && exec "$@"']
    words = [*redirecting, str(log.absolute()), str(folder.absolute()), *command]
    status = run_program(words, environment, log.parent, timeout, quiet=True).status
    lines = log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
    return "" if status == 0 else ending_of(status, lines, timeout)
