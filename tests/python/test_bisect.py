"""`clgauge bisect` on PoCL, behind copies of the fault driver."""

import json
import shlex
import shutil

from throwaway_driver import BUILD, add_commits, broken_builds, installing

from programs import BUILD as PROGRAMS
from programs import FAULT_DRIVER, STEADY_ROW, faulty, pocl_library
from recordings import BRIEF, COUNT

JSON = ["--format=json", "--cache=cache"]


def answers(done):
    assert done.stdout, done.stderr
    return [(step["driver"], step["answer"]) for step in json.loads(done.stdout)["steps"]]


def test_the_first_slow_one_of_installed_drivers(clgauge, wrapped_bench, tmp_path):
    drivers = ["old.so", "slow.so", "later.so"]
    for name in drivers:
        shutil.copy(FAULT_DRIVER, tmp_path / name)
    env = wrapped_bench() | faulty("delay", microseconds=2400) | {"CLFAULT_MICROSECONDS_old": "2000"}

    done = clgauge("bisect", *drivers, *JSON, "--", f"--benchmark_filter={STEADY_ROW}", *BRIEF, env=env)

    assert answers(done) == [("later.so", "bad"), ("slow.so", "bad"), ("slow.so", "bad")]
    found = json.loads(done.stdout)
    assert (done.returncode, found["first_bad"], found["last_good"]) == (0, "slow.so", "old.so")


def test_a_wrong_answer_among_commits_that_do_not_load(clgauge, wrapped_bench, tmp_path):
    broken = broken_builds(FAULT_DRIVER, pocl_library())
    unloadable = [broken["installs no library"], broken["crashes on loading"]]
    builds = [installing(FAULT_DRIVER, "fine"), *unloadable, installing(FAULT_DRIVER, "wrong")]
    commits = add_commits(tmp_path / "driver", builds)
    env = wrapped_bench() | faulty() | {"CLFAULT_wrong": "skip", "CLFAULT_unloadable": "crash_on_load"}
    ends = ["--repo=driver", f"--good={commits[0]}", "--bad=main", f"--build={BUILD}"]

    done = clgauge("bisect", *ends, *JSON, "--", f"--benchmark_filter={COUNT}", *BRIEF, env=env)

    assert dict(answers(done)) == dict(zip(commits[1:], ["skipped", "skipped", "bad"], strict=True))
    assert (done.returncode, json.loads(done.stdout)["candidates"]) == (3, commits[1:])


def test_a_program_that_crashes_on_a_later_driver(clgauge, tmp_path, kernel_cache):
    drivers = ["old.so", "crashing.so"]
    sample = f"--command=POCL_CACHE_DIR={kernel_cache} exec {shlex.quote(str(PROGRAMS / 'sample_program'))}"
    for name in drivers:
        shutil.copy(FAULT_DRIVER, tmp_path / name)

    done = clgauge("bisect", *drivers, *JSON, sample, env=faulty() | {"CLFAULT_crashing": "crash"})

    assert (done.returncode, answers(done)) == (0, [("crashing.so", "bad")] * 2)
