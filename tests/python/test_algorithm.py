"""The algorithm family: right on small devices, and never a time for a wrong answer."""

import pytest

from bench_rows import assert_all_failed, only
from programs import faulty

EVERY_ALGORITHM = "--benchmark_filter=^algorithm/.*/device"
ODD_SIZE = ["--sizes=100003", "--benchmark_dry_run"]  # several blocks and tiles of each, and a ragged end


def named(*algorithms):
    return only(*(f"algorithm/{name}/device" for name in algorithms))


def test_all_twelve_are_right_and_record_their_kernels_and_fail_if_corrupted(bench):
    done = bench(EVERY_ALGORITHM, *ODD_SIZE, env=faulty())

    assert len(done.having("median_ns")) == 12, done.stdout
    assert done.having("binary_bytes") == set(done.rows)
    if done.context["opencl.driver_version"].startswith("3."):  # PoCL 6.0 says 0
        assert done.having("private_memory_bytes") == set(done.rows)
        assert done.rows["algorithm/fft/device/n:100003"]["local_memory_bytes"] == 8192

    with_buffers = "--benchmark_filter=^algorithm/[^i].*/device"
    assert_all_failed(bench(with_buffers, *ODD_SIZE, env=faulty("corrupt")))


@pytest.mark.parametrize(
    ("algorithm", "pattern", "replacement"),
    [
        ("bignum_product", r"mul_hi\(a\[i\], b\)", "($& + (a[i] == b))"),
        ("image_filter", "CLK_FILTER_LINEAR", "CLK_FILTER_NEAREST"),
        ("nbody", r"rsqrt\(", "1.0001f * $&"),
        ("fft", r"times\(points", "1.0001f * $&"),
    ],
)
def test_a_slight_fault_fails_the_row(bench, algorithm, pattern, replacement):
    wrong = faulty("rewrite", pattern=pattern, replacement=replacement)
    assert_all_failed(bench(named(algorithm), *ODD_SIZE, env=wrong))


def test_the_group_shrinks_to_what_the_kernel_may_have(bench):
    # One compute unit at this size gets the tile of twelve rows a work-item, which no other test does.
    small = faulty(group_limit=7) | {"POCL_MAX_PTHREAD_COUNT": "1"}
    done = bench(
        named("matrix_product"), "--shape=gpu", f"--sizes={190**2}", "--benchmark_dry_run", env=small
    )

    assert [entry.get("group_size") for entry in done.rows.values()] == [4], done.stdout


def test_a_device_without_images_skips_the_filter(bench):
    done = bench(named("image_filter"), env=faulty("hide_images"))

    assert [entry["skip_message"] for entry in done.rows.values()] == ["the device has no images"]


def test_a_size_past_32_bit_indices_is_skipped(bench):
    done = bench(EVERY_ALGORITHM, f"--sizes={2**30 + 1}")

    assert {entry["skip_message"] for entry in done.rows.values()} == {
        "n is past 1073741824, the most that 32-bit indices allow"
    }


def test_no_build_of_a_build_row_comes_from_the_cache(bench, tmp_path):
    done = bench(only("algorithm/nbody_build"), "--benchmark_dry_run", f"--kernel_cache={tmp_path}/cache")

    assert done.having("median_ns") == {"algorithm/nbody_build/wall"}
    assert len(list(tmp_path.glob("cache/**/nbody.so"))) == 2  # the first trial, and the timed one
