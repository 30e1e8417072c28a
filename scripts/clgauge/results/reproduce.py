"""The shell commands that measure rows again, or explain one."""

import re
import shlex
from collections.abc import Collection, Sequence
from contextlib import suppress

from clgauge.results.capabilities import CAPABILITY
from clgauge.results.names import EXIT_ROW, axes, clock, family, is_control
from clgauge.results.process import Process

# Google Benchmark's filter is a POSIX extended expression, in which `re.escape`'s `\-` is an error.
_REGEX_SYNTAX = re.compile(r"[.\[\\()*+?{|^$]")
_ASSIGNMENT = re.compile(r"([A-Za-z_][A-Za-z0-9_]*)=(.*)", re.DOTALL)
_HOME = r"\$HOME(?![A-Za-z0-9_])"
_DEVICE_KEYS = ("clgauge.device", "opencl.device_id", "opencl.device_name")  # the surest first
MOST_NAMED_ROWS = 40  # in the filter of a command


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
        exactly = filter_for(name)
        flags.append(exactly if process.text("clgauge.format") else f"{exactly.removesuffix('$')}(/|$)")
    program = _shell_word(process.text("executable") or "bench")
    return " ".join([*_environment(process), program, *map(_quoted_flag, flags)])


def explain_command(name: str, old: Sequence[Process], new: Sequence[Process]) -> str:
    """Empty for what `explain` cannot run."""
    before, after = (next((one for one in side if name in one.rows), side[0]) for side in (old, new))
    if not (clock(name) and after.text("clgauge.format")) or is_control(name):
        return ""
    words = ["clgauge explain", *_two_sides(before, after, shlex.quote(name))]
    if command := after.text("clgauge.command"):
        return " ".join([*words, f"--command={shlex.quote(command)}"])
    return " ".join([*words, *_for_bench(_recorded_flags(after))])


def run_command(names: Collection[str], process: Process, options: str) -> str:
    """Records these rows again, with the process's driver, settings and flags."""
    driver = process.text("clgauge.driver")
    named = ["--driver", _shell_word(driver)] if driver else []
    return " ".join([*_own_settings(process), "clgauge run", options, *named, *_measuring(names, process)])


def ab_command(names: Collection[str], old: Process, new: Process) -> str:
    return " ".join(["clgauge ab", *_two_sides(old, new), *_measuring(names, new)])


def filter_for(name: str) -> str:
    return f"--benchmark_filter=^{_escaped(name)}$"


def assignment(name: str, value: str) -> str:
    """The value may refer to the home folder and to the variable's own earlier value, and to nothing else."""
    return f"{name}=" + _shell_word(value, rf"{_HOME}|^\${name}\Z|{re.escape(inherited_tail(name))}\Z")


def inherited_tail(name: str) -> str:
    """Ends a search path. If the variable is empty it adds no colon, which would name the current folder."""
    return f"${{{name}:+:${name}}}"


def _two_sides(old: Process, new: Process, *arguments: str) -> list[str]:
    """Drivers, further arguments and settings. OLD_DRIVER stands for one that an upgrade has replaced."""
    old_driver, new_driver = (_shell_word(one.text("clgauge.driver") or "system") for one in (old, new))
    old_settings, new_settings = _own_settings(old), _own_settings(new)
    is_one_session = old.text("clgauge.ab") and old.text("clgauge.ab") == new.text("clgauge.ab")
    if (old_driver, old_settings) == (new_driver, new_settings) and not is_one_session:
        old_driver = "OLD_DRIVER"
    return [
        *(old_driver, new_driver, *arguments),
        *(f"--old-env={setting}" for setting in old_settings),
        *(f"--new-env={setting}" for setting in new_settings),
    ]


def _measuring(names: Collection[str], process: Process) -> list[str]:
    """A filter for whole families would also bring the rows that are not in the default set."""
    if process.text("clgauge.command"):
        return [_command_options(min(names), process)]
    exactly = f"--benchmark_filter=^({'|'.join(map(_escaped, sorted(names)))})$"
    return _for_bench([*_recorded_flags(process), *([exactly] if len(names) <= MOST_NAMED_ROWS else [])])


def _for_bench(flags: Sequence[str]) -> list[str]:
    return ["--", *map(_quoted_flag, flags)] if flags else []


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


def _own_settings(process: Process) -> list[str]:
    """Less those that load a named driver, which clgauge sets itself."""
    loading = {word.partition("=")[0] for word in process.text("clgauge.environment").split()}
    return [setting for setting in _environment(process) if setting.partition("=")[0] not in loading]


def _quoted_flag(flag: str) -> str:
    """`--name='value'` reads better than `'--name=value'`."""
    return "=".join(map(_shell_word, flag.split("=", 1)))


def _shell_word(text: str, references: str = _HOME) -> str:
    """All is quoted as text, except the `references` to variables that stand for what files leave out."""
    parts = enumerate(re.split(f"({references})", text))
    return "".join(f'"{part}"' if at % 2 else shlex.quote(part) for at, part in parts if part) or "''"
