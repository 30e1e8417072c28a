"""bench beside old loaders, and on drivers with their own ways and faults."""

import os
import re

import pytest

from bench_rows import BRIEF, only
from programs import BENCH, execute, only_driver


def test_it_links_nothing_newer_than_opencl_1_2():
    symbols = execute("nm", "--dynamic", "--undefined-only", BENCH).stdout
    assert set(re.findall(r"@OPENCL_(\S+)", symbols)) == {"1.0", "1.1", "1.2"}


def test_a_broad_filter_brings_in_no_known_fault(bench):
    def listed(pattern, *flags):
        return bench("--benchmark_list_tests", f"--benchmark_filter={pattern}", *flags).stdout.split()

    fault = "known_fault/normalize_nan/wall"
    assert listed(".*") == listed(".")
    assert fault not in listed("wall")
    assert fault in listed("wall", "--full")
    assert fault in listed("launch|known_fault")
    assert listed("normalize_nan") == [fault]


@pytest.mark.skipif("CLGAUGE_RUSTICL" not in os.environ, reason="set it to Rusticl's library")
def test_rusticl_gets_no_batches_since_it_waits_for_each_profiled_command(bench):
    row = "transfer/copy/device/n:1"
    rusticl = only_driver(os.environ["CLGAUGE_RUSTICL"]) | {"RUSTICL_ENABLE": "llvmpipe"}
    usual, own = (bench(only(row), *BRIEF, env=env).rows[row] for env in (None, rusticl))

    assert usual["batch"] > 1
    assert "median_ns" in own
    assert "batch" not in own
