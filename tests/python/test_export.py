"""`clgauge export`: every metric as CSV, and one file for dashboards."""

import csv
import io

import pytest

from in_process import command
from synthetic import entry, failed, skipped, write_file, write_run
from synthetic_suite import by_name

CHECK = entry("a/check/wall", 7e8, check_only=True, mean_ns=7e8, items_per_second=3.0, count=5)


def exported(*paths):
    return list(csv.DictReader(io.StringIO(command("export", *paths).stdout)))


def test_every_metric_and_counter_has_a_column(tmp_path):
    metrics = {"mean_ns": 9, "host_memory_bytes": 0, "instructions": 11264, "low": 0.5, "=own": 2}
    row = entry(
        "a/b/wall", 2, time_unit="us", cpu_time=3, unstable=True, turns=[[1, 2]], status="x", **metrics
    )

    [line] = exported(write_file(tmp_path / "one.json", [row]))

    assert list(line)[:7] == ["name", "family", "variant", "clock", "n", "status", "time_ns"]
    wanted = {"mean_ns": "9", "host_memory_bytes": "0", "instructions": "11264", "low": "0.5", "'=own": "2"}
    assert (wanted | {"cpu_ns": "3000", "unstable": "true", "status": "ok"}).items() <= line.items()
    assert "turns" not in line


def test_a_row_that_is_only_checked_has_its_answer_and_no_time(tmp_path):
    [line] = exported(write_file(tmp_path / "one.json", [CHECK]))

    assert (line["status"], line["check_only"], line["count"]) == ("ok", "true", "5")
    assert not any(line[key] for key in line if key.endswith(("_ns", "_per_second")))


def test_too_many_counters_are_refused(tmp_path):
    row = entry("a", 1, **{f"counter{i}": i for i in range(501)})
    assert "limit of 500" in command("export", write_file(tmp_path / "one.json", [row])).refusal


def test_merged_has_one_entry_for_each_row_with_a_time(tmp_path):
    others = [CHECK, skipped("a/absent/wall")]
    for index, time in enumerate((1.0, 2.0, 90.0)):
        timed = entry("a/timed/wall", time, time_unit="us", bytes_per_second=1 / time, odd=float("nan"))
        flaky = failed("a/flaky/wall", "wrong sum") if index == 1 else entry("a/flaky/wall", 5)
        write_file(tmp_path / f"{index}.json", [timed, flaky, *others])

    done = command("export", tmp_path, "--format=merged")

    [merged] = done.json["benchmarks"]
    assert (merged["name"], merged["time_unit"], merged["iterations"]) == ("a/timed/wall", "ns", 300)
    assert merged["real_time"] == pytest.approx(2000, rel=0.3)
    assert (merged["cpu_time"], merged["bytes_per_second"], merged["threads"]) == (2000, 0.5, 1)
    assert done.json["context"]["caches"] == []
    assert done.json["context"]["opencl.device_name"] == "Acme G1"
    assert (done.exit_code, done.stderr) == (0, "clgauge: a/flaky/wall failed, and is left out: wrong sum\n")


def test_a_merged_file_does_not_hide_a_failure_from_compare(tmp_path):
    rows, context = {"a/b/wall": 5, "a/c/wall": 5}, {"clgauge.rows": ["a/b/wall", "a/c/wall"]}
    old = write_run(tmp_path / "old", rows, context=context)
    new = write_run(tmp_path / "new", rows | by_name(failed("a/c/wall")), context=context)
    (tmp_path / "new.json").write_text(command("export", new, "--format=merged").stdout)

    assert (
        command("compare", old, tmp_path / "new.json", "--format=json").rows["a/c/wall"]["verdict"]
        == "missing"
    )


def test_merged_refuses_two_drivers_and_a_run_without_times(tmp_path):
    for version in ("1.0", "2.0"):
        write_run(tmp_path / version, by_name(CHECK), version=version)

    assert "mix drivers (1.0, 2.0)" in command("export", tmp_path, "--format=merged").refusal
    assert "no row has a time" in command("export", tmp_path / "1.0", "--format=merged").refusal


def test_another_program_s_counter_may_be_named_interval(tmp_path):
    done = command("export", write_file(tmp_path / "a.json", [entry("poll", 5, interval=2.5)]))
    assert [line.rpartition(",")[2] for line in done.stdout.splitlines()] == ["interval", "2.5"]
