"""The layer, which watches an unmodified program: how to put it in the way, and what it saw."""

import os
import struct
import sys
import tempfile
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from clgauge.errors import InputError
from clgauge.record.bench import find_bench
from clgauge.record.drivers import LOADER_VARIABLES, Driver, system_libraries
from clgauge.record.program import Finished, run_program

_LIBRARY = "libclgauge_layer.so"
# As benchmarks/layer/tallies.hpp has them: key, count, ns, sampled. The first is for what finds no room.
_TALLY = struct.Struct("=4Q32x")
_TALLIES = 16384


class Tally(NamedTuple):
    count: int  # type: ignore[assignment]
    ns: float


@dataclass(frozen=True)
class Seen:
    """Summed over all the program's threads and processes."""

    calls: dict[str, Tally]
    kernels: dict[str, Tally]  # by the device's clock; 0 ns if no launch gave timestamps
    drivers: dict[str, Tally]  # each library that loaded, and how long that took
    devices: list[tuple[str, int]]  # a driver's library and an index among its devices; the most used first
    failures: list[str]
    refusals: list[str]  # of `capture`: a kernel's key, a space, and why a launch of it was not saved
    windows: Tally  # see benchmarks/layer/window.hpp
    overflowed: bool  # there were too many names to tell all apart

    @property
    def silence(self) -> str:
        """Why it saw no call, if it saw none."""
        if self.calls:
            return ""
        if self.drivers:
            cause = "it loaded the driver, and then left it unused"
        else:
            cause = "; ".join(self.failures) or (
                "it never asked an ICD loader for a platform. Perhaps it needs an option to use OpenCL, "
                "links to a driver directly, runs in a container, or clears or sets OCL_ICD_VENDORS"
            )
        return f"the program made no OpenCL call: {cause}"


def find_layer() -> Path:
    """In the wheel, or where a build or `cmake --install` puts it beside `bench`."""
    if sys.platform != "linux":
        raise InputError("watching a program's OpenCL calls needs Linux")
    if (packaged := Path(__file__).parents[1] / _LIBRARY).is_file():
        return packaged
    beside_bench = find_bench().resolve().parent
    for folder in (beside_bench, beside_bench.parent / "lib/clgauge"):
        if (folder / _LIBRARY).is_file():
            return folder / _LIBRARY
    raise InputError(f"cannot find {_LIBRARY}: it is built with bench, and belongs in {beside_bench}")


class Layer:
    """Counts in a folder of its own under `scratch`, from zero."""

    def __init__(self, scratch: Path) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="layer-", dir=scratch)).absolute()
        (self._folder / "tallies").write_bytes(bytes(_TALLIES * _TALLY.size))
        (self._folder / "names").touch()

    def environment(
        self, driver: Driver | None, inherited: Mapping[str, str], kernels: bool = True
    ) -> dict[str, str]:
        """What to add to `inherited`. The loader is shown the layer alone, and the layer loads the driver."""
        return {
            **(driver.environment(inherited) if driver else {}),
            **dict.fromkeys(LOADER_VARIABLES, str(find_layer())),
            "CLGAUGE_LAYER_DRIVERS": "\n".join(driver.libraries if driver else system_libraries(inherited)),
            "CLGAUGE_LAYER_FOLDER": str(self._folder),
            **({"CLGAUGE_LAYER_KERNELS": "1"} if kernels else {}),
        }

    def read(self) -> Seen:
        tallies = (self._folder / "tallies").read_bytes()
        kinds: dict[str, dict[str, Tally]] = defaultdict(dict)
        for record in os.fsdecode((self._folder / "names").read_bytes()).split("\0")[:-1]:
            index, kind, name = record.split(" ", 2)
            _, count, ns, sampled = _TALLY.unpack_from(tallies, int(index) * _TALLY.size)
            if count:
                kinds[kind][name] = Tally(count, ns * count / sampled if sampled else ns)
        devices = sorted(kinds["device"], key=lambda name: -kinds["device"][name].count)
        return Seen(
            calls=kinds["call"],
            kernels=kinds["kernel"],
            drivers=kinds["driver"],
            devices=[(library, int(index)) for index, library in (name.split(" ", 1) for name in devices)],
            failures=list(kinds["failure"]),
            refusals=list(kinds["refusal"]),
            windows=kinds["window"].get("", Tally(0, 0)),
            overflowed=any(tallies[: _TALLY.size]),
        )


@dataclass(frozen=True)
class Watched(Finished):
    seen: Seen


def watch(
    command: list[str],
    driver: Driver | None,
    scratch: Path,
    environment: Mapping[str, str] | None = None,
    timeout: float | None = None,
    kernels: bool = True,
    quiet: bool = True,
) -> Watched:
    """Runs the command once under the layer, with `environment` added to ours."""
    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
        layer, inherited = Layer(Path(folder)), {**os.environ, **(environment or {})}
        whole = inherited | layer.environment(driver, inherited, kernels)
        return Watched(**vars(run_program(command, whole, scratch, timeout, quiet)), seen=layer.read())
