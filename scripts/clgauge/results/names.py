"""What a row's name, `family/variant/clock[/axis:value...]`, says about the row."""

import re
from functools import cache

EXIT_ROW = "bench/exit"  # The failed row that stands for a crash or a hang after the last real one.
PROGRAM_TOTAL = "total/wall"  # in a family `app/NAME`

_RUN_OPTION = re.compile(
    r"/(?:(?:manual|real|process)_time|(?:iterations|repeats|min_time|min_warmup_time):[\d.]+)(?=/|$)"
)


@cache
def without_run_options(name: str) -> str:
    """The name less what Google Benchmark appends, which is no part of a row's identity."""
    return _RUN_OPTION.sub("", name)


def family(name: str) -> str:
    """Such as `count`. A user's kernel or program is a family of its own: `kernel/NAME` or `app/NAME`."""
    parts = name.split("/")
    return "/".join(parts[:2]) if parts[0] in ("kernel", "app") else parts[0]


def variant(name: str) -> str:
    return name.removeprefix(family(name)).removeprefix("/").partition("/")[0]


def total_of(name: str) -> str:
    """The row of the whole program, if this is one of a program's kernels or calls."""
    is_part = name.startswith("app/") and variant(name).startswith(("kernel:", "call:"))
    return f"{family(name)}/{PROGRAM_TOTAL}" if is_part else ""


def clock(name: str) -> str:
    """`wall` or `device`, or nothing for a row from another suite."""
    return next((part for part in reversed(name.split("/")[1:]) if part in ("wall", "device")), "")


def axes(name: str) -> dict[str, str]:
    return dict(part.split(":", 1) for part in name.split("/")[1:] if ":" in part)


def is_host_transfer(name: str) -> bool:
    return family(name) == "transfer" and clock(name) == "wall"


def is_control(name: str) -> bool:
    """Whether the row uses no OpenCL, and so shows a change of the machine rather than of the driver."""
    # Other suites' rows have no clock, and may mean anything by `host`.
    return not name.startswith("kernel/") and variant(name).startswith("host") and bool(clock(name))
