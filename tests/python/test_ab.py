"""`clgauge ab`, with the fault driver on both sides."""

import json
import shutil
from collections import Counter

import pytest

from clgauge.record.interleaving import most_due
from clgauge.results.reading import read_results
from programs import FAULT_DRIVER, STEADY_ROW, faulty

CONTROL = "count/host/wall/n:1000"
ROWS = [
    f"--benchmark_filter=^({STEADY_ROW}|{CONTROL})$",
    "--sizes=1000",
    "--trials=5",
    "--benchmark_min_time=0",
]


@pytest.fixture
def ab(clgauge, tmp_path, wrapped_bench):
    for side in ("old", "new"):
        shutil.copy(FAULT_DRIVER, tmp_path / f"{side}.so")
    return lambda *options, env: clgauge(
        "ab", "old.so", "new.so", "--format=json", *options, "--", *ROWS, env=wrapped_bench() | env
    )


def verdicts(done):
    return {row["name"]: row["verdict"] for row in json.loads(done.stdout)["rows"]}


def test_a_slower_driver_is_found_early_and_compare_agrees(ab, clgauge, tmp_path):
    slowed = faulty("delay", microseconds=2000) | {"CLFAULT_MICROSECONDS_new": "2200"}

    done = ab("--budget=200", "--out=out", env=slowed)

    assert (done.returncode, verdicts(done)[STEADY_ROW]) == (1, "slower")
    assert json.loads(done.stdout)["rows"][0]["ratio"] == pytest.approx(1.1, rel=0.01)
    assert clgauge("compare", "out/old", "out/new", "--format=json").stdout == done.stdout
    old, new = read_results(tmp_path / "out/old"), read_results(tmp_path / "out/new")
    assert len(old) == len(new) < 10
    for before, after in zip(old, new, strict=True):
        assert before.context["clgauge.round"] == after.context["clgauge.round"]
        assert before.context["clgauge.rows"] == after.context["clgauge.rows"]


def test_further_rounds_hold_only_the_unclear_rows(ab, tmp_path, wrapped_bench):
    # The new side's first process is an outlier, which keeps the row unclear for some rounds.
    first_is_slow = wrapped_bench("[ -e out/new/*-001.json ] || CLFAULT_MICROSECONDS=2060")
    slowed = faulty("delay", microseconds=2000) | {"CLFAULT_MICROSECONDS_old": "2000"}

    done = ab("--budget=200", "--out=out", env=slowed | first_is_slow)

    rounds = Counter(row for process in read_results(tmp_path / "out/new") for row in process.rows)
    assert (done.returncode, verdicts(done)[STEADY_ROW]) == (0, "same")
    assert rounds[STEADY_ROW] > rounds[CONTROL] == 4


def test_a_new_driver_that_crashes_is_broken_even_without_a_budget(ab, tmp_path):
    done = ab("--budget=0.001", env=faulty() | {"CLFAULT_new": "crash"})

    assert (done.returncode, verdicts(done)[STEADY_ROW]) == (1, "broken")
    folders = tmp_path.glob("results/*/*/*")
    assert [sum(CONTROL in process.rows for process in read_results(each)) for each in folders] == [2, 2]


def test_suspicious_rows_get_more_rounds_and_none_starves():
    unclear, rounds = ["first", "second", "third"], Counter()
    for _ in range(110):
        rounds[most_due(unclear, rounds, lambda row: 1)[0]] += 1

    assert [rounds[row] for row in unclear] == [60, 30, 20]
