"""`clgauge ab`, with the fault driver on both sides."""

import json
import shutil
from collections import Counter

import pytest
from programs import FAULT_DRIVER, faulty

from clgauge.results import read_results

ROUNDTRIP = "launch/roundtrip/wall"
CONTROL = "count/host/wall/n:1000"
ROWS = ["--benchmark_filter=^launch/roundtrip/wall|^count/host/", "--sizes=1000", "--trials=9"]


@pytest.fixture
def ab(clgauge, tmp_path):
    for side in ("old", "new"):
        shutil.copy(FAULT_DRIVER, tmp_path / f"{side}.so")
    return lambda *options, env: clgauge(
        "ab", "old.so", "new.so", "--format=json", *options, "--", *ROWS, env=env
    )


def verdicts(done):
    return {row["name"]: row["verdict"] for row in json.loads(done.stdout)["rows"]}


def test_a_slower_driver_is_found_early_and_compare_agrees(ab, clgauge, tmp_path):
    slowed = faulty("delay", microseconds=2000) | {"CLFAULT_MICROSECONDS_new": "4000"}

    done = ab("--budget=200", "--out=out", env=slowed)

    assert (done.returncode, verdicts(done)[ROUNDTRIP]) == (1, "slower")
    assert json.loads(done.stdout)["rows"][0]["ratio"] == pytest.approx(2, rel=0.2)
    assert clgauge("compare", "out/old", "out/new", "--format=json").stdout == done.stdout
    old, new = read_results(tmp_path / "out/old"), read_results(tmp_path / "out/new")
    assert len(old) == len(new) < 20
    assert len({process.text("clgauge.ab") for process in old + new}) == 1
    for before, after in zip(old, new, strict=True):
        assert before.context["clgauge.round"] == after.context["clgauge.round"]
        assert before.context["clgauge.rows"] == after.context["clgauge.rows"]


def test_further_rounds_hold_only_the_unclear_rows(ab, tmp_path):
    done = ab("--budget=8", "--threshold=0.001", "--out=out", env=faulty("delay", microseconds=2000))

    rounds = Counter(row for process in read_results(tmp_path / "out/new") for row in process.rows)
    assert verdicts(done)[ROUNDTRIP] == "unclear"
    assert 2 <= rounds[CONTROL] <= 4
    assert rounds[ROUNDTRIP] >= rounds[CONTROL]


def test_a_new_driver_that_crashes_is_broken(ab, tmp_path):
    done = ab(env=faulty() | {"CLFAULT_new": "crash"})

    assert (done.returncode, verdicts(done)[ROUNDTRIP]) == (1, "broken")
    assert len(list(tmp_path.glob("results/*/*/*"))) == 2
