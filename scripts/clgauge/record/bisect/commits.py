"""The commits between a good and a bad one, searched by `git bisect` in a clone of our own."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from clgauge.errors import InputError
from clgauge.record.bisect.builds import Builds, Recipe
from clgauge.record.bisect.cache import exclusive, key
from clgauge.record.bisect.git import Git
from clgauge.record.bisect.suspects import Answer
from clgauge.record.display import Display
from clgauge.record.drivers import Driver

_SEARCH_IS_OVER = (2, 3)  # `git bisect` has only skipped commits left, or found a merge base to be bad


class Commits:
    def __init__(self, clone: Git, good: str, bad: str, builds: Builds) -> None:
        self._git, self._builds = clone, builds
        self.good, self.bad = good, bad
        self._marked = {good, bad}
        clone("bisect", "start", "--no-checkout", bad, good)

    def identity(self) -> list[str]:
        return [self.good, self.bad, repr(self._builds.recipe)]

    def title(self, name: str) -> str:
        return self._git("log", "-1", "--no-show-signature", "--abbrev=12", "--format=%h %s", name)

    def driver(self, name: str) -> Driver:
        return self._builds.driver(name, self.title(name), is_end=name in (self.good, self.bad))

    def next(self) -> str | None:
        proposed = self._git.commit("BISECT_HEAD")
        # With one candidate left, git's proposal is stale, or a merge base that the confirmation will try.
        return proposed if proposed not in self._marked and len(self.candidates()) > 1 else None

    def mark(self, name: str, answer: Answer) -> None:
        self._marked.add(name)
        done = self._git.attempt("bisect", answer if answer in ("good", "bad") else "skip", name)
        if done.returncode not in (0, *_SEARCH_IS_OVER):
            raise InputError(f"git bisect failed in {self._git.folder}: {done.stderr.strip()}")

    def candidates(self) -> list[str]:
        order = "--topo-order", "--reverse"
        return self._git("rev-list", *order, "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*").split()

    def parents(self, name: str) -> list[str]:
        return self._git("rev-parse", f"{name}^@").split()


@contextmanager
def open_commits(
    repository: Path, ends: tuple[str, str], recipe: Recipe, cache: Path, display: Display
) -> Iterator[Commits]:
    """The user's repository is only read."""
    theirs = Git(repository)
    objects = str((repository / theirs("rev-parse", "--git-common-dir")).resolve())
    good, bad = map(theirs.commit, ends)
    if theirs.attempt("merge-base", "--is-ancestor", bad, good).returncode == 0:
        raise InputError(f"--bad {ends[1]} is no later than --good {ends[0]}")
    if theirs.attempt("config", "--get-regexp", r"^remote\..*\.promisor$").stdout:
        raise InputError(f"{repository} is a partial clone, which lacks old files; clone it without --filter")
    # Always in the same place, so that a compiler's cache recognises the files.
    clone = Git(cache / "sources" / key(objects))
    with exclusive(clone.folder, f"another bisect is using {repository}"):
        shutil.rmtree(clone.folder, ignore_errors=True)
        try:
            Git(cache)("clone", "--quiet", "--shared", "--no-checkout", "--", objects, str(clone.folder))
            yield Commits(clone, good, bad, Builds(clone, recipe, cache / "builds", display))
        finally:
            shutil.rmtree(clone.folder, ignore_errors=True)
