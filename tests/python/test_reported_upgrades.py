"""Upgrades that real users reported, imitated by the fault driver, from the default rows to the verdict."""

import json
import os

import pytest

from bench_rows import BRIEF, only
from programs import faulty, only_driver

TWO_ROOTS = {"CLFAULT": "rewrite", "CLFAULT_PATTERN": r"= sqrt\(x\)"}
TWO_ROOTS |= {"CLFAULT_REPLACEMENT": "= sqrt(AFTER(sqrt(x), x))"}
SPILLS = {
    "CLFAULT": "rewrite",
    "CLFAULT_PATTERN": r"VECTOR\(uint\) values\[",
    "CLFAULT_REPLACEMENT": "volatile $&",
}


@pytest.mark.parametrize(
    ("variant", "fault", "verdict"),
    [
        pytest.param("builtin/sqrt", TWO_ROOTS, "slower", id="sqrt takes twice as long"),
        pytest.param("algorithm/live_values", SPILLS, "slower", id="live values spill"),
        pytest.param("launch/soak", {"CLFAULT": "leak"}, "heavier", id="each launch leaks 64 bytes"),
    ],
)
def test_a_default_row_shows_it(bench, clgauge, wrapped_bench, variant, fault, verdict):
    [row] = [
        name for name in bench("--benchmark_list_tests").stdout.split() if name.startswith(f"{variant}/")
    ]
    settings = [f"--new-env={name}={value}" for name, value in fault.items()]
    arguments = ["system", "system", "--format=json", "--out=out", "--budget=60", *settings, "--", only(row)]
    done = clgauge("ab", *arguments, env=wrapped_bench() | faulty())

    assert done.returncode == 1, done.stdout + done.stderr
    assert {entry["name"]: entry["verdict"] for entry in json.loads(done.stdout)["rows"]}[row] == verdict


def test_a_native_function_that_is_far_off_is_shown_in_the_table(bench):
    broken = faulty("rewrite", pattern="native_log2", replacement="native_log10")
    done = bench(only("builtin/native"), env=broken)

    assert done.returncode == 0
    assert "Far off, though OpenCL sets no bound: native_log2(x)" in done.stdout


@pytest.mark.skipif("CLGAUGE_RUSTICL" not in os.environ, reason="set it to Rusticl's library")
def test_rusticl_gets_no_batches_since_it_waits_for_each_profiled_command(bench):
    row = "transfer/copy/device/n:1"
    rusticl = only_driver(os.environ["CLGAUGE_RUSTICL"]) | {"RUSTICL_ENABLE": "llvmpipe"}
    usual, own = (bench(only(row), *BRIEF, env=env).rows[row] for env in (None, rusticl))

    assert usual["batch"] > 1
    assert "median_ns" in own
    assert "batch" not in own
