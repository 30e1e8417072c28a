"""`clgauge run` on PoCL, and on a PoCL that misbehaves."""

import json
import os
import pty
import re
import subprocess

import pytest

from clgauge.results.reading import read_results
from programs import (
    CLGAUGE,
    FAULT_DRIVER,
    STEADY_ROW,
    environment,
    execute,
    faulty,
    only_driver,
    pocl_library,
)
from recordings import BRIEF, COUNT, HOST_ROWS, ROUNDTRIP, THREE_ROWS, statuses


def test_each_round_is_a_fresh_process_in_another_order(clgauge, tmp_path):
    done = clgauge("run", "--rounds=4", "--label=../after reboot", "--", *HOST_ROWS, "--sizes=10,20,30")

    assert done.returncode == 0, done.stderr
    folder = tmp_path / done.stdout.strip()
    processes = read_results(folder)
    assert folder.parents[2] == tmp_path / "results"
    assert folder.parent.name == processes[0].text("opencl.driver_version")
    assert [process.context["clgauge.round"] for process in processes] == [1, 2, 3, 4]
    assert {process.text("clgauge.label") for process in processes} == {"../after reboot"}
    assert len({process.text("clgauge.run") for process in processes}) == 1
    assert len({tuple(process.texts("clgauge.rows")) for process in processes}) > 1
    assert len({tuple(process.rows) for process in processes}) == 1


def test_a_second_run_into_one_folder_overwrites_nothing(clgauge, tmp_path):
    command = ["run", "--rounds=1", "--out=öut put", "--", *HOST_ROWS]
    clgauge(*command)
    [first] = (tmp_path / "öut put").iterdir()
    before = first.read_bytes()

    assert clgauge(*command).returncode == 0
    assert first.read_bytes() == before
    assert len({process.text("clgauge.run") for process in read_results(tmp_path / "öut put")}) == 2


def test_by_default_noisy_rows_get_more_rounds(clgauge, tmp_path, wrapped_bench):
    noisy = wrapped_bench("CLFAULT_MICROSECONDS=$(($(ls out | wc -l) % 2 * 1000))")
    rows = [f"--benchmark_filter=^{STEADY_ROW}", *BRIEF]

    assert (
        clgauge("run", "--out=out", "--", *rows, env=faulty("delay", microseconds=0) | noisy).returncode == 0
    )
    found = statuses(tmp_path / "out")
    assert len(found[STEADY_ROW]) > 5


@pytest.mark.parametrize(
    ("fault", "timeout", "message"),
    [
        ("crash", 60, "crashed with SIGSEGV"),
        ("hang", 3, "timed out after 3 s"),
        ("hang_build", 3, "timed out after 3 s"),
        ("corrupt", 60, "expected"),
    ],
)
def test_a_misbehaving_driver_costs_one_row(clgauge, tmp_path, wrapped_bench, fault, timeout, message):
    kernel = "void count(" if fault == "hang_build" else "count"
    options = ["--rounds=2", f"--timeout={timeout}", "--out=out"]

    done = clgauge("run", *options, "--", *THREE_ROWS, env=faulty(fault, kernel=kernel) | wrapped_bench())

    assert done.returncode == 1
    assert f"failed: {COUNT}" in done.stderr
    found = statuses(tmp_path / "out")
    [(status, recorded_message)] = found.pop(COUNT)
    assert status == "failed"
    assert message in recorded_message
    assert list(found.values()) == [[("ok", "")] * 2] * 2


def test_the_reproduce_command_of_a_broken_row_fails_with_that_driver_and_size(
    clgauge, tmp_path, wrapped_bench
):
    env = faulty("skip", kernel="count") | only_driver(pocl_library()) | wrapped_bench()
    clgauge("run", "--rounds=1", "--out=old", "--", *THREE_ROWS, env=env)
    clgauge("run", "--rounds=1", "--out=new", f"--driver={FAULT_DRIVER}", "--", *THREE_ROWS, env=env)
    worst = json.loads(clgauge("compare", "old", "new", "--format=json").stdout)["rows"][0]

    again = execute("sh", "-c", f"{worst['reproduce']} --benchmark_format=json", env=env)

    [entry] = json.loads(again.stdout)["benchmarks"]
    assert (worst["verdict"], again.returncode, entry["name"]) == ("broken", 1, COUNT)


def test_a_crash_after_the_last_row_keeps_the_rows_and_fails_the_run(clgauge, tmp_path, wrapped_bench):
    crashing = wrapped_bench(after="[[ $* == *--rows* ]] && kill -ABRT $$; exit 0")

    done = clgauge("run", "--rounds=1", "--out=out", "--", *HOST_ROWS, env=crashing)

    assert done.returncode == 1
    assert "after its last row, bench crashed with SIGABRT" in done.stderr
    assert "SIGABRT" in read_results(tmp_path / "out")[0].rows["bench/exit"].message
    assert [name for name, found in statuses(tmp_path / "out").items() if found != [("ok", "")]] == [
        "bench/exit"
    ]


def test_a_driver_replaced_during_the_run_stops_it(clgauge, tmp_path, wrapped_bench):
    wrapper = " ".join(f"{name}='{value}'" for name, value in faulty().items())
    upgrading = wrapped_bench(f'[ -n "$(ls out)" ] && export {wrapper}')

    done = clgauge("run", "--rounds=3", "--out=out", "--", *HOST_ROWS, env=upgrading)

    assert done.returncode == 1
    assert "the device or driver changed during the run" in done.stderr
    worked, failed = read_results(tmp_path / "out")
    assert (failed.rows["bench/exit"].status, "bench/exit" in worked.rows) == ("failed", False)


@pytest.mark.parametrize(
    ("later", "message"),
    [
        ("CLFAULT=crash_on_load", "SIGSEGV"),
        ("OCL_ICD_VENDORS=/gone.so OCL_ICD_FILENAMES=/gone.so", "exited with 2"),
    ],
)
def test_a_driver_that_stops_loading_leaves_a_folder_that_fails_the_gate(
    clgauge, wrapped_bench, later, message
):
    rows = [f"--benchmark_filter=^{ROUNDTRIP}", *BRIEF]
    clgauge("run", "--rounds=2", "--out=old", "--", *rows, env=faulty() | wrapped_bench())
    failing = wrapped_bench(f"[ -e new/*-002.json ] && export {later}")

    done = clgauge("run", "--rounds=3", "--out=new", "--", *rows, env=faulty() | failing)

    gate = clgauge("compare", "old", "new", "--format=json")
    worst = json.loads(gate.stdout)["rows"][0]
    assert (done.returncode, gate.returncode, worst["verdict"]) == (1, 1, "broken")
    assert message in worst["reason"]


def test_on_a_terminal_the_bar_names_the_row_that_hangs(tmp_path):
    ours, theirs = pty.openpty()
    command = [*CLGAUGE, "run", "--rounds=1", "--timeout=30", "--", f"--benchmark_filter=^{ROUNDTRIP}"]
    env = environment({**faulty("hang_build"), "TERM": "xterm", "COLUMNS": "100"})
    with subprocess.Popen(command, env=env, cwd=tmp_path, stderr=theirs) as run:
        os.close(theirs)
        shown = b""
        while ROUNDTRIP.encode() not in shown:
            shown += os.read(ours, 4096)
        run.terminate()
    os.close(ours)

    assert b"round 1 of 1" in shown
    assert b"timed out" not in shown


def test_a_compilers_log_keeps_its_lines(clgauge, tmp_path):
    (tmp_path / "bad.cl").write_text("kernel void bad() {\n  first_mistake;\n  second_mistake;\n}\n")

    done = clgauge("run", "--rounds=1", "--", "--kernel=bad.cl", "--benchmark_filter=^kernel")

    first, second = (
        [line for line in done.stderr.splitlines() if word in line] for word in ("first_", "second_")
    )
    assert done.returncode == 1
    assert first and second and first != second


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "1m"])
def test_a_time_out_is_a_positive_number_of_seconds(clgauge, seconds):
    done = clgauge("run", f"--timeout={seconds}")
    assert (done.returncode, "--timeout" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        (["--", "--benchmark_filter=no_such_row"], {}, "no_such_row"),
        (["--", "--no_such_flag"], {}, "--no_such_flag"),
        (["--", "--benchmark_out=mine.json"], {}, "--benchmark_out cannot be passed"),
        (["--out=/dev/null"], {}, "/dev/null is not a folder"),
        (["--driver=nowhere"], {}, "nowhere: no such driver"),
        ([], {"CLGAUGE_BENCH": "nowhere"}, "CLGAUGE_BENCH names no program"),
        ([], only_driver("/nowhere/libgone.so"), "libgone.so failed to load"),
        ([], {"SLURM_STEP_GPUS": "0"}, "--device=gpu matches no device"),
    ],
)
def test_bad_input_gets_one_error_and_leaves_nothing(clgauge, tmp_path, arguments, env, cause):
    done = clgauge("run", *arguments, env=env)

    assert done.returncode == 2
    assert cause in done.stderr
    assert len(re.findall("^(clgauge|bench): ", done.stderr, re.MULTILINE)) == 1
    assert not list(tmp_path.iterdir())
