"""The rows of the less common calls, and the peaks and data that other vendors' devices need."""

import os

import pytest

from bench_rows import BRIEF, SMALL, assert_all_failed, only
from programs import faulty, only_driver

TWO_DEVICES = {"POCL_DEVICES": "pthread pthread"}
# By each call, the one row of the default set that goes through it.
DEFAULT_ROWS = {
    **dict.fromkeys([f"clEnqueue{way}BufferRect" for way in ("Write", "Copy", "Read")], "transfer/copy_rect"),
    **dict.fromkeys(
        [
            f"clEnqueue{way}"
            for way in ("WriteImage", "CopyImage", "CopyImageToBuffer", "CopyBufferToImage", "ReadImage")
        ],
        "transfer/write_image",
    ),
    "clEnqueueSVMMemcpy": "transfer/write_svm",
}
LAUNCHES = "launch/(sub_buffer|threads.*|callback.*|command_buffer)"


@pytest.fixture
def without_peaks(bench, tmp_path):
    """Runs the rows from a list, so that no peak is measured beside them."""

    def run(rows, env, *flags):
        (tmp_path / "rows").write_text(bench(rows, *SMALL, *flags, "--benchmark_list_tests").stdout)
        return bench("--rows=rows", *SMALL, *flags, env=env)

    return run


def test_every_path_is_in_the_default_set(bench):
    variants = {"/".join(row.split("/")[:2]) for row in bench("--benchmark_list_tests").stdout.splitlines()}
    launches = {
        f"launch/{name}"
        for name in ("svm", "usm", "sub_buffer", "threads_check", "callback_check", "command_buffer")
    }
    transfers = {f"transfer/{name}" for name in ("write_usm", "both_ways", "peer_check")}
    assert {*DEFAULT_ROWS.values(), *launches, *transfers, "build/binary"} <= variants


def test_every_path_is_right_at_awkward_sizes(bench):
    rows = only(LAUNCHES, "transfer/(.*(rect|image|svm).*|both_ways|peer.*)", "build/get_binary")
    done = bench(rows, "--device=0", "--sizes=1,3,1000,100003", *BRIEF, env=TWO_DEVICES)

    assert done.returncode == 0, done.stdout
    assert done.having("median_ns") == set(done.rows)


@pytest.mark.parametrize("call", DEFAULT_ROWS)
def test_a_default_row_names_the_call_that_falls_short(bench, call):
    done = bench(only(DEFAULT_ROWS[call]), *SMALL, env=faulty("short_transfer", kernel=call))
    assert_all_failed(done, f"^after {call}, wrong answer")


def test_a_copy_to_a_second_device_that_falls_short(bench):
    done = bench(
        only("transfer/peer.*"),
        "--device=0",
        *SMALL,
        env=faulty("short_transfer", kernel="copy") | TWO_DEVICES,
    )
    assert not done.having("skipped")
    assert_all_failed(done)


def test_one_lost_launch_among_the_threads_many(bench):
    assert_all_failed(bench(only("launch/threads.*"), *BRIEF, env=faulty("skip", every=399)))


def test_a_command_buffer_whose_kernel_does_nothing(bench):
    done = bench(only("launch/command_buffer"), *BRIEF, env=faulty("drop_group", kernel="tally"))
    assert not done.having("skipped")
    assert_all_failed(done)


def test_a_callback_that_comes_twice(bench):
    assert_all_failed(
        bench(only("launch/callback.*"), *BRIEF, env=faulty("repeat_callback")), "more than once"
    )


@pytest.mark.skipif(
    "CLGAUGE_SPIRV_DRIVER" not in os.environ, reason="set it to the library of PoCL 5.0 or later"
)
def test_unified_shared_memory_and_a_newer_command_buffer(bench):
    driver = only_driver(os.environ["CLGAUGE_SPIRV_DRIVER"])
    done = bench(only(".*/.*usm", "launch/command_buffer"), *SMALL, env=driver)
    assert (done.returncode, len(done.having("median_ns"))) == (0, 5), done.stdout


@pytest.mark.parametrize(("maps_by_copy", "has_rate"), [("", False), ("map", True)])
def test_a_mapping_has_a_rate_only_where_it_moves_data(bench, maps_by_copy, has_rate):
    done = bench(only("transfer/(map|unmap)"), *SMALL, env=faulty("discrete", kernel=maps_by_copy))
    assert ["bytes_per_second" in entry for entry in done.rows.values()] == [has_rate] * 2
    assert done.returncode == 0


def test_no_bandwidth_row_has_data_that_a_device_could_compress(without_peaks):
    rows = only(
        "memory/(copy|triad|dot|read|random)",
        "memory/latency/device/bytes:524288",
        "compute/roofline/device/flops:16",
        "(count|vector_add)/tuned/device",
        "transfer/(write_pinned|copy)",
    )
    done = without_peaks(rows, faulty("refuse_patterns"))
    assert (done.returncode, len(done.having("median_ns"))) == (0, 11), done.stdout


def test_the_fault_driver_would_refuse_a_ramp(bench, write):
    source = write("idle.cl", "kernel void idle(global int* data) {}")
    done = bench(source, "--global=1", "--arg=int[100000]:ramp", env=faulty("refuse_patterns"))
    assert "clEnqueueWriteBuffer" in done.stdout


def test_the_dot_product_needs_only_what_the_first_extension_promised(without_peaks):
    done = without_peaks(only("compute/int_dot/device/width:1"), faulty("packed_dot"), "--full")
    assert (done.returncode, len(done.having("median_ns"))) == (0, 1), done.stdout


def test_a_card_without_an_instruction_skips_its_row_with_the_reason(bench):
    done = bench(only("compute/(fp16|int_dot|tensor_tf32)"), *SMALL, env=faulty("old_nvidia"))
    assert done.returncode == 0
    assert [entry["skip_message"] for entry in done.rows.values()] == [
        f"{instruction} needs compute capability {needed}, and the device has 5.2"
        for instruction, needed in [("fma.f16x2", "5.3"), ("dp4a", "6.1"), ("mma.sync.m16n8", "8.0")]
    ]


def test_int64_fails_if_it_is_worked_out_in_32_bits(bench):
    narrowed = faulty("rewrite", pattern=r"\(x \* other \+ \(one \+ one\)\)", replacement="($& & 0xFFFFFFFF)")
    assert_all_failed(bench(only("compute/int64"), *SMALL, env=narrowed))
