"""The shell command that measures one row again."""

import re
import shlex
from collections.abc import Collection, Sequence
from contextlib import suppress

from clgauge.results.capabilities import CAPABILITY
from clgauge.results.names import EXIT_ROW, axes, clock, family
from clgauge.results.reading import Process

# Google Benchmark's filter is a POSIX extended expression, in which `re.escape`'s `\-` is an error.
_REGEX_SYNTAX = re.compile(r"[.\[\\()*+?{|^$]")
_ASSIGNMENT = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)=(.*)", re.DOTALL)
_HOME = r"\$HOME(?![A-Za-z0-9_])"
_DEVICE_KEYS = ("clgauge.device", "opencl.device_id", "opencl.device_name")  # the surest first
_MOST_NAMES = 8


def reproduce_command(name: str, processes: Sequence[Process]) -> str:
    """With the row's own size, and the driver, settings and flags of a process in which it failed, if any."""
    holding = [process for process in processes if name in process.rows]
    process = min(holding, key=lambda one: one.rows[name].ok, default=processes[0])
    if name.startswith(CAPABILITY):
        return " ".join([*_environment(process), "clinfo --raw"])
    if process.text("clgauge.command"):
        return " ".join([*_environment(process), "clgauge run", _command_options(name, process)])
    flags = _recorded_flags(process)
    if clock(name) and (size := axes(name).get("n")):  # Another machine's default sizes may lack it.
        flags = [*(flag for flag in flags if not flag.startswith("--sizes=")), f"--sizes={size}"]
    if name != EXIT_ROW:  # Other programs' rows have Google Benchmark's options appended.
        flags.append(
            f"--benchmark_filter=^{_escaped(name)}" + ("$" if process.text("clgauge.format") else "(/|$)")
        )
    program = _shell_word(process.text("executable") or "bench")
    return " ".join([*_environment(process), program, *map(_quoted_flag, flags)])


def flags_for(names: Collection[str], process: Process) -> str:
    """For `run` or `ab`, quoted for a shell: they measure these rows again, or their families if many."""
    if process.text("clgauge.command"):
        return _command_options(min(names), process)
    chosen = names if len(names) <= _MOST_NAMES else set(map(family, names))
    rows = f"--benchmark_filter=^({'|'.join(map(_escaped, sorted(chosen)))})(/|$)"
    return " ".join(map(_quoted_flag, ["--", *_recorded_flags(process), rows]))


def assignment(name: str, value: str) -> str:
    """The value may refer to the home folder and to the variable's own earlier value, and to nothing else."""
    return f"{name}=" + _shell_word(value, rf"{_HOME}|^\${name}\Z|{re.escape(inherited_tail(name))}\Z")


def inherited_tail(name: str) -> str:
    """Ends a search path. If the variable is empty it adds no colon, which would name the current folder."""
    return f"${{{name}:+:${name}}}"


def _command_options(name: str, process: Process) -> str:
    """The command's own shell fills in its references."""
    program, text = family(name).removeprefix("app/"), process.text("clgauge.command")
    return f"--name={shlex.quote(program)} --command={shlex.quote(text)}"


def _recorded_flags(process: Process) -> list[str]:
    device = next(filter(None, map(process.text, _DEVICE_KEYS)), "")
    return [*([f"--device={device}"] if device else []), *process.texts("clgauge.arguments")]


def _escaped(name: str) -> str:
    return _REGEX_SYNTAX.sub(r"\\\g<0>", name)


def _environment(process: Process) -> list[str]:
    settings = [f"{key[4:]}={process.text(key)}" for key in process.context if key.startswith("env.")]
    with suppress(ValueError):  # Unbalanced quotes: not what `clgauge run` wrote.
        settings += shlex.split(process.text("clgauge.environment"))
    values = {match[1]: match[2] for match in map(_ASSIGNMENT.fullmatch, settings) if match}
    return [assignment(name, value) for name, value in values.items()]


def _quoted_flag(flag: str) -> str:
    """`--name='value'` reads better than `'--name=value'`."""
    return "=".join(map(_shell_word, flag.split("=", 1)))


def _shell_word(text: str, references: str = _HOME) -> str:
    """All is quoted as text, except the `references` to variables that stand for what files leave out."""
    parts = enumerate(re.split(f"({references})", text))
    return "".join(f'"{part}"' if at % 2 else shlex.quote(part) for at, part in parts if part) or "''"
