"""`clgauge bisect` with real repositories and builds, whose drivers are simulated."""

from pathlib import Path

import pytest
from throwaway_driver import BUILD, add_commits, git

from clgauge.record.duel import Duels
from in_process import command
from recordings import in_background, wait_until
from simulated_duels import A, SimulatedDuels


def taking(time):
    """The library holds the time, after the name by which a driver is recognised."""
    return f'echo clIcdGetPlatformIDsKHR {time} >"$CLGAUGE_PREFIX/libsimulated.so"'


FINE, SLOW = taking(1), taking(2)


@pytest.fixture
def repository(tmp_path):
    return tmp_path / "a driver"


@pytest.fixture
def bisect(tmp_path, repository, monkeypatch):
    def simulated(_, old, new, *question):
        times = {side.title: Path(side.driver.libraries[0]).read_text().split()[1] for side in (old, new)}
        return SimulatedDuels(lambda title: {A: float(times[title])}).run(old, new, *question)

    monkeypatch.setattr(Duels, "run", simulated)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setenv("BUILT", str(tmp_path / "built"))

    def run(good, bad="HEAD", *options, build=f'git rev-parse HEAD >>"$BUILT"; {BUILD}'):
        (tmp_path / "built").write_text("")
        ends = ["--repo", repository, "--good", good, "--bad", bad, "--build", build]
        done = command("bisect", *ends, "--cache", tmp_path / "cache", "--format=json", *options)
        done.built = (tmp_path / "built").read_text().split()
        return done

    return run


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_dirty_checkout_in_the_middle_of_a_bisect_stays_as_it_was(bisect, repository, monkeypatch):
    commits = add_commits(repository, [FINE] * 3 + [SLOW] * 4)
    git(repository, "bisect", "start", "main", commits[0])
    (repository / "build.sh").write_text("exit 1")
    (repository / "notes").write_text("untracked")
    before = files_in(repository)
    monkeypatch.setenv("GIT_DIR", str(repository / ".git"))  # as in a hook

    done = bisect(commits[0], "main")

    assert (done.exit_code, done.json["first_bad"], done.json["last_good"]) == (0, commits[3], commits[2])
    assert files_in(repository) == before


def test_builds_are_reused_only_for_the_same_command(bisect, repository):
    commits = add_commits(repository, [FINE, FINE, SLOW, SLOW])

    first, again = bisect(commits[0]), bisect(commits[0])
    other = bisect(commits[0], build=f'echo other >>"$BUILT"; {BUILD}')

    assert sorted(first.built) == sorted(commits)
    assert (again.built, again.json["first_bad"], len(other.built)) == ([], commits[2], 4)


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (f"{SLOW}; echo no compiler; exit 2", "the build exited with 2 (no compiler)"),
        ("true", "installed no driver"),
        ('cp left-behind.so "$CLGAUGE_PREFIX"', "the build exited with 1"),
        ('echo libpocl.so.2 >"$CLGAUGE_PREFIX/a.icd"', "is no file inside $CLGAUGE_PREFIX"),
        ('ln -s /bin/sh "$CLGAUGE_PREFIX/a.so"; echo a.so >"$CLGAUGE_PREFIX/a.icd"', "is no file inside"),
        (f"{SLOW}; sleep 600", "timed out after 1 s"),
    ],
)
def test_a_commit_without_a_driver_of_its_own_is_never_blamed(bisect, repository, build, reason):
    littering = f'{SLOW}; cp "$CLGAUGE_PREFIX/libsimulated.so" left-behind.so'
    commits = add_commits(repository, [FINE, build, littering])

    done = bisect(commits[0], "HEAD", "--build-timeout=1")

    assert (done.exit_code, done.json["first_bad"], done.json["candidates"]) == (3, None, commits[1:])
    assert done.json["steps"][1]["answer"] == "skipped"
    assert reason in done.json["steps"][1]["reason"]


@pytest.mark.parametrize("culprit", ["branch", "merge"])
def test_a_history_with_a_merge(bisect, repository, culprit):
    base = add_commits(repository, [FINE, FINE, FINE])
    git(repository, "checkout", "-b", "side", base[1])
    side = add_commits(repository, [f"{FINE} # side", SLOW if culprit == "branch" else FINE])
    git(repository, "checkout", "main")
    git(repository, "merge", "--no-commit", "--no-ff", "side")
    merge, _ = add_commits(repository, [SLOW, SLOW])

    found = bisect(base[0]).json

    parents = [step["against"] for step in found["steps"] if step["purpose"] == "confirmation"]
    expected = (side[1], [side[0]]) if culprit == "branch" else (merge, [base[2], side[1]])
    assert (found["first_bad"], parents) == expected


@pytest.mark.parametrize(("fork", "is_named"), [(FINE, True), (SLOW, False)])
def test_a_good_end_on_a_release_branch(bisect, repository, fork, is_named):
    base, _, culprit = add_commits(repository, [fork, fork, SLOW])
    git(repository, "checkout", "-b", "release", base)
    add_commits(repository, [f"{FINE} # release"])

    assert bisect("release", "main").json["first_bad"] == (culprit if is_named else None)


def test_an_interrupted_search_goes_on_where_it_stopped(bisect, repository, monkeypatch):
    commits = add_commits(repository, [FINE] * 5 + [SLOW] * 4)
    simulated, duels = Duels.run, []

    def interrupted_once(*arguments):
        duels.append(arguments[2].title)
        if len(duels) == 3:
            raise KeyboardInterrupt
        return simulated(*arguments)

    monkeypatch.setattr(Duels, "run", interrupted_once)
    stopped, resumed = bisect(commits[0]), bisect(commits[0])

    assert (stopped.exit_code, resumed.json["first_bad"]) == (130, commits[5])
    assert len(duels) == len(resumed.json["steps"]) + 1
    assert set(stopped.built).isdisjoint(resumed.built)


def test_a_killed_build_ends_and_is_not_reused(bisect, repository, tmp_path):
    commits = add_commits(repository, [FINE, SLOW])
    build = f'if [ "$HANG" ]; then {SLOW}; echo $$ >"$HANG"; sleep 600; fi; {BUILD}'
    arguments = [f"--repo={repository}", f"--good={commits[0]}", "--bad=HEAD", f"--build={build}"]
    hang = tmp_path / "hang"
    with in_background("bisect", *arguments, f"--cache={tmp_path}/cache", env={"HANG": str(hang)}) as process:
        wait_until(lambda: hang.exists() and hang.read_text())
        assert "another bisect is using" in bisect(commits[0]).refusal
        process.kill()

    status = Path(f"/proc/{int(hang.read_text())}/status")
    wait_until(lambda: not status.exists() or "zombie" in status.read_text())
    assert bisect(commits[0], build=build).json["first_bad"] == commits[1]


def test_bad_usage_is_refused(bisect, repository):
    assert "git rev-parse failed" in bisect("HEAD").refusal
    commits = add_commits(repository, ["exit 7", SLOW])

    assert "--output=x names no commit" in bisect("--output=x").refusal
    assert "no later than" in bisect("HEAD", commits[0]).refusal
    assert "not both" in bisect(commits[0], "HEAD", "system").refusal
    assert "also needs --build" in bisect(commits[0], build=" ").refusal
    assert "at least two" in command("bisect", "system", "--cache", repository / "cache").refusal
    unbuilt = bisect(commits[0])
    assert (unbuilt.exit_code, "the build exited with 7" in unbuilt.stderr) == (2, True)
