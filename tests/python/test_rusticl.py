"""Mesa's Rusticl on llvmpipe: a driver with a GPU's compiler, which shares no runtime with PoCL."""

import os

import pytest

from programs import only_driver

pytestmark = pytest.mark.skipif("CLGAUGE_RUSTICL" not in os.environ, reason="set it to Rusticl's library")

ROWS = {
    "launch/roundtrip/wall",
    "builtin/sqrt/device/width:1/n:4194304",
    "builtin/geometric/wall/bits:32/edges:1",
    "builtin/copy/wall/bits:32",
    "compiler/straight/wall/seed:0/n:4096",
}


def test_rows_of_each_kind_pass_and_a_known_fault_fails_only_its_own(bench):
    fault = "known_fault/normalize_nan/wall"
    driver = only_driver(os.environ["CLGAUGE_RUSTICL"]) | {"RUSTICL_ENABLE": "llvmpipe"}
    done = bench("--benchmark_dry_run", f"--benchmark_filter=^({'|'.join([*ROWS, fault])})$", env=driver)

    assert "llvmpipe" in done.stdout
    assert done.having("median_ns") == ROWS
    assert done.having("error_occurred") == {fault}
