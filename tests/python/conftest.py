"""Fixtures that run the real programs and commands, in the test's own temporary folder."""

import itertools
import os

import pytest

from in_process import command
from programs import BENCH, CLGAUGE, BenchRun, execute
from synthetic import write_run


@pytest.fixture(scope="session")
def kernel_cache(tmp_path_factory):
    """One for all workers: compiling is most of what the tests' time goes to."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "kernels"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture
def bench(tmp_path, kernel_cache):
    """`bench(*flags, env=...)`, with a result file and a tiny time budget unless the flags say otherwise."""
    numbers = itertools.count()

    def run(*flags, env=None):
        path = tmp_path / f"bench-{next(numbers)}.json"
        defaults = {"--benchmark_out": path, "--benchmark_min_time": 0.001, "--kernel_cache": kernel_cache}
        given = {str(flag).partition("=")[0] for flag in flags}
        added = [f"{name}={value}" for name, value in defaults.items() if name not in given]
        done = execute(BENCH, *flags, *added, env=env, cwd=tmp_path)
        return BenchRun(done.returncode, done.stdout, done.stderr, path)

    return run


@pytest.fixture
def clgauge(tmp_path):
    """`clgauge(*arguments, env=...)` as a process of its own."""
    return lambda *arguments, **options: execute(*CLGAUGE, *arguments, cwd=tmp_path, **options)


@pytest.fixture(scope="session")
def wrapped_bench(tmp_path_factory, kernel_cache):
    """The environment in which clgauge's bench is a shell script: `before`, the real bench, then `after`.

    Unlike clgauge, it keeps the kernels that earlier tests have compiled.
    """

    def environment(before="", flags="", after=""):
        script = tmp_path_factory.mktemp("wrapper") / "bench"
        command = f'"{BENCH}" "$@" {flags} --kernel_cache="{kernel_cache}"'
        script.write_text(f"#!/bin/bash\n{before}\n{'' if after else 'exec'} {command}\n{after}\n")
        script.chmod(0o755)
        return {"CLGAUGE_BENCH": str(script)}

    return environment


@pytest.fixture
def compare(tmp_path):
    """Compares a run of each set of rows. `old` and `new` go to `write_run`; other keywords, to both."""

    def run(old_rows, new_rows, *flags, old=None, new=None, **both):
        write_run(tmp_path / "old", old_rows, **both | (old or {}))
        write_run(tmp_path / "new", new_rows, **{"version": "2.0"} | both | (new or {}))
        return command("compare", tmp_path / "old", tmp_path / "new", *flags)

    return run


@pytest.fixture
def write(tmp_path):
    """`write(name, content)` gives the flag that runs that file."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return f"--kernel={path}"

    return write_file
