"""Finding `bench`, and starting it with the user's flags and one driver."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from clgauge.errors import InputError
from clgauge.record.child import Child, polls
from clgauge.record.scratch import refuse_if_full

_POLL_SECONDS = 0.05
_RESERVED_FLAGS = (
    *("--rows", "--progress", "--serve", "--lifeline", "--kernel_cache"),
    *("--benchmark_out", "--benchmark_out_format", "--benchmark_list_tests"),
    *("--list_devices", "--catalogue", "--help", "-h", "--version"),
)


class DriverFailure(Exception):
    """The driver failed in a way that no single row can be blamed for."""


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
    """Its processes share a kernel cache in `scratch`."""

    def __init__(
        self, flags: Sequence[str], environment: Mapping[str, str], timeout: float, scratch: Path
    ) -> None:
        for flag in flags:
            if (name := flag.partition("=")[0]) in _RESERVED_FLAGS:
                raise InputError(f"{name} cannot be passed to bench while clgauge steers it")
        self.flags, self.settings = flags, environment
        self.timeout = timeout
        self.scratch = scratch
        self._command = [str(find_bench()), *flags, f"--kernel_cache={scratch / 'kernels'}", "--lifeline"]
        # Python passes over a temporary folder that is full. A driver would not, and a killed one litters.
        self._environment = {**os.environ, **dict.fromkeys(("TMPDIR", "TMP"), str(scratch)), **environment}

    def start(self, flags: Sequence[str], stdout: int = subprocess.DEVNULL) -> Child:
        return Child([*self._command, *flags], self._environment, self.scratch, stdout)

    def list_rows(self) -> list[str]:
        with (self.scratch / "listed").open("w+", encoding="utf-8", errors="replace") as listed:
            child = self.start(["--benchmark_list_tests=true"], listed.fileno())
            try:
                any(child.has_ended(_POLL_SECONDS) for _ in polls(self.timeout, _POLL_SECONDS))
            finally:
                child.stop()
            if child.status != 0:
                ending = self.ending_of(child)
                raise child.refusal() or DriverFailure(f"bench {ending} before it measured anything")
            listed.seek(0)
            return listed.read().splitlines()

    def ending_of(self, child: Child) -> str:
        """How a stopped process went wrong, unless the user or a full disk is the cause."""
        ending = child.ending(self.timeout)
        refuse_if_full(self.scratch)
        return ending
