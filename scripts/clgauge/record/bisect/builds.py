"""Building a commit into a prefix of its own, which is kept for later searches."""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from clgauge.errors import InputError
from clgauge.output import write_whole
from clgauge.record.bisect.cache import exclusive, key
from clgauge.record.bisect.git import Git, environment_outside_git
from clgauge.record.bisect.installed import register_driver
from clgauge.record.bisect.suspects import Unusable
from clgauge.record.display import Display
from clgauge.record.drivers import Driver
from clgauge.record.program import run_logged
from clgauge.record.scratch import refuse_if_full

_SECONDS_FOR_AN_END = 4 * 3600
_TIMES_THE_SLOWEST_BUILD, _LEAST_SECONDS = 10, 60


@dataclass(frozen=True)
class Recipe:
    command: str
    timeout: float | None


class Builds:
    def __init__(self, clone: Git, recipe: Recipe, folder: Path, display: Display) -> None:
        self._git, self.recipe, self._display = clone, recipe, display
        self._folder = folder / key(recipe.command)
        self._slowest_seconds = 0.0

    def driver(self, commit: str, title: str, *, is_end: bool) -> Driver:
        folder = self._folder / commit
        prefix, log, finished = folder / "prefix", folder / "build.log", folder / "seconds"
        with exclusive(folder, f"another bisect is building {title}"):
            if not (finished.is_file() and prefix.is_dir()):
                self._display.say(f"building {title}")
                shutil.rmtree(folder, ignore_errors=True)
                prefix.mkdir(parents=True)
                seconds = self._build(commit, prefix, log, self._timeout(is_end))
                write_whole(finished, f"{seconds:.1f}\n".encode())
            self._slowest_seconds = max(self._slowest_seconds, float(finished.read_bytes()))
            try:
                return register_driver(prefix)
            except InputError as error:
                finished.unlink()
                raise Unusable(f"{error}; see {log}") from error

    def _timeout(self, is_end: bool) -> float:
        usual = max(_TIMES_THE_SLOWEST_BUILD * round(self._slowest_seconds), _LEAST_SECONDS)
        return self.recipe.timeout or (_SECONDS_FOR_AN_END if is_end else usual)

    def _build(self, commit: str, prefix: Path, log: Path, timeout: float) -> float:
        """From a clean tree, or a build that half fails could install what another commit left behind."""
        self._git("checkout", "--quiet", "--force", "--detach", commit)
        self._git("clean", "-ffdxq")
        began, environment = time.monotonic(), {**environment_outside_git(), "CLGAUGE_PREFIX": str(prefix)}
        if ending := run_logged(
            ["/bin/sh", "-c", self.recipe.command], self._git.folder, environment, log, timeout
        ):
            refuse_if_full(prefix.parent, chosen_by="--cache")
            shutil.rmtree(prefix, ignore_errors=True)
            raise Unusable(f"the build {ending}; see {log}")
        return time.monotonic() - began
