"""Running git in one repository."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from clgauge.errors import InputError


def environment_outside_git() -> dict[str, str]:
    """Under a git hook, variables such as GIT_DIR would lead every command to the user's repository."""
    return {name: value for name, value in os.environ.items() if name not in _repository_variables()}


@cache
def _repository_variables() -> list[str]:
    if not shutil.which("git"):
        raise InputError("cannot find git, which --repo needs")
    return subprocess.check_output(["git", "rev-parse", "--local-env-vars"], text=True).split()


class Git:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __call__(self, *arguments: str) -> str:
        done = self.attempt(*arguments)
        if done.returncode:
            complaint = " ".join(done.stderr.split()) or f"exit {done.returncode}"
            raise InputError(f"git {arguments[0]} failed in {self.folder}: {complaint}")
        return done.stdout.rstrip("\n")

    def attempt(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["git", "-C", str(self.folder), *arguments],
            env=environment_outside_git(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )

    def commit(self, revision: str) -> str:
        found = self.attempt("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        if found.returncode:
            raise InputError(f"{revision} names no commit in {self.folder}")
        return found.stdout.strip()
