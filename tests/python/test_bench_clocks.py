"""The device's timestamps are believed only where the host's clock bears them out."""

import re

import pytest

from bench_rows import SMALL, assert_all_failed, only
from programs import STEADY_ROW, faulty

PEAK = "compute/fp32/device/width:16/n:536870912"


@pytest.fixture
def peak(bench):
    return lambda env, *others: bench(only(PEAK, *others), "--trials=5", env=env)


def assert_timed_by_the_wall_clock(done):
    entry = done.rows[PEAK]
    assert "on the host's clock" in entry["timer_fault"]
    assert "timed by the wall clock" in " ".join(done.stdout.split())
    # Threads cannot have worked for longer than the trials took.
    assert entry["mean_ns"] * done.context["num_cpus"] > 0.7 * entry["cpu_time"]


def test_a_sound_timer_is_used(peak):
    done = peak(faulty("scale_timer", percent=100), STEADY_ROW)
    assert (done.returncode, done.having("timer_fault")) == (0, set())


@pytest.mark.parametrize("percent", [0, 2.5, 50, 200])
def test_a_timer_that_runs_at_the_wrong_rate_gives_way_to_the_wall_clock(peak, percent):
    done = peak(faulty("scale_timer", percent=percent), STEADY_ROW)

    assert_timed_by_the_wall_clock(done)
    assert (done.returncode, done.having("error_occurred")) == (1, {STEADY_ROW})


def test_spans_that_are_too_short_for_one_kernel_alone(peak):
    assert_timed_by_the_wall_clock(peak(faulty("scale_timer", percent=50, kernel="multiply_add")))


def test_spans_that_are_too_short_for_a_short_kernel_alone(bench):
    row = "vector_add/tuned/device/n:65536"
    assert bench(only(row), env=faulty("scale_timer", percent=2.5, kernel="add")).having("timer_fault")


def test_a_driver_without_a_timer_skips_only_the_rows_of_timestamps(peak):
    done = peak(faulty("no_timer"), "launch/.*/device")

    assert_timed_by_the_wall_clock(done)
    assert (done.returncode, done.having("skipped")) == (0, set(done.rows) - {PEAK})


def test_an_event_that_ends_before_it_starts_fails_with_the_raw_values(bench):
    done = bench(only("launch/.*/device", "count/tuned/device"), *SMALL, env=faulty("reverse_event"))

    assert_all_failed(done, "ends before it starts")
    for entry in done.rows.values():
        start, end = map(int, re.findall(r"\d+", entry["error_message"]))
        assert start - end == 10**9


def test_timestamps_that_stand_still_for_one_short_kernel_fail_its_row(bench):
    still = faulty("scale_timer", percent=0, kernel="empty")
    assert_all_failed(bench(only(STEADY_ROW), *SMALL, env=still), "at the same time")
