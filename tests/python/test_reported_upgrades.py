"""Upgrades that real users reported, imitated by the fault driver, from the default rows to the verdict."""

import json

import pytest

from bench_rows import only
from programs import faulty


@pytest.fixture
def verdict_on(bench, clgauge, wrapped_bench):
    """`verdict_on(variant, fault, ...)` is that of its default row, with the fault on the new side."""

    def judge(variant, fault, *options):
        [row] = [name for name in bench("--benchmark_list_tests").stdout.split() if f"{variant}/" in name]
        sound = faulty()
        settings = [f"--new-env={name}={value}" for name, value in fault.items() if value != sound.get(name)]
        arguments = ["system", "system", "--format=json", "--out=out", "--budget=60", *options, *settings]
        done = clgauge("ab", *arguments, "--", only(row), env=wrapped_bench() | sound)
        assert done.returncode == 1, done.stdout + done.stderr
        [judged] = json.loads(done.stdout)["rows"]
        return judged["verdict"]

    return judge


@pytest.mark.slow
def test_sqrt_takes_twice_as_long(verdict_on):
    twice = faulty("rewrite", pattern=r"= sqrt\(x\)", replacement="= sqrt(AFTER(sqrt(x), x))")
    assert verdict_on("builtin/sqrt", twice) == "slower"


@pytest.mark.slow
def test_live_values_spill(verdict_on):
    in_memory = faulty("rewrite", pattern=r"VECTOR\(uint\) values\[", replacement="volatile $&")
    assert verdict_on("algorithm/live_values", in_memory) == "slower"


@pytest.mark.slow
def test_each_launch_leaks_64_bytes(verdict_on):
    # The leak also slows PoCL's allocations by a sixth, and that must not be what catches it.
    assert (
        verdict_on("launch/soak", faulty("leak", bytes=64), "--threshold=100", "--tolerance=200") == "heavier"
    )


def test_a_native_function_that_is_far_off_is_shown_in_the_table(bench):
    broken = faulty("rewrite", pattern="native_log2", replacement="native_log10")
    done = bench(only("builtin/native"), env=broken)

    assert done.returncode == 0
    assert "Far off, though OpenCL sets no bound: native_log2(x)" in done.stdout
