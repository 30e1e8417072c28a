"""The shell command that measures one row again."""

import re
import shlex
from contextlib import suppress

from clgauge.results import Process

# Google Benchmark's filter is a POSIX extended expression, in which `re.escape`'s `\-` is an error.
_REGEX_SYNTAX = re.compile(r"[.\[\\()*+?{|^$]")
_ASSIGNMENT = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)=(.*)", re.DOTALL)


def reproduce_command(name: str, process: Process) -> str:
    """With the driver, settings, device and flags of this process."""
    # Other programs' rows have Google Benchmark's options appended.
    end = "$" if process.text("clgauge.format") else "(/|$)"
    device = process.text("opencl.device_id") or process.text("opencl.device_name")
    words = [
        process.text("executable") or "bench",
        *([f"--device={device}"] if device else []),
        *process.texts("clgauge.arguments"),
        "--benchmark_filter=^" + _REGEX_SYNTAX.sub(r"\\\g<0>", name) + end,
    ]
    return " ".join([*_environment(process), shlex.quote(words[0]), *map(_quoted_flag, words[1:])])


def _environment(process: Process) -> list[str]:
    settings = [f"{key[4:]}={process.text(key)}" for key in process.context if key.startswith("env.")]
    with suppress(ValueError):  # Unbalanced quotes: not what `clgauge run` wrote.
        settings += shlex.split(process.text("clgauge.environment"))
    values = {match[1]: match[2] for match in map(_ASSIGNMENT.fullmatch, settings) if match}
    return [f"{name}={shlex.quote(value)}" for name, value in values.items()]


def _quoted_flag(flag: str) -> str:
    """`--name='value'` reads better than `'--name=value'`."""
    return "=".join(map(shlex.quote, flag.split("=", 1)))
