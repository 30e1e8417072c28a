"""`clgauge ab` on PoCL, with the fault driver on both sides."""

import json
import os
import pty
import signal
from collections import Counter

import pytest

from clgauge.results.reading import read_results
from programs import STEADY_ROW, execute, faulty
from recordings import BRIEF, CONTROL, COUNT, OK, ROUNDTRIP, THREE_ROWS, in_background, statuses

TWO_ROWS = [f"--benchmark_filter=^({STEADY_ROW}|{CONTROL})$", *BRIEF]
ONE_ROUND = "--budget=0.001"
DELAYED = faulty("delay", microseconds=2000)


@pytest.fixture
def ab(clgauge, wrapped_bench):
    def run(*options, rows=TWO_ROWS, env=DELAYED):
        arguments = ["system", "system", "--format=json", "--out=out", *options, "--", *rows]
        return clgauge("ab", *arguments, env=wrapped_bench() | env)

    return run


def rows_of(done):
    assert done.stdout, done.stderr
    return {row["name"]: row for row in json.loads(done.stdout)["rows"]}


def test_a_slower_driver_is_found_early_and_compare_agrees(ab, clgauge, tmp_path):
    done = ab("--budget=200", "--new-env=CLFAULT_MICROSECONDS=2200")

    row = rows_of(done)[STEADY_ROW]
    assert (done.returncode, row["verdict"], row["ratio"]) == (1, "slower", pytest.approx(1.1, rel=0.01))
    assert clgauge("compare", "out/old", "out/new", "--format=json").stdout == done.stdout
    old, new = read_results(tmp_path / "out/old"), read_results(tmp_path / "out/new")
    assert [one.context["clgauge.round"] for one in old] == [one.context["clgauge.round"] for one in new]
    assert len(new) < 20
    assert new[0].rows[STEADY_ROW].number("paired_ns") == pytest.approx(2.2e6, rel=0.01)
    assert "left" in done.stderr


def test_further_rounds_hold_only_the_unclear_rows(ab, tmp_path, wrapped_bench):
    # One process of the first round is an outlier, which keeps the row unclear.
    one_is_slow = wrapped_bench(
        "[[ $* == *--serve* ]] && mkdir once 2>/dev/null && CLFAULT_MICROSECONDS=2100"
    )

    done = ab("--budget=200", env=DELAYED | one_is_slow)

    new = read_results(tmp_path / "out/new")
    processes = Counter(row for process in new for row in process.rows)
    assert (done.returncode, rows_of(done)[STEADY_ROW]["verdict"]) == (0, "same")
    assert processes[STEADY_ROW] > processes[CONTROL] == 2
    assert new[-1].texts("clgauge.rows") == [STEADY_ROW]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (["CLFAULT=crash"], "crashed with SIGSEGV"),
        (["CLFAULT=crash", "CLFAULT_AFTER=3"], "crashed with SIGSEGV"),
        (["CLFAULT=hang"], "timed out after 3 s"),
        (["CLFAULT=corrupt"], "expected"),
    ],
)
def test_a_misbehaving_driver_costs_one_row_on_its_own_side(ab, tmp_path, fault, message):
    settings = [f"--new-env={setting}" for setting in fault]
    timeout = 3 if "timed out" in message else 60
    rows = [f"--benchmark_filter=^({ROUNDTRIP}|{COUNT}|{CONTROL}|pi/host/.*)$", *BRIEF]

    done = ab(ONE_ROUND, f"--timeout={timeout}", *settings, rows=rows, env=faulty(kernel="count"))

    assert (done.returncode, rows_of(done)[COUNT]["verdict"]) == (1, "broken")
    old, new = statuses(tmp_path / "out/old"), statuses(tmp_path / "out/new")
    failures = new.pop(COUNT)
    assert all(status == "failed" and message in text for status, text in failures)
    if "CLFAULT_AFTER=3" in fault:  # Only processes that open the row together can all fall into it.
        assert len(failures) == 1
    assert (list(old.values()), list(new.values())) == ([[OK] * 2] * 4, [[OK] * 2] * 3)


def test_a_driver_that_crashes_in_loading_only_now_and_then_leaves_a_failed_entry(
    ab, tmp_path, wrapped_bench
):
    once = wrapped_bench(
        '[[ $* == *--serve* && $SIDE = new ]] && mkdir once 2>/dev/null && CLFAULT="crash_on_load"'
    )

    done = ab("--new-env=SIDE=new", env=DELAYED | once)

    assert (done.returncode, done.stdout) == (1, "")
    [(status, message)] = statuses(tmp_path / "out/new")["bench/exit"]
    assert (status, message) == ("failed", "bench crashed with SIGSEGV before it had opened the device")


def test_a_filter_spares_the_other_rows_their_measuring(ab, tmp_path):
    done = ab(ONE_ROUND, "--filter=^launch/")

    assert list(rows_of(done)) == list(statuses(tmp_path / "out")) == [STEADY_ROW]


def test_a_row_that_fails_on_both_sides_gets_no_further_round(ab):
    done = ab("--budget=200", env=faulty("crash"))

    assert (done.returncode, "round 1" in done.stderr, "round 2" in done.stderr) == (1, True, False)


def test_a_crash_at_exit_keeps_the_rows_and_fails_the_gate(ab, wrapped_bench):
    crashing = wrapped_bench(after="[[ $* == *--serve* && $SIDE = new ]] && kill -ABRT $$; exit 0")

    done = ab(ONE_ROUND, "--new-env=SIDE=new", env=DELAYED | crashing)

    rows = rows_of(done)
    assert (done.returncode, rows["bench/exit"]["verdict"]) == (1, "broken")
    assert rows[STEADY_ROW]["ratio"] == pytest.approx(1, rel=0.01)


def test_a_device_for_one_process_at_a_time_still_gets_a_verdict(ab, wrapped_bench):
    exclusive = wrapped_bench("exec 9>lock; flock --nonblock 9 || exit 1")

    done = ab("--budget=200", "--new-env=CLFAULT_MICROSECONDS=3000", env=DELAYED | exclusive)

    assert (done.returncode, rows_of(done)[STEADY_ROW]["verdict"]) == (1, "slower")
    assert "one process at a time" in done.stderr


def test_an_interrupt_keeps_the_closed_rows_and_blames_none(tmp_path, wrapped_bench):
    ours, theirs = pty.openpty()
    env = faulty("hang", kernel="count") | wrapped_bench() | {"TERM": "xterm", "COLUMNS": "100"}
    arguments = ["ab", "system", "system", "--out=out", "--", *THREE_ROWS]
    with in_background(*arguments, env=env, cwd=tmp_path, stderr=theirs) as ab:
        os.close(theirs)
        shown = b""
        while COUNT.encode() not in shown:
            shown += os.read(ours, 4096)
        os.killpg(ab.pid, signal.SIGINT)
    os.close(ours)

    assert (ab.returncode, b" left" in shown) == (130, True)
    found = statuses(tmp_path / "out")
    assert (found[ROUNDTRIP], COUNT in found) == ([OK] * 4, False)


def test_settings_are_shown_and_reproduced_and_secrets_are_not_stored(ab, tmp_path):
    settings = ["CLFAULT=skip", "NOTE=it's $(text) `too`", "LICENSE_KEY=hunter2", "PROXY=http://me:hunter2@x"]

    done = ab(ONE_ROUND, *(f"--new-env={setting}" for setting in settings), env=faulty())

    assert {"NOTE", "LICENSE_KEY"} <= {each["label"] for each in json.loads(done.stdout)["differences"]}
    assert not any("hunter2" in path.read_text() for path in tmp_path.glob("out/*/*"))
    command = rows_of(done)[STEADY_ROW]["reproduce"]
    assert execute("sh", "-c", command, env=faulty()).returncode == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["system", "system", "--new-env=hunter2"], "--new-env"),
        (["system", "system", "--old-env=A B=hunter2"], "--old-env"),
        (["/etc/OpenCL/vendors", "system", "--old-env=OCL_ICD_VENDORS=x"], "chooses the driver"),
        (["system", "./system"], "./system: no such driver"),
        (["system", "system", "--", "--serve"], "--serve cannot be passed"),
    ],
)
def test_bad_input_gets_one_error_and_leaves_nothing(clgauge, tmp_path, arguments, cause):
    done = clgauge("ab", *arguments)

    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
    assert "hunter2" not in done.stderr
    assert not list(tmp_path.iterdir())
