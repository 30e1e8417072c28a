"""The shell command that measures one row again."""

import re
import shlex
from collections.abc import Collection
from contextlib import suppress

from clgauge.names import axes, clock, family
from clgauge.results import Process

# Google Benchmark's filter is a POSIX extended expression, in which `re.escape`'s `\-` is an error.
_REGEX_SYNTAX = re.compile(r"[.\[\\()*+?{|^$]")
_ASSIGNMENT = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)=(.*)", re.DOTALL)
_DEVICE_KEYS = ("clgauge.device", "opencl.device_id", "opencl.device_name")  # the surest first
_MOST_NAMES = 8


def reproduce_command(name: str, process: Process) -> str:
    """With the driver, settings, device and flags of this process, and the row's own size."""
    device = next(filter(None, map(process.text, _DEVICE_KEYS)), "")
    flags = process.texts("clgauge.arguments")
    if clock(name) and (size := axes(name).get("n")):  # Another machine's default sizes may lack it.
        flags = [*(flag for flag in flags if not flag.startswith("--sizes=")), f"--sizes={size}"]
    words = [
        process.text("executable") or "bench",
        *([f"--device={device}"] if device else []),
        *flags,
        # Other programs' rows have Google Benchmark's options appended.
        f"--benchmark_filter=^{_escaped(name)}" + ("$" if process.text("clgauge.format") else "(/|$)"),
    ]
    return " ".join([*_environment(process), shlex.quote(words[0]), *map(_quoted_flag, words[1:])])


def filter_flag(names: Collection[str]) -> str:
    """The flag, quoted for a shell, that selects these rows, or their whole families if they are many."""
    chosen = names if len(names) <= _MOST_NAMES else set(map(family, names))
    return _quoted_flag(f"--benchmark_filter=^({'|'.join(map(_escaped, sorted(chosen)))})(/|$)")


def _escaped(name: str) -> str:
    return _REGEX_SYNTAX.sub(r"\\\g<0>", name)


def _environment(process: Process) -> list[str]:
    settings = [f"{key[4:]}={process.text(key)}" for key in process.context if key.startswith("env.")]
    with suppress(ValueError):  # Unbalanced quotes: not what `clgauge run` wrote.
        settings += shlex.split(process.text("clgauge.environment"))
    values = {match[1]: match[2] for match in map(_ASSIGNMENT.fullmatch, settings) if match}
    return [f"{name}={shlex.quote(value)}" for name, value in values.items()]


def _quoted_flag(flag: str) -> str:
    """`--name='value'` reads better than `'--name=value'`."""
    return "=".join(map(shlex.quote, flag.split("=", 1)))
