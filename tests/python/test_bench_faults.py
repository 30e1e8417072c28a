"""bench on a driver that misbehaves: never a time for a wrong answer."""

import re

import pytest

from bench_rows import BRIEF, ROUNDTRIP, SMALL, assert_all_failed, only
from clgauge.results.names import family, is_control
from in_process import command
from programs import STEADY_ROW, faulty, strict_json

ADD = "vector_add/tuned/wall"

FAMILIES = {
    "launch": ROUNDTRIP,
    "build": "build/source_cached/wall",
    "pi": "pi/tuned/wall",
    "count": "count/tuned/wall",
    "vector_add": ADD,
    "ndrange": "ndrange/3d/wall",
    "transfer": "transfer/overlap/wall",
    "memory": "memory/triad/device",
    "compute": "compute/int32/device",
    "algorithm": "algorithm/sparse_product/device",
    "builtin": "builtin/sqrt/device",
    "compiler": "compiler/idioms_unoptimised/wall",
}
# The rows that launch no kernel, by the command on which their answer depends.
TRANSFERS = {
    "write": "transfer/(write_(pageable|pinned)(_async)?|both_ways)",
    "read": "transfer/read_(pageable|pinned)(_async)?",
    "copy": "transfer/(copy|map|read_mapped)",
    "fill": "transfer/(fill|create|unmap|write_mapped)",
}
# A write of one word, which cannot fall short, and the rows that test_api_paths.py makes fail.
OTHER_PATHS = "transfer/(enqueue_write|.*(rect|image|svm|usm).*|peer.*)|launch/command_buffer"
# Slow to build, and alike. Their families' own tests skip the launches of one row of each kind.
MANY_CHECKS = r"builtin/\w+|compiler/(straight|conditional|idioms|idioms_newest)"


def test_the_wrapper_alone_fails_no_family(bench):
    done = bench(only(*FAMILIES.values()), *SMALL, env=faulty())

    assert done.returncode == 0, done.stdout
    every_row = bench("--benchmark_list_tests").stdout.splitlines()
    assert set(map(family, done.having("median_ns"))) == set(map(family, every_row))


@pytest.mark.parametrize("fault", ["corrupt", "drop_group"])
def test_every_family_fails_on_wrong_output(bench, fault):
    assert_all_failed(bench(only(*FAMILIES.values()), *SMALL, env=faulty(fault)))


def test_every_variant_with_a_kernel_fails_if_launches_are_skipped(bench, tmp_path):
    variants = {}
    left_out = "|".join([*TRANSFERS.values(), OTHER_PATHS, MANY_CHECKS])
    for row in bench("--benchmark_list_tests", *SMALL).stdout.splitlines():
        if not is_control(row) and not re.match(f"({left_out})/", row):
            variants.setdefault(tuple(row.split("/")[:3]), row)
    (tmp_path / "rows").write_text("\n".join(variants.values()))

    assert_all_failed(bench("--rows=rows", *SMALL, env=faulty("skip")))


@pytest.mark.parametrize("kind", TRANSFERS)
def test_every_transfer_fails_if_its_last_word_is_lost(bench, kind):
    done = bench(only(TRANSFERS[kind]), *SMALL, env=faulty("short_transfer", kernel=kind))
    assert_all_failed(done, "wrong answer|left the buffer unchanged")


@pytest.mark.parametrize("fault", ["skip", "corrupt"])
@pytest.mark.parametrize(("row", "kernel"), [(ADD, "add"), ("pi/tuned/device", "pi_tuned"), (ROUNDTRIP, "")])
def test_a_driver_that_goes_wrong_only_late(bench, fault, row, kernel):
    flags = [only(row), *SMALL, "--trials=200"]
    assert_all_failed(bench(*flags, env=faulty(fault, kernel=kernel, after=150)))


@pytest.mark.parametrize("row", ["count/tuned/wall", "vector_add/tuned/device"])
def test_a_driver_that_skips_every_second_launch(bench, row):
    assert_all_failed(bench(only(row), *SMALL, "--benchmark_min_time=1", env=faulty("skip", every=2)))


def test_a_finish_that_returns_early_is_no_fast_launch(bench):
    rows = only(
        "launch/(roundtrip|batch|four_queues|soak|set_arguments|svm)", ADD, "transfer/write_pinned_async"
    )
    done = bench(rows, "--sizes=1Mi", "--benchmark_min_time=0.03", env=faulty("early_finish"))

    assert_all_failed(done, "clFinish returned before its commands had completed")


def test_a_failed_row_spoils_no_other(bench):
    done = bench(only("count/tuned/wall", ADD, ROUNDTRIP), *SMALL, env=faulty("skip", kernel="count"))

    assert done.returncode == 1
    assert set(map(family, done.having("median_ns"))) == {"launch", "vector_add"}


def test_a_crash_leaves_the_earlier_rows_in_a_valid_file(bench):
    done = bench(only(ROUNDTRIP, ADD), *SMALL, env=faulty("crash", kernel="add"))

    assert done.returncode < 0
    assert list(done.rows) == [ROUNDTRIP]


def test_slow_first_launches_fall_into_the_warm_up(bench):
    done = bench(only(STEADY_ROW), "--trials=5", "--benchmark_min_time=0.1", env=slow_at_first(10))

    assert done.rows[STEADY_ROW]["median_ns"] < 1e6


def test_a_row_that_speeds_up_while_it_is_timed_gives_the_steady_value_or_is_marked(bench):
    done = bench(only(STEADY_ROW), "--trials=100", "--benchmark_min_time=0", env=slow_at_first(70))

    assert done.rows[STEADY_ROW]["median_ns"] < 1e6 or done.rows[STEADY_ROW]["unstable"]


def slow_at_first(launches):
    return faulty("delay", kernel="empty", microseconds=1000, first=launches)


@pytest.mark.parametrize(
    "earlier",
    [
        "pi/tuned/wall/n:1000",
        "count/boost/wall/n:1000",
        "vector_add/boost/wall/n:1000",
        "launch/out_of_order/wall",
        "launch/four_queues/wall",
        "launch/create_queue/wall",
        "transfer/overlap/wall/n:1000",
    ],
)
def test_a_row_inherits_no_program_and_no_queue_from_an_earlier_one(bench, tmp_path, earlier):
    rows = [earlier, "count/tuned/wall/n:1000"]
    (tmp_path / "rows").write_text("\n".join(rows))

    done = bench("--rows=rows", "--sizes=1000", *BRIEF, env=faulty("clutter", kernel="count"))

    assert (done.returncode, list(done.rows)) == (0, rows)


def test_a_long_float_sum_passes_and_fails_without_one_groups_part(bench):
    flags = [only("pi/fp32"), *BRIEF, "--sizes=256Mi"]

    [entry] = bench(*flags).rows.values()
    assert entry["error"] < 1e-4
    assert_all_failed(bench(*flags, env=faulty("drop_group")))


def test_a_kernels_group_limit_may_be_low_and_no_power_of_two(bench):
    rows = only("(count|vector_add)/tuned/wall", "pi/one_group")
    done = bench(rows, *SMALL, "--shape=gpu", env=faulty(group_limit=100))

    assert (done.returncode, len(done.having("median_ns"))) == (0, 3), done.stdout


def test_a_size_past_the_allocation_limit_is_skipped_with_the_reason(bench):
    rows = only("(count|vector_add)/(tuned|boost)", "transfer/.*/n:.*", "memory/triad", "ndrange/3d")
    small = faulty(max_allocation=2**24) | {"POCL_DEVICES": "pthread pthread"}
    done = bench(rows, *BRIEF, "--device=0", "--sizes=5Mi", env=small)

    assert done.returncode == 0
    for name, entry in done.rows.items():
        lacks_usm = "_usm/" in name and "lacks" in entry["skip_message"]
        assert lacks_usm or "allocation limit of 16" in entry["skip_message"]
        assert entry["real_time"] == 0
        assert "bytes_per_second" not in entry


def test_without_fp64_those_rows_are_skipped_and_fp32_has_a_figure(bench):
    done = bench(only("pi/(tuned|fp32)/wall"), *SMALL, env=faulty("hide_fp64"))

    assert done.returncode == 0
    assert "fp64" in done.rows["pi/tuned/wall/n:100003"]["skip_message"]
    assert done.having("median_ns") == {"pi/fp32/wall/n:100003"}


def test_spirv_that_builds_into_no_kernels_is_no_fast_build(bench):
    done = bench(only(".*/spirv"), *SMALL, env=faulty("empty_spirv"))
    if done.having("skipped"):
        pytest.skip("bench was built without SPIR-V")

    assert_all_failed(done, "Invalid Kernel Name")


def test_only_the_first_of_three_repetitions_fails(bench):
    early = faulty("corrupt", kernel="count", first=3)  # one repetition's launches
    done = bench(only("count/tuned/wall"), *SMALL, "--benchmark_repetitions=3", env=early)

    assert_all_failed(done)
    assert len(strict_json(done.path)["benchmarks"]) == 1


def test_a_row_that_now_fails_is_broken_and_not_faster(bench):
    old, new = (bench(only(ADD), *SMALL, env=faulty(fault)) for fault in ("", "corrupt"))

    done = command("compare", old.path, new.path, "--format=json")

    [row] = done.json["rows"]
    assert (done.exit_code, row["verdict"], row["ratio"]) == (1, "broken", None)


def test_the_same_device_at_another_index_compares_normally(bench):
    old = bench(only(ROUNDTRIP), "--device=0", env={"POCL_DEVICES": "pthread"})
    new = bench(only(ROUNDTRIP), "--device=1", env={"POCL_DEVICES": "pthread pthread"})

    done = command("compare", old.path, new.path, "--format=json")

    [row] = done.json["rows"]
    assert [row["old_ns"], row["new_ns"]] == pytest.approx(
        [one.rows[ROUNDTRIP]["median_ns"] for one in (old, new)]
    )


def test_one_hiccup_does_not_make_the_figure(bench):
    hiccup = faulty("delay", kernel="empty", after=1, first=2, microseconds=200_000)
    assert bench(only(ROUNDTRIP), "--benchmark_min_time=0.01", env=hiccup).rows[ROUNDTRIP]["median_ns"] < 50e6


def test_a_roofline_kernel_that_skips_steps_fails(bench):
    halved = {"POCL_EXTRA_BUILD_FLAGS": "-DROUNDS=32"}
    row = "--benchmark_filter=roofline/device/flops:1024/"
    assert_all_failed(bench("--full", row, "--sizes=32Mi", *BRIEF, env=halved))


def test_a_wrong_answer_in_a_row_that_only_ran_for_its_peak(bench):
    wrong_peak = faulty("corrupt", kernel="multiply_add")
    done = bench(only("pi/fp32"), "--sizes=1000", "--benchmark_dry_run", env=wrong_peak)
    assert (done.returncode, "wrong answer" in done.stderr) == (1, True)
