"""Running the real programs on PoCL, with or without the fault driver."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]
BUILD = Path(os.environ.get("CLGAUGE_BUILD", REPOSITORY / "build")).absolute()
BENCH = BUILD / "bench"
FAULT_DRIVER = BUILD / "libfault_driver.so"
POCL = Path("/etc/OpenCL/vendors/pocl.icd")
CLGAUGE = [sys.executable, "-m", "clgauge"]
# An empty kernel takes next to no time on the device clock, so a delay there is all but free of noise.
STEADY_ROW = "launch/start_to_end/device"


def needs(program):
    """Marks a test that is skipped on a system without this program. In CI it fails instead."""
    return pytest.mark.skipif(
        not shutil.which(program) and not os.environ.get("CI"), reason=f"needs {program}"
    )


def only_driver(library):
    """The environment in which either ICD loader loads this library alone."""
    return {"OCL_ICD_VENDORS": str(library), "OCL_ICD_FILENAMES": str(library)}


def pocl_library():
    return POCL.read_text().strip()


def faulty(fault="", **settings):
    """The environment for a misbehaving PoCL, such as `faulty("skip", kernel="add", after=3)`."""
    named = {f"CLFAULT_{name.upper()}": str(value) for name, value in settings.items()}
    return {**only_driver(FAULT_DRIVER), "CLFAULT_REAL": pocl_library(), "CLFAULT": fault, **named}


def environment(changes=None):
    """PoCL is the only driver, so that the tests mean the same on a machine with a GPU."""
    ours = {"CLGAUGE_BENCH": str(BENCH), "PYTHONDONTWRITEBYTECODE": ""}  # Each start would compile clgauge.
    return {**os.environ, **only_driver(pocl_library()), **ours, **(changes or {})}


def execute(*command, env=None, **options):
    return subprocess.run(
        list(map(str, command)),
        env=environment(env),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=300,
        **options,
    )


def strict_json(path):
    """Refuses NaN, Infinity and raw control characters, as most readers outside Python do."""

    def refuse(constant):
        raise ValueError(f"{path} holds {constant}")

    return json.loads(path.read_text(encoding="utf-8"), parse_constant=refuse)


@dataclass
class BenchRun:
    returncode: int
    stdout: str
    stderr: str
    path: Path  # of the result file

    @property
    def context(self):
        return strict_json(self.path)["context"]

    @property
    def rows(self):
        """The file's entries by name."""
        return {entry["name"]: entry for entry in strict_json(self.path)["benchmarks"]}

    def having(self, field):
        """The names of the rows with a true `error_occurred`, `skipped`, ..."""
        return {name for name, entry in self.rows.items() if entry.get(field)}
