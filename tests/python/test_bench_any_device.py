"""bench on devices that are far slower or smaller than the ones it was tuned on."""

import pytest

from bench_rows import BRIEF, only
from programs import faulty

LARGE_COUNT = "count/tuned/wall/n:16777216"


def test_a_driver_a_hundred_times_slower_is_timed_on_a_portion_under_the_same_name(bench):
    slowed = faulty("delay", kernel="count", percent=20_000)
    usual, slow = (bench(only(LARGE_COUNT), *BRIEF, env=env) for env in (faulty(), slowed))

    assert "portion" not in usual.rows[LARGE_COUNT]
    entry = slow.rows[LARGE_COUNT]
    assert entry["portion"] < 1
    assert entry["median_ns"] > 20 * usual.rows[LARGE_COUNT]["min_ns"]
    assert entry["bytes_per_second"] * entry["median_ns"] / 1e9 == pytest.approx(4 * 2**24)
    assert "scaled" in slow.stdout


def test_a_size_that_the_user_gives_is_never_cut(bench):
    slowed = faulty("delay", kernel="count", percent=20_000)
    done = bench(only(LARGE_COUNT), "--sizes=16Mi", "--benchmark_dry_run", env=slowed)

    assert done.rows[LARGE_COUNT]["count"] == 670156
    assert "portion" not in done.rows[LARGE_COUNT]


def test_a_device_with_little_memory_gets_its_bandwidth_figures(bench):
    small = faulty(max_allocation=2**26)
    done = bench(only("memory/(triad|read)"), "--shape=gpu", "--benchmark_dry_run", env=small)

    assert done.rows
    assert done.having("bytes_per_second") == set(done.rows)


def test_a_gpu_of_one_gibibyte_has_a_memory_peak(bench):
    done = bench(only("memory/copy"), "--benchmark_dry_run", env=faulty("discrete"))

    assert done.having("share_of_peak") == {f"memory/copy/device/n:{2**25}"}


def test_spare_rows_run_by_name_and_under_full_but_not_by_default(bench):
    def listed(*flags):
        return bench("--benchmark_list_tests", *flags).stdout.splitlines()

    spare = "pi/one_group/wall/n:1048576"
    assert spare not in listed() + listed("--benchmark_filter=-build/") + listed("--benchmark_filter=all")
    assert spare in listed("--benchmark_filter=pi/")
    assert spare in listed("--full")


def test_printf_reaches_a_callback_where_the_driver_would_discard_it(bench):
    done = bench(only("ndrange/printf"), *BRIEF, env=faulty("arm_printf"))

    assert done.having("median_ns") == {"ndrange/printf/wall"}
