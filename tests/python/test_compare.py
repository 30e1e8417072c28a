"""`clgauge compare`: each verdict, its exit code, and what is said beside it."""

import itertools
import os
import re
import shlex
import subprocess

import pytest

from clgauge.model import comparison
from clgauge.results.reading import read_results
from in_process import command
from programs import CLGAUGE, REPOSITORY
from sides import CONTROL, KERNEL, OTHERS, ROW, context, scaled
from synthetic import entry, failed, skipped, write_file, write_run


@pytest.mark.parametrize(
    ("old", "new", "verdict", "exit_code"),
    [
        (1e4, 1.05e4, "slower", 1),
        (1e4, 0.95e4, "faster", 0),
        (1e4, 1e4, "same", 0),
        (1e4, 1.018e4, "unclear", 0),
        (1e4, failed(ROW), "broken", 1),
        (1e4, entry(ROW, 0), "broken", 1),
        (1e4, skipped(ROW), "broken", 1),
        (skipped(ROW), failed(ROW), "broken", 1),
        (None, failed(ROW), "broken", 1),
        (failed(ROW), 1e4, "fixed", 0),
        (skipped(ROW), 1e4, "fixed", 0),
        (failed(ROW), failed(ROW), "broken", 1),
        (skipped(ROW), skipped(ROW), "unclear", 0),
        (None, 1e4, "new", 0),
        (None, skipped(ROW), "new", 0),
        (1e4, None, "missing", 3),
    ],
)
def test_verdicts(compare, old, new, verdict, exit_code):
    sides = (OTHERS | ({ROW: row} if row else {}) for row in (old, new))
    done = compare(*sides, "--format=json", noise=0.001)
    assert (done.rows[ROW]["verdict"], done.exit_code) == (verdict, exit_code)


def test_every_row_five_percent_slower_under_one_percent_of_noise_is_flagged(compare):
    done = compare(OTHERS, scaled(OTHERS, 1.05), "--format=json")
    assert done.exit_code == 1
    assert done.json["counts"]["slower"] >= 0.9 * len(OTHERS)


def test_one_row_three_times_slower_among_thirty_comes_first(compare):
    done = compare(OTHERS | {ROW: 1e4}, scaled(OTHERS, 1.1) | {ROW: 3e4}, "--format=json")
    first = done.json["rows"][0]
    assert (first["name"], first["verdict"], done.exit_code) == (ROW, "slower", 1)
    assert 2.8 < first["interval"][0] < first["ratio"] < first["interval"][1] < 3.2


def test_a_row_that_fails_in_one_process_is_broken_and_in_no_average(compare, tmp_path):
    write_file(tmp_path / "new/extra.json", [failed(ROW, "wrong sum")])
    row = compare({ROW: 1e4}, {ROW: 1e4}, "--format=json", version="1.0").rows[ROW]
    assert (row["verdict"], row["ratio"], row["new_ns"]) == ("broken", None, None)
    assert row["reason"] == "now failed in 1 of 6 processes: wrong sum"


def test_a_row_failing_on_both_sides_is_in_the_headline(compare):
    done = compare(OTHERS | {ROW: failed(ROW)}, OTHERS | {ROW: failed(ROW)})
    assert "1 failing on both sides." in done.stdout.splitlines()[0]


@pytest.mark.parametrize(
    ("selected", "exit_code", "headline"), [([ROW], 1, "1 missing"), ([], 3, "1 missing")]
)
def test_a_missing_row_is_a_regression_if_the_new_run_selected_it(compare, selected, exit_code, headline):
    done = compare(OTHERS | {ROW: 1e4}, OTHERS, new=context(clgauge__rows=[*OTHERS, *selected]))
    assert done.exit_code == exit_code
    assert headline in done.stdout.splitlines()[0]
    assert ROW in done.stdout


def test_repetitions_are_not_evidence(tmp_path):
    old, new = (
        write_file(tmp_path / f"{time}.json", [entry(ROW, time + index / 100) for index in range(30)])
        for time in (100, 105)
    )
    assert command("compare", old, new, "--format=json").rows[ROW]["verdict"] == "unclear"


def test_the_summary_says_what_could_have_been_seen_in_each_kind_of_row(compare):
    boots = {"old": context(os__boot_id="a"), "new": context(os__boot_id="b")}
    prose = compare(OTHERS | {ROW: 1e4}, OTHERS | {ROW: 1e4}, noise=0.001, **boots).prose
    kernels, short = re.search(r"typically \+(\S+)% in long kernels, \+(\S+)% in rows under", prose).groups()
    assert 2 < float(kernels) < 10 < float(short)


@pytest.mark.parametrize(("threshold", "verdict"), [("2", "slower"), ("10%", "same")])
def test_threshold(compare, threshold, verdict):
    done = compare({ROW: 1e4}, {ROW: 1.05e4}, "--format=json", "--threshold", threshold, noise=0.001)
    assert done.rows[ROW]["verdict"] == verdict


@pytest.mark.parametrize(("factor", "exit_code"), [(1, 3), (2, 1)])
def test_another_revision_is_incomparable_which_a_regression_outranks(compare, factor, exit_code):
    old, new = (context(clgauge__revision__count=revision) for revision in ("1-aa", "2-aa"))
    done = compare(
        OTHERS | {ROW: 1e4}, scaled(OTHERS, factor) | {ROW: 5e4}, "--format=json", old=old, new=new
    )
    assert (done.rows[ROW]["verdict"], done.exit_code) == ("incomparable", exit_code)
    assert "same bench" in done.json["advice"][0]


@pytest.mark.parametrize(
    ("digest", "revision", "verdict", "exit_code"),
    [
        ("aa", "1", "same", 0),
        ("bb", "1", "changed", 1),
        (None, "1", "changed", 1),
        ("bb", "2", "incomparable", 3),
    ],
)
def test_the_output_of_a_users_kernel(compare, digest, revision, verdict, exit_code):
    rows = ({KERNEL: entry(KERNEL, 1e6, digest=each)} for each in ("aa", digest))
    old, new = ({"context": {"clgauge.revision.kernel/blur": each}} for each in ("1", revision))
    done = compare(*rows, "--format=json", old=old, new=new, noise=0.001)
    assert (done.rows[KERNEL]["verdict"], done.exit_code) == (verdict, exit_code)
    assert ("now varies" in done.rows[KERNEL]["reason"]) == (digest is None)


def test_output_that_varies_between_old_processes_cannot_have_changed(compare, tmp_path):
    write_file(tmp_path / "old/extra.json", [entry(KERNEL, 1e6, digest="cc")])
    assert compare(*({KERNEL: entry(KERNEL, 1e6, digest=each)} for each in ("aa", "bb"))).exit_code == 0


@pytest.mark.parametrize(("processes", "words"), [(5, "rows moved too"), (2, "may have moved too")])
def test_control_rows_are_reported_and_set_no_exit_code(compare, processes, words):
    done = compare({ROW: 1e4, CONTROL: 1e4}, {ROW: 1e4, CONTROL: 2e4}, processes=processes)
    assert done.exit_code == 0
    assert words in done.prose


@pytest.mark.parametrize("name", ["add/host/1024", "kernel/host_blur/launch/wall"])
def test_other_rows_named_host_are_no_controls(compare, name):
    assert compare({name: 1e4}, {name: 2e4}).exit_code == 1


def test_a_worse_tail_is_reported_and_sets_no_exit_code(compare):
    done = compare(*({ROW: entry(ROW, 1e4, p99_ns=tail)} for tail in (2e4, 8e4)))
    assert done.exit_code == 0
    assert f"Worse in the tail only (1) row p99 median {ROW} 4.0x" in done.prose


def test_the_os_changed_and_the_driver_did_not(compare):
    old, new = (context(os__kernel=kernel, opencl__driver_hash="ab") for kernel in ("6.5", "6.8"))
    done = compare({ROW: 1e4}, {ROW: 2e4}, old=old, new=new, version="1.0")
    assert "The driver is the same on both sides; what changed is: OS kernel." in done.prose
    assert "OS kernel from 6.5 to 6.8" in done.prose


def test_two_builds_of_one_version_are_not_the_same_driver(compare):
    old, new = (context(opencl__driver_hash=each) for each in ("aa", "bb"))
    assert "two builds of 1.0" in compare(OTHERS, OTHERS, old=old, new=new, version="1.0").prose


def test_what_else_differs_leaves_out_what_always_does(compare):
    new = context(env__POCL_AFFINITY="1", clgauge__version="9", firmware="b", load_avg=[1], os__boot_id="b")
    found = compare(OTHERS, OTHERS, "--format=json", new=new).json["differences"]
    assert [one["label"] for one in found] == ["suite version", "POCL_AFFINITY", "firmware"]


@pytest.mark.parametrize(
    "change",
    [
        context(opencl__device_id="GPU-0002"),
        context(opencl__device_name="G1 (renamed)"),
        context(host_name="b"),
    ],
)
def test_a_twin_or_a_renamed_device_compares_normally(compare, change):
    assert compare({ROW: 1e4}, {ROW: 2e4}, new=change).exit_code == 1


def test_another_model_takes_across_devices(compare):
    other = context(opencl__device_id="GPU-0002", opencl__device_name="Acme G2")
    assert "Acme G1 and Acme G2; --across-devices" in compare(OTHERS, OTHERS, new=other).refusal
    assert compare(OTHERS, OTHERS, "--across-devices", new=other).exit_code == 0


def test_no_row_in_common_is_refused(compare):
    assert "no row in common" in compare(OTHERS, {ROW: 1}).refusal


@pytest.mark.parametrize(
    ("stray", "words"),
    [
        ({"version": "0.9"}, "mix drivers (0.9, 1.0)"),
        (context(opencl__driver_hash="nightly"), "mix drivers"),
        (context(opencl__device_id="x", opencl__device_name="Acme G2"), "mix devices (Acme G1, Acme G2)"),
    ],
)
def test_a_mixed_folder_is_refused(compare, tmp_path, stray, words):
    write_run(tmp_path / "old/stray", OTHERS, **stray)
    assert words in compare(OTHERS, OTHERS).refusal


def test_mixed_settings_are_pointed_out(compare, tmp_path):
    write_run(tmp_path / "old/pinned", OTHERS, **context(env__POCL_AFFINITY="1"))
    assert "pooled although they differ in: POCL_AFFINITY" in compare(OTHERS, OTHERS).prose


def test_flags_that_vary_between_interleaved_rounds_are_no_mix(tmp_path):
    for side, number in itertools.product(("old", "new"), range(3)):
        keys = context(clgauge__ab="x", clgauge__round=number, clgauge__arguments=[f"--trials={number}"])
        write_run(tmp_path / side / f"{side}{number}", OTHERS, processes=1, **keys)
    prose = command("compare", tmp_path / "old", tmp_path / "new").prose
    assert "Interleaved over 3 rounds" in prose
    assert "pooled" not in prose


@pytest.mark.parametrize(("factor", "exit_code"), [(1.25, 3), (2, 1)])
def test_a_reboot_excuses_some_change_in_a_short_row(compare, factor, exit_code):
    boots = {"old": context(os__boot_id="a"), "new": context(os__boot_id="b")}
    assert compare({ROW: 1e4}, {ROW: 1e4 * factor}, **boots).exit_code == exit_code


@pytest.mark.parametrize(("new_card", "exit_code"), [("first", 1), ("second", 0)])
def test_two_cards_of_one_model_may_differ_by_more_than_two_boots(compare, new_card, exit_code):
    old = context(os__boot_id="a", opencl__device_id="first")
    new = context(os__boot_id="b", opencl__device_id=new_card)
    assert compare(OTHERS, scaled(OTHERS, 1.055), old=old, new=new, noise=0.001).exit_code == exit_code


@pytest.mark.parametrize(("cache", "factor", "exit_code"), [(100, 1.9, 1), (300, 1.9, 3), (300, 3, 1)])
def test_two_processors_of_one_name_may_differ_by_more_than_two_machines(compare, cache, factor, exit_code):
    old = context(opencl__device_id="first", host__processor="Xeon", caches=[{"size": 100}])
    new = context(opencl__device_id="second", host__processor="Xeon", caches=[{"size": cache}])
    assert compare({ROW: 1e4}, {ROW: 1e4 * factor}, old=old, new=new).exit_code == exit_code


@pytest.mark.parametrize(("row", "exit_code"), [("build/link/wall", 1), ("transfer/map/wall/n:1048576", 3)])
def test_transfers_differ_more_between_machines_than_other_work_on_the_host(compare, row, exit_code):
    assert compare({row: 1e6}, {row: 1.94e6}, new=context(opencl__device_id="second")).exit_code == exit_code


def test_no_machine_among_the_real_recordings_makes_its_driver_look_worse():
    folders = sorted(REPOSITORY.glob("results/NVIDIA-*/*/*"))
    runs = [read_results(folder, fields=False) for folder in folders]
    codes = [comparison.compare(old, new).exit_code for old, new in itertools.permutations(runs, 2)]
    assert len(codes) >= 20
    assert 1 not in codes


@pytest.mark.parametrize(("controls_spread", "exit_code"), [(0.005, 1), (0.06, 0)])
def test_a_restless_host_that_slows_down_is_no_regression(tmp_path, controls_spread, exit_code):
    for side, factor in (("old", 1), ("new", 1.13)):
        for process, deviation in enumerate((-1.3, -0.6, 0, 0.6, 1.3)):
            times = {ROW: 1e4 * (1 + 0.005 * deviation), CONTROL: 1e4 * (1 + controls_spread * deviation)}
            entries = [entry(name, time * factor) for name, time in times.items()]
            write_file(tmp_path / side / f"{process}.json", entries)
    assert command("compare", tmp_path / "old", tmp_path / "new").exit_code == exit_code


@pytest.mark.parametrize(("levels", "exit_code"), [([1] * 12, 1), ([0.85, 1, 1.18] * 4, 3)])
def test_a_baseline_of_several_boots_measures_its_own_drift(compare, tmp_path, levels, exit_code):
    for boot, level in enumerate(levels):
        write_run(tmp_path / f"old/{boot}", {ROW: 1e4 * level}, **context(os__boot_id=str(boot)))
    done = compare({}, {ROW: 1.25e4}, old={"processes": 0}, new=context(os__boot_id="new"))
    assert done.exit_code == exit_code
    assert "the baseline's 12 boots" in done.prose


def test_the_reproduce_command_has_the_settings_device_flags_and_size(compare):
    flags = ["--sizes=7,1Ki", "--kernel=my $(file).cl"]
    new = context(executable="a b/bench", clgauge__arguments=flags, env__POCL_AFFINITY="1; x")
    words = shlex.split(compare({ROW: 1e4}, {ROW: 2e4}, "--format=json", new=new).rows[ROW]["reproduce"])
    assert words == [
        *("POCL_AFFINITY=1; x", "a b/bench", "--device=GPU-0001", flags[1]),
        *("--sizes=1024", f"--benchmark_filter=^{ROW}$"),
    ]


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("--threshold=-1", "no percentage"),
        ("--threshold=nan", "no percentage"),
        ("--format=x", "'json'"),
        ("-z", "-z"),
    ],
)
def test_bad_usage_gets_one_line(compare, flag, words):
    assert words in compare(OTHERS, OTHERS, flag).refusal


def test_a_fault_in_clgauge_is_no_regression(compare, monkeypatch):
    monkeypatch.setattr("clgauge.model.comparison.compare", None)
    assert compare(OTHERS, OTHERS).exit_code == 2


def test_one_old_failure_does_not_excuse_a_row_that_never_passes(compare, tmp_path):
    write_file(tmp_path / "old/flaky.json", [failed(ROW, "timed out")])
    assert compare({ROW: 1e4}, {ROW: failed(ROW)}, "--format=json").rows[ROW]["verdict"] == "broken"


def test_a_crash_at_exit_is_a_regression(compare):
    done = compare({ROW: 1e4}, {ROW: 1e4, "bench/exit": failed("bench/exit")}, "--format=json")
    assert done.exit_code == 1
    assert "--benchmark_filter" not in done.rows["bench/exit"]["reproduce"]


def test_controls_alone_in_common_pass_no_driver(compare):
    assert "no row in common but controls" in compare({ROW: 1e4, CONTROL: 1e4}, {CONTROL: 1e4}).refusal


def test_another_card_in_the_same_slot_is_another_device(compare):
    old, new = (
        context(opencl__device_id="0000:03:00.0", opencl__device_name=name, opencl__compute_units=units)
        for name, units in (("Small", 36), ("Large", 96))
    )
    assert "different devices" in compare({ROW: 1e4}, {ROW: 1e4}, old=old, new=new).refusal


def test_the_advice_keeps_the_recorded_flags(compare):
    flags = context(clgauge__arguments=["--sizes=1024"])
    done = compare({ROW: 1e4}, {ROW: 1.5e4}, noise=0.2, processes=2, **flags)
    assert "--sizes=1024 --benchmark_filter=" in done.prose


def test_a_closed_pipe_is_no_regression(tmp_path):
    runs = [write_run(tmp_path / side, OTHERS) for side in ("old", "new")]
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*CLGAUGE, "compare", *runs], stdout=writing, stderr=subprocess.DEVNULL)
    os.close(writing)
    assert done.returncode == 141
