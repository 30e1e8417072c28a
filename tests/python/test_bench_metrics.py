"""What a row records beside its median: turns, stalls, processor time, memory and instructions."""

import platform

import pytest

from bench_rows import BRIEF, ROUNDTRIP, assert_all_failed, only
from programs import faulty

SOAK = "launch/soak/wall"
LAUNCHES = 20_000


def test_every_turn_has_its_time_and_its_canaries(bench):
    done = bench(only(ROUNDTRIP, "count/host"), "--sizes=1000", "--benchmark_min_time=0.1")

    for entry in done.rows.values():
        assert 2 <= len(entry["turns"]) <= 16
        for time, *canaries in entry["turns"]:
            assert time >= entry["min_ns"] - 0.1
            assert len(canaries) == len(done.context["clgauge.canaries"])
            assert min(canaries) > 0


def test_a_sound_driver_leaves_no_memory_in_the_soak(bench):
    entry = bench(only(SOAK), env=faulty()).rows[SOAK]

    assert entry["iterations"] * 50 >= LAUNCHES
    assert entry["host_memory_bytes"] < 2**19  # the least that the gate counts


def test_the_soak_shows_a_leak_of_64_bytes_a_launch(bench):
    assert bench(only(SOAK), env=faulty("leak", bytes=64)).rows[SOAK]["host_memory_bytes"] >= 64 * LAUNCHES


def test_the_soak_shows_a_stall_in_a_thousand_launches_in_its_mean(bench):
    entry = bench(only(SOAK), env=faulty("delay", every=1000, microseconds=20_000)).rows[SOAK]

    assert entry["median_ns"] < 20e6 < entry["p99_ns"]
    assert entry["mean_ns"] - entry["min_ns"] > 0.9 * 20e6 * 50 / 1000


def test_the_soak_fails_on_one_lost_launch_in_ten_thousand(bench):
    assert_all_failed(bench(only(SOAK), env=faulty("skip", every=10_000)))


def test_processor_time_holds_a_thread_of_the_driver(bench):
    row = "pi/host/wall/n:1048576"  # which works on one thread
    plain, busy = (
        bench(only(row), "--trials=200", env=faulty(fault)).rows[row] for fault in ("", "busy_thread")
    )
    assert busy["cpu_time"] / busy["min_ns"] > 1.3 * plain["cpu_time"] / plain["mean_ns"]


def test_processor_time_leaves_out_the_copy_that_only_a_check_needs(bench):
    rows = bench(only("transfer/(map|read_mapped)"), "--sizes=32Mi", "--benchmark_dry_run").rows
    mapping, copying = (entry["cpu_time"] for entry in rows.values())
    assert mapping < copying / 2


@pytest.mark.skipif(platform.machine() != "x86_64", reason="counted on x86-64 alone")
def test_instructions_are_counted_for_calls_that_do_not_block(bench):
    calls = ["launch/enqueue/wall", "transfer/enqueue_write/wall"]
    rows = only(*calls, "launch/create_kernel", ROUNDTRIP)
    plain, heavy = (bench(rows, *BRIEF, env=faulty("more_instructions", instructions=n)) for n in (0, 10_000))

    assert plain.having("instructions") == set(plain.rows) - {ROUNDTRIP}
    for call in calls:
        added = heavy.rows[call]["instructions"] - plain.rows[call]["instructions"]
        assert added == pytest.approx(10_000, rel=0.1)


def test_outputs_that_differ_in_signs_alone_have_other_digests(bench, write):
    kernel = write("k.cl", "kernel void k(global float* out) { int i = get_global_id(0); out[i] = SIGN; }")
    flags = [kernel, "--global=16", "--arg=float[16]", "--benchmark_filter=/launch/", *BRIEF]
    signs = ["1.f+i", "(i>=1&&i<=3?-1:1)*(1.f+i)"]

    entries = (bench(*flags, f"--build_options=-DSIGN={sign}").rows["kernel/k/launch/wall"] for sign in signs)

    assert len({entry["digest"] for entry in entries}) == 2
