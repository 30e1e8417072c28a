"""Running a program under the layer, so that its kernels end up as workload files in a folder."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from clgauge.errors import InputError
from clgauge.output import claim_private_folder
from clgauge.record.captured import SIZE_LIMIT, Kernel, LeftOut, tidy, write_workloads
from clgauge.record.drivers import Driver
from clgauge.record.layer import Layer
from clgauge.record.program import run_program
from clgauge.record.program_caches import without_program_caches

DEFAULT_LIMIT_BYTES = 2 << 30
_PARTS = ("records", "code", "data")  # which benchmarks/layer/capture/store.cpp fills


@dataclass(frozen=True)
class Capture:
    status: int | None  # the program's; None if it was interrupted
    ending: str  # such as "exited with 1"; empty if all went well
    kernels: list[Kernel]  # the greatest share first
    left_out: list[LeftOut]
    size_bytes: int
    reached_limit: bool


def capture(
    command: Sequence[str],
    folder: Path,
    *,
    driver: Driver | None = None,
    environment: Mapping[str, str] | None = None,
    limit_bytes: int = DEFAULT_LIMIT_BYTES,
    only: Sequence[str] = (),
    quiet: bool = False,
) -> Capture:
    """`folder` must be new or empty. Unless a kernel was launched, nothing is left in it."""
    is_new = claim_private_folder(folder)
    for part in _PARTS:  # Of two captures into one folder, the second fails here.
        (folder / part).mkdir(mode=0o700)
    variables = {"CLGAUGE_CAPTURE": str(folder.absolute()), "CLGAUGE_CAPTURE_LIMIT": str(limit_bytes)}
    if only:
        variables["CLGAUGE_CAPTURE_ONLY"] = f" {' '.join(only)} "
    try:
        with tempfile.TemporaryDirectory(prefix="clgauge-", ignore_cleanup_errors=True) as name:
            scratch, inherited = Path(name), {**os.environ, **(environment or {}), **variables}
            layer = Layer(scratch)
            inherited |= without_program_caches(inherited, scratch) | layer.environment(driver, inherited)
            try:
                finished = run_program(list(command), inherited, scratch, None, quiet)
                status, ending = finished.status, finished.ending
            except KeyboardInterrupt:  # which is how a server or a player is ended
                status, ending = None, "was interrupted"
            seen = layer.read()
        if not seen.kernels:
            if ending:
                raise InputError(f"the program {ending} before it had launched a kernel")
            raise InputError(seen.silence or "the program called OpenCL, but launched no kernel")
    except (InputError, OSError):
        _give_back(folder, is_new)
        raise
    kernels, left_out = write_workloads(folder, seen, only)
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    return Capture(status, ending, kernels, left_out, size, any(SIZE_LIMIT in text for text in seen.refusals))


def _give_back(folder: Path, is_new: bool) -> None:
    tidy(folder, [])
    for made in [folder / "code", folder / "data", *[folder] * is_new]:
        with suppress(OSError):  # The program put something there.
            made.rmdir()
