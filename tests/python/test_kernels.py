"""The kernels of both shapes under Oclgrind, which sees races and bad accesses that give right answers."""

import os

import pytest

from programs import BENCH, REPOSITORY, execute, needs, only_driver

SIZE = "--sizes=1031"  # a whole block of the widest kernel, and a tail
KERNELS = [
    "launch/(roundtrip|set_arguments|soak)",
    "transfer/overlap",
    "build/(large_)?first_launch",
    "(one_group|plain|tuned|fp32|single_item_groups|[123]d)/wall",
    "ndrange/printf",
    "^builtin/copy/",
    "^compute/(int32|int64|roofline/device/flops:16/)",
    "^memory/[^lc]|memory/(copy|local)|cache.*:16384/|latency.*:8192$",
]


def under_oclgrind(folder, *flags, limits=()):
    """What Oclgrind objects to. Unoptimised, since it misreads an optimised vector comparison."""
    log = folder / "oclgrind.log"
    checks = ["--data-races", "--check-api", "--build-options", "-cl-opt-disable", "--log", log]
    done = execute("oclgrind", *checks, *limits, BENCH, "--device=0", "--benchmark_dry_run", *flags)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Oclgrind" in done.stdout
    assert " 0 skipped" in done.stdout
    return log.read_text()


@pytest.mark.parametrize("shape", ["--shape=gpu", "--shape=cpu"])
@needs("oclgrind")
@pytest.mark.slow
def test_no_kernel_has_a_race_or_a_bad_access(shape, tmp_path):
    # By --rows, so that bench does not measure the simulator's peaks too.
    listed = execute(BENCH, shape, SIZE, "--benchmark_list_tests", f"--benchmark_filter={'|'.join(KERNELS)}")
    rows = tmp_path / "rows"
    rows.write_text(listed.stdout)
    assert under_oclgrind(tmp_path, shape, SIZE, f"--rows={rows}") == ""


@pytest.mark.parametrize(("shape", "algorithms"), [("gpu", ".*"), ("cpu", "(matrix_product|live_values)")])
@needs("oclgrind")
@pytest.mark.slow
def test_no_algorithm_has_a_race_or_a_bad_access_on_a_small_device(shape, algorithms, tmp_path):
    flags = [f"--shape={shape}", "--sizes=1091"]  # a square of 33, which no tile divides
    listed = execute(
        BENCH, *flags, "--benchmark_list_tests", f"--benchmark_filter=^algorithm/{algorithms}/device"
    )
    rows = tmp_path / "rows"
    rows.write_text(listed.stdout)
    limits = ["--max-wgsize", "16", "--local-mem-size", "8192"]
    assert under_oclgrind(tmp_path, *flags, f"--rows={rows}", limits=limits) == ""


@needs("oclgrind")
def test_an_algorithm_takes_less_local_memory_or_says_that_it_cannot():
    rows = "--benchmark_filter=^algorithm/(fft|stencil)/device"
    flags = ["--device=0", "--shape=gpu", SIZE, "--benchmark_dry_run", rows]
    done = execute("oclgrind", "--local-mem-size", "1024", BENCH, *flags)

    assert "needs 8.00 KiB of local memory, and the device has 1.00 KiB" in done.stdout
    assert "1 measured, 1 skipped, 0 failed" in done.stdout


@needs("oclgrind")
def test_oclgrind_would_see_a_race(tmp_path):
    source = tmp_path / "race.cl"
    source.write_text("kernel void race() { volatile local int shared; shared = get_local_id(0); }")
    assert "data race" in under_oclgrind(tmp_path, f"--kernel={source}", "--global=4", "--local=4")


def test_the_catalogue_is_current():
    assert (REPOSITORY / "docs/catalogue.md").read_text() == execute(BENCH, "--catalogue").stdout


@pytest.mark.skipif("CLGAUGE_SPIRV_DRIVER" not in os.environ, reason="set it to a driver's library")
@pytest.mark.parametrize("shape", ["--shape=gpu", "--shape=cpu"])
def test_the_embedded_spirv_gives_right_answers(bench, shape):
    driver = only_driver(os.environ["CLGAUGE_SPIRV_DRIVER"])
    done = bench(shape, SIZE, "--benchmark_filter=/spirv/", env=driver)
    assert done.returncode == 0
    assert done.having("median_ns") == {"build/spirv/wall", "vector_add/spirv/wall/n:1031"}
