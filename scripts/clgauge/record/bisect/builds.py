"""Building a commit into a prefix of its own, which is kept for later searches."""

import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from clgauge.errors import InputError
from clgauge.output import write_whole
from clgauge.record.bisect.cache import exclusive, key
from clgauge.record.bisect.git import Git, environment_outside_git
from clgauge.record.bisect.installed import register_driver
from clgauge.record.bisect.suspects import Unusable
from clgauge.record.child import polls
from clgauge.record.display import Display
from clgauge.record.drivers import Driver
from clgauge.record.scratch import refuse_if_full

_SECONDS_FOR_AN_END = 4 * 3600
_TIMES_THE_SLOWEST_BUILD, _LEAST_SECONDS = 10, 60
_POLL_SECONDS = 0.5
# When its standard input closes, as it does however clgauge ends, all that the build has started is killed.
# SIGTERM comes first, for tools such as Ninja that must pass it on to process groups of their own.
_ON_A_LIFELINE = """
exec 3<&0 </dev/null
(trap '' TERM; read _ <&3; kill -TERM 0; sleep 1; kill -KILL 0) &
exec sh -c "$0" 3<&-
"""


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
        began = time.monotonic()
        status = self._run(prefix, log, timeout)
        if status == 0:
            return time.monotonic() - began
        refuse_if_full(prefix.parent, chosen_by="--cache")
        shutil.rmtree(prefix, ignore_errors=True)
        ending = f"timed out after {timeout:g} s" if status is None else f"exited with {status}"
        last_words = "".join(f" ({line[:200]})" for line in log.read_text(errors="replace").splitlines()[-1:])
        raise Unusable(f"the build {ending}{last_words}; see {log}")

    def _run(self, prefix: Path, log: Path, timeout: float) -> int | None:
        """The exit status, or None after the time-out."""
        with (
            log.open("wb") as output,
            subprocess.Popen(
                ["sh", "-c", _ON_A_LIFELINE, self.recipe.command],
                cwd=self._git.folder,
                env={**environment_outside_git(), "CLGAUGE_PREFIX": str(prefix)},
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,
            ) as build,
        ):
            for _ in polls(timeout, _POLL_SECONDS):
                try:
                    return build.wait(_POLL_SECONDS)
                except subprocess.TimeoutExpired:
                    self._display.draw_if_due()
        return None
