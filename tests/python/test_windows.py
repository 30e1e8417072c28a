"""What can be shown of Windows without it. tests/install/wine.sh runs the real programs."""

import pkgutil
import sys

import pytest

import clgauge
from clgauge.record.child import ending_of
from programs import execute

UNIX_ONLY_MODULES = ("fcntl", "grp", "pty", "pwd", "resource", "termios", "tty")


def test_every_command_loads_without_unix_s_modules():
    hidden = f"import sys; sys.modules.update(dict.fromkeys({UNIX_ONLY_MODULES}))"
    found = pkgutil.walk_packages(clgauge.__path__, "clgauge.")  # Commands import most of them only when run.
    modules = [
        one.name
        for one in found
        if not one.name.endswith(("__main__", ".keeper")) and "clgauge_layer" not in one.name
    ]
    done = execute(
        sys.executable, "-c", f"{hidden}; import {', '.join(modules)}; clgauge.cli.main()", "--help"
    )
    assert done.returncode == 0, done.stderr
    assert "compare" in done.stdout


def test_an_exception_of_windows_is_a_crash_and_its_ctrl_c_is_not():
    assert ending_of(0xC0000005, [], 1) == "crashed with exception 0xC0000005"
    with pytest.raises(KeyboardInterrupt):
        ending_of(0xC000013A, [], 1)
