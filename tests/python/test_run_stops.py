"""A recording that is stopped from outside, or runs out of room."""

import fcntl
import os
import resource
import signal

import pytest

from programs import CLGAUGE, execute, faulty, strict_json
from recordings import HOST_ROWS, ROUNDTRIP, THREE_ROWS, in_background, wait_until

RUN, AB = ["run", "--rounds=1"], ["ab", "system", "system"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_leaves_whole_files_and_nothing_else(tmp_path, stop):
    out, scratch = tmp_path / "out", tmp_path / "scratch"
    scratch.mkdir()
    arguments = ["run", "--rounds=10000", f"--out={out}", "--", *HOST_ROWS]
    as_without_nohup = {"preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)}
    with in_background(*arguments, env={"TMPDIR": str(scratch)}, **as_without_nohup) as run:
        wait_until(lambda: len(list(out.glob("*.json"))) >= 2)
        os.killpg(run.pid, stop)

    assert run.returncode == 130
    assert all(strict_json(path)["benchmarks"] for path in out.iterdir())
    assert not list(scratch.iterdir())
    with pytest.raises(ProcessLookupError):
        os.killpg(run.pid, 0)


def test_under_nohup_a_closed_terminal_stops_nothing(tmp_path):
    as_nohup = {"preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)}
    with in_background(
        "run", "--rounds=4", "--out=out", "--", *HOST_ROWS, env={}, cwd=tmp_path, **as_nohup
    ) as run:
        wait_until(lambda: list(tmp_path.glob("out/*.json")))
        os.killpg(run.pid, signal.SIGHUP)

    assert (run.returncode, len(list(tmp_path.glob("out/*")))) == (0, 4)


@pytest.mark.parametrize("command", [RUN, AB], ids=lambda command: command[0])
def test_a_killed_clgauge_takes_a_hung_bench_with_it(tmp_path, wrapped_bench, command):
    # Each bench holds a lock for as long as it lives.
    locking = wrapped_bench("[[ $* == *list_tests* ]] || { exec 9>lock; flock --shared 9; touch running; }")
    env = faulty("hang_build") | locking | {"TMPDIR": str(tmp_path)}
    with in_background(*command, "--", f"--benchmark_filter=^{ROUNDTRIP}", env=env, cwd=tmp_path) as clgauge:
        wait_until((tmp_path / "running").exists)
        with (tmp_path / "lock").open() as lock, pytest.raises(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        clgauge.kill()

    assert execute("flock", "--timeout=60", tmp_path / "lock", "true").returncode == 0


@pytest.mark.parametrize("full_for_bench", [False, True])
def test_a_full_disk_leaves_no_partial_file_and_blames_no_row(
    clgauge, tmp_path, wrapped_bench, full_for_bench
):
    def allow_only_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, resource.RLIM_INFINITY))

    bench = wrapped_bench("trap '' XFSZ" if full_for_bench else "ulimit -f unlimited")

    flags = [*HOST_ROWS, "--sizes=1,2,3,4,5"]
    done = clgauge(
        "run", "--rounds=1", "--out=out", "--", *flags, env=bench, preexec_fn=allow_only_small_files
    )

    assert done.returncode == 2
    assert "cannot write" in done.stderr
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize(
    ("command", "limit"), [(RUN, "size=64k"), (RUN, "nr_inodes=12"), (AB, "nr_inodes=16")]
)
def test_a_full_temporary_folder_is_not_held_against_the_driver(tmp_path, command, limit):
    small = tmp_path / "small"
    small.mkdir()
    mounting = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mounting += [f'mount -t tmpfs -o {limit} none "$0" && TMPDIR="$0" "$@"', small]
    if execute(*mounting, "true").returncode != 0:
        pytest.skip("needs a mount namespace")

    done = execute(*mounting, *CLGAUGE, *command, "--out=out", "--", *THREE_ROWS, cwd=tmp_path)

    assert done.returncode == 2
    assert f"cannot write in {small}: No space left" in done.stderr
    assert not any("error_occurred" in path.read_text() for path in tmp_path.glob("out/**/*.json"))
