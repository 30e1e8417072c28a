"""A git repository of a driver whose history is known, for trying `clgauge bisect`.

Each commit's `build.sh` installs a copy of the fault driver, whose file name chooses its behaviour: the copy
`slow.so` reads CLFAULT_PERCENT_slow, and so on.
"""

import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

BUILD = "sh build.sh"
_VENDORS = '"$CLGAUGE_PREFIX/etc/OpenCL/vendors"'


def installing(fault_driver: Path, name: str) -> str:
    library = f'"$CLGAUGE_PREFIX/{name}.so"'
    return f"cp {shlex.quote(str(fault_driver))} {library} && {_registering(library)}"


def broken_builds(fault_driver: Path, system_library: str) -> dict[str, str]:
    """The ways in which a commit cannot be judged. The last needs CLFAULT_unloadable=crash_on_load."""
    return {
        "fails": "echo no compiler; exit 1",
        "installs nothing": "true",
        "names the system's driver": _registering(shlex.quote(system_library)),
        "installs no library": f'echo text >"$CLGAUGE_PREFIX/x.so" && {_registering("$CLGAUGE_PREFIX/x.so")}',
        "crashes on loading": installing(fault_driver, "unloadable"),
    }


def git(repository: Path, *arguments: str) -> str:
    settings = ["user.name=Nobody", "user.email=nobody@example.org", "commit.gpgSign=false"]
    command = ["git", "-C", str(repository), *(word for each in settings for word in ("-c", each))]
    return subprocess.run([*command, *arguments], check=True, capture_output=True, text=True).stdout.strip()


def add_commits(repository: Path, builds: Sequence[str]) -> list[str]:
    """One commit for each text of `build.sh`, on top of what the repository has."""
    repository.mkdir(exist_ok=True)
    git(repository, "init", "--initial-branch=main")
    for number, build in enumerate(builds):
        (repository / "build.sh").write_text(f"{build}\n", encoding="utf-8")
        git(repository, "add", "build.sh")
        git(repository, "commit", "--allow-empty", f"--message=Change {number}")
    return git(repository, "rev-list", "--reverse", f"--max-count={len(builds)}", "HEAD").split()


def _registering(library: str) -> str:
    return f"mkdir -p {_VENDORS} && echo {library} >{_VENDORS}/throwaway.icd"
