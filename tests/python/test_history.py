"""`clgauge history`: which driver gets the blame, and which the credit."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clgauge.lists import natural_order
from in_process import command
from programs import REPOSITORY
from synthetic import entry, failed, write_run

ROW, STEADY = "count/boost/wall/n:1048576", "count/tuned/wall/n:1048576"


def write_series(folder, rows, versions=None, context=lambda index: {}, **options):
    """A run a day, with each of `rows` in turn as ROW. The folders sort in the wrong order."""
    for index, row in enumerate(rows):
        version = versions[index] if versions else f"1.{index}"
        own = {"version": version, "day": index, "context": context(index)}
        write_run(folder / f"{99 - index}", {ROW: row, STEADY: 11e4}, **own | options)
    return folder


def changes(folder, *fields):
    done = command("history", folder, "--format=json")
    assert done.exit_code == 0
    assert {change["name"] for change in done.json["changes"]} <= {ROW}
    return [tuple(map(change.get, ("version", "verdict", *fields))) for change in done.json["changes"]]


@pytest.mark.parametrize("processes", [1, 5])
def test_the_fifth_of_seven_is_first_bad_and_the_seventh_recovers(tmp_path, processes):
    times = [1e3 * time for time in (770, 775, 800, 800, 1200, 1200, 785)]
    write_series(tmp_path, times, [f"5.{minor}" for minor in range(6, 13)], processes=processes, day=0)
    assert changes(tmp_path, "recovered", "ratio") == [
        ("5.10", "slower", False, pytest.approx(1.5, 0.05)),
        ("5.12", "faster", True, pytest.approx(0.65, 0.05)),
    ]
    assert f"5.10: 1 slower row verdict change {ROW} slower until 5.12" in command("history", tmp_path).prose


def test_pocl_renames_its_noisy_device_and_regresses_for_two_versions(tmp_path):
    def context(index):
        name = f"{'cpu' if index else 'pthread'}-skylake-avx512-AMD EPYC"
        return {"opencl.device_name": name, "opencl.device_id": "AMD EPYC", "opencl.device_type": "cpu"}

    versions = ["3.1+debian", "5.0", "6.0", "7.1"]
    write_series(tmp_path, [155e3, 720e3, 560e3, 160e3], versions, context, noise=0.15)
    assert changes(tmp_path, "undone_in") == [("5.0", "slower", "7.1"), ("7.1", "faster", "")]


@pytest.mark.parametrize(("last", "found"), [(1e6, [("1.3", "faster", None)]), (2.5e6, [])])
def test_a_return_that_is_too_noisy_to_prove_is_not_called_still_worse(tmp_path, last, found):
    write_series(tmp_path, [1e6, 3e6, 3e6])
    for time in (last / 2, last * 2):
        write_run(tmp_path / str(time), {ROW: time}, version="1.3", processes=1)
    assert changes(tmp_path, "interval")[1:] == found
    assert ("none is still worse" in command("history", tmp_path).prose) == bool(found)


def test_a_partial_gain_is_no_recovery(tmp_path):
    write_series(tmp_path, [1e6, 3e6, 2e6])
    assert changes(tmp_path, "recovered") == [("1.1", "slower", False), ("1.2", "faster", False)]
    assert "1 still worse" in command("history", tmp_path).prose


@pytest.mark.parametrize("processes", [1, 5])
def test_a_drift_that_no_single_step_shows(tmp_path, processes):
    write_series(tmp_path, [1e6 * 1.01**index for index in range(20)], processes=processes, noise=0.005)
    assert changes(tmp_path, "gradual", "ratio") == [("1.19", "slower", True, pytest.approx(1.21, 0.02))]


def test_builds_of_one_version_order_by_date(tmp_path):
    write_series(tmp_path, [1e6, 1e6, 2e6], ["7.0"] * 3, lambda index: {"opencl.driver_hash": "cba"[index]})
    assert changes(tmp_path, "build", "since") == [("7.0", "slower", "7.0 (a)", "7.0 (b)")]


def test_a_failure_is_broken_until_it_is_fixed_and_times_compare_across_it(tmp_path):
    write_series(tmp_path, [1e6, failed(ROW), failed(ROW), 2e6])
    assert changes(tmp_path) == [("1.1", "broken"), ("1.3", "slower"), ("1.3", "fixed")]


def test_another_output_is_changed_until_the_first_returns(tmp_path):
    write_series(tmp_path, [entry(ROW, 1e6, digest=digest) for digest in ("a", None, "b", "b", "a")])
    assert changes(tmp_path, "undone_in") == [("1.1", "changed", "1.4"), ("1.4", "changed", "")]
    assert "none is still worse" in command("history", tmp_path).prose


def test_a_revised_benchmark_is_not_the_drivers_fault(tmp_path):
    write_series(tmp_path, [1e6, 2e6, 4e6], context=lambda index: {"clgauge.revision.count": "122"[index]})
    assert changes(tmp_path) == [("1.2", "slower")]
    assert "At 1.1 the benchmarks of count changed" in command("history", tmp_path).prose


def test_a_large_step_without_evidence_is_listed_as_unclear(tmp_path):
    write_series(tmp_path, [1e6, 3e6, 3e6], processes=1)
    assert changes(tmp_path) == []
    prose = command("history", tmp_path).prose
    assert "No clear change found." in prose
    assert f"possibly much slower (1) row driver change {ROW} 1.1 3.0x" in prose


def test_what_else_changed_with_the_driver_is_named(tmp_path):
    write_series(tmp_path, [1e6, 2e6], context=lambda index: {"os.kernel": f"6.{index}"})
    assert "Also changed at 1.1: OS kernel from 6.0 to 6.1." in command("history", tmp_path).prose


@pytest.mark.parametrize("name", ["Acme G1", "Acme G2"])
def test_each_device_of_a_host_has_its_own_history(tmp_path, name):
    write_series(tmp_path / "a", [1e6, 1e6, 1e6])
    second = {"opencl.device_id": "GPU-0002", "opencl.device_name": name}
    write_series(tmp_path / "b", [5e6, 5e6, 9e6], context=lambda _: second)
    [(version, _, device, ratio)] = changes(tmp_path, "device", "ratio")
    assert (version, ratio) == ("1.2", pytest.approx(1.8, 0.05))
    assert device in ("Acme G2", "Acme G1 (GPU-0002)")


def test_a_cloud_machine_with_another_twin_each_time_has_one_history(tmp_path):
    write_series(tmp_path, [1e6, 1e6, 2e6], context=lambda index: {"opencl.device_id": f"GPU-{index}"})
    assert changes(tmp_path) == [("1.2", "slower")]


def test_two_vendors_drivers_for_one_processor_are_no_sequence(tmp_path):
    platforms = ["Portable Computing Language", "Intel(R) OpenCL"]
    write_series(tmp_path, [1e6, 2e6], context=lambda index: {"opencl.platform_name": platforms[index]})
    assert changes(tmp_path) == []


@pytest.mark.parametrize(
    "versions",
    [
        ["3.1+debian", "5.0", "5.9", "5.10", "6.0-pre", "6.0-RC1", "6.0-RC2", "6.0", "6.0.1"],
        ["535.54.03", "535.104.05", "580.95.05", "580.178.04"],
        ["3581.0 (HSA1.1,LC)", "3602.0 (HSA1.1,LC)"],
        ["2025.20.6.0.04_224945", "2025.20.10.0.10_160000", "2026.21.3.0.31_160000"],
        ["24.1.0-devel (git-9f3c2ab1d0)", "24.1.0-rc1", "24.1.0", "24.1.1"],
    ],
)
def test_real_versions_order_naturally(versions):
    assert all(old < new for old, new in pairwise(map(natural_order, versions)))


@settings(derandomize=True)
@given(st.lists(st.lists(st.integers(0, 10**9), min_size=1, max_size=4)))
def test_dotted_versions_order_as_their_numbers(versions):
    assert sorted(versions, key=lambda parts: natural_order(".".join(map(str, parts)))) == sorted(versions)


@pytest.mark.parametrize(
    ("second", "verdict"),
    [({}, "missing"), ({"a/b/wall": 1e4, "bench/exit": failed("bench/exit")}, "broken")],
)
def test_a_lost_row_and_a_crash_at_exit_are_changes(tmp_path, second, verdict):
    for day, rows in enumerate(({"a/b/wall": 1e4}, second, {"a/b/wall": 1e4})):
        selected = {"clgauge.rows": ["a/b/wall", "a/c/wall"]}
        write_run(tmp_path / f"runs/{day}", {"a/c/wall": 1e4} | rows, version=f"{day}.0", context=selected)

    [change] = command("history", tmp_path / "runs", "--format=json").json["changes"]
    assert (change["verdict"], change["version"], change["undone_in"]) == (verdict, "1.0", "2.0")
    assert command("report", tmp_path / "runs", "-o", tmp_path / "page.html").exit_code == 0


def test_the_recorded_pocl_releases_show_their_regression():
    changes = command("history", REPOSITORY / "results", "--format=json").json["changes"]
    found = [
        (one["version"], one["verdict"]) for one in changes if one["name"] == "count/boost/wall/n:1048576"
    ]
    assert found == [("5.0", "slower"), ("7.1", "faster")]


def test_rows_that_always_failed_or_that_the_newest_build_lacks_are_named(tmp_path):
    rows = {"a/kept/wall": 1e6, "a/wrong/wall": failed("a/wrong/wall")}
    write_run(tmp_path / "old", rows | {"a/dropped/wall": 1e6})
    write_run(tmp_path / "new", rows, version="2.0")
    prose = command("history", tmp_path).prose
    assert "No change found. The newest build has 1 row failing and 1 row not measured." in prose
    assert "Failing in the newest build: a/wrong/wall." in prose
    assert "Not measured in the newest build: a/dropped/wall." in prose
