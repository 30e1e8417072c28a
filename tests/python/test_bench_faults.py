"""bench on a driver that misbehaves: never a time for a wrong answer."""

import re

import pytest
from programs import faulty, strict_json

ROUNDTRIP = "launch/roundtrip/wall"

# One row of each family that launches a kernel in every trial.
FAMILIES = {
    "launch": ROUNDTRIP,
    "build": "build/source_cached/wall",
    "pi": "pi/tuned/wall",
    "count": "count/tuned/wall",
    "vector_add": "vector_add/tuned/wall",
    "ndrange": "ndrange/3d/wall",
    "transfer": "transfer/overlap/wall",
    "memory": "memory/triad/device",
    "compute": "compute/fp32/device",
}
SIZE = "--sizes=100003"


def only(row):
    return f"--benchmark_filter=^{row}(/|$)"


def assert_all_failed(done):
    assert done.returncode == 1, done.stdout + done.stderr
    assert done.having("error_occurred") == set(done.rows)
    for entry in done.rows.values():
        assert entry["real_time"] == 0
        assert entry["error_message"]
        assert not {"median_ns", "bytes_per_second", "items_per_second"} & set(entry)


def test_no_family_is_left_out(bench):
    names = bench("--benchmark_list_tests").stdout.splitlines()
    assert {name.split("/")[0] for name in names} == set(FAMILIES)


def test_the_wrapper_alone_fails_nothing(bench):
    done = bench(only(f"({'|'.join(FAMILIES.values())})"), SIZE, "--trials=2", env=faulty())

    assert done.returncode == 0, done.stdout
    assert {name.split("/")[0] for name in done.having("median_ns")} == set(FAMILIES)


@pytest.mark.parametrize("fault", ["skip", "corrupt", "drop_group"])
def test_every_family_fails_on_wrong_output(bench, fault):
    done = bench(only(f"({'|'.join(FAMILIES.values())})"), SIZE, "--trials=2", env=faulty(fault))

    assert_all_failed(done)
    assert not re.search(r"\d [nµum]s\b", done.stdout)
