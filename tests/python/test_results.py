"""The reader, on every kind of file that Google Benchmark has written and people have saved."""

import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clgauge.results.reading import MAX_ENTRIES, MAX_FILE_BYTES, MAX_ROWS, read_process, read_results
from in_process import command
from programs import REPOSITORY
from synthetic import entry, failed, skipped, write_file

OLD_RESULTS = REPOSITORY / "tests/data/0.1.0"
DOCUMENT = json.dumps(
    {"context": {"host_name": "büro"}, "benchmarks": [entry("größe/8", 12.5)]}, indent=2, ensure_ascii=False
)


@pytest.fixture
def read(tmp_path):
    return lambda *entries: read_process(write_file(tmp_path / "a.json", list(entries))).rows


def times(rows):
    return {name: row.time_ns for name, row in rows.items()}


def aggregate(name, statistic, time_ns):
    return entry(
        f"{name}_{statistic}", time_ns, run_name=name, run_type="aggregate", aggregate_name=statistic
    )


def test_every_unit_becomes_nanoseconds(read):
    rows = read(*(entry(unit, 2, time_unit=unit) for unit in ("ns", "us", "ms", "s")))
    assert times(rows) == {"ns": 2, "us": 2e3, "ms": 2e6, "s": 2e9}


def test_the_median_counter_outranks_real_time(read):
    assert times(read(entry("a", 9, time_unit="ms", median_ns=7))) == {"a": 7}


def test_repetitions_give_their_median_and_aggregates_are_no_rows(read):
    repetitions = [entry("a", time, items_per_second=1000 / time) for time in (10, 500, 20)]
    rows = read(*repetitions, aggregate("a", "mean", 177), aggregate("a", "cv", 1.5))
    assert times(rows) == {"a": 20}
    assert rows["a"].number("items_per_second") == 50


def test_aggregates_alone_give_the_median_else_the_mean(read):
    both = [aggregate("a", *pair) for pair in (("mean", 30), ("median", 20), ("stddev", 1))]
    assert times(read(*both, aggregate("b", "mean", 5), aggregate("b", "stddev", 0))) == {"a": 20, "b": 5}


def test_files_from_2018_mark_aggregates_by_suffix_which_a_row_may_have_too(read):
    found = {"a_mean": 30, "a_median": 20, "a_stddev": 1, "running_mean": 7}
    rows = read(*({"name": name, "real_time": time} for name, time in found.items()))
    assert times(rows) == {"a": 20, "running_mean": 7}


@pytest.mark.parametrize("marks", [{}, {"run_type": "aggregate"}])
def test_complexity_rows_are_left_out(read, marks):
    fits = [{"name": "a_BigO", "real_coefficient": 4.2, "big_o": "N"}, {"name": "a_RMS", "rms": 0.1}]
    assert times(read(entry("a/8", 3), *(fit | marks for fit in fits))) == {"a/8": 3}


def test_appended_options_are_no_part_of_a_name_unless_they_alone_tell_rows_apart(read):
    names = ["a/n:1/iterations:5/manual_time", "b/min_time:0.5/repeats:3/threads:2", "c", "c/real_time"]
    assert list(read(*(entry(name, 1) for name in names))) == ["a/n:1", "b/threads:2", "c", "c/real_time"]


def test_failed_and_skipped_rows_have_a_reason_and_no_time(read):
    bare = {"name": "c", "error_occurred": True}
    rows = read(failed("a", "wrong"), skipped("b", "no fp64"), bare).values()
    assert [(row.status, row.message) for row in rows] == [
        ("failed", "wrong"),
        ("skipped", "no fp64"),
        ("failed", ""),
    ]
    assert all(math.isnan(row.time_ns) for row in rows)


def test_one_failed_repetition_fails_the_row(read):
    assert read(failed("a"), entry("a", 5), entry("a", 5))["a"].status == "failed"


@pytest.mark.parametrize("time", [0, -1, math.nan, math.inf, None, 10**400])
def test_a_time_that_is_no_duration_fails_its_row_alone(read, time):
    rows = read(entry("a", time), entry("b", 5))
    assert [row.status for row in rows.values()] == ["failed", "ok"]


def test_a_digest_counts_only_if_all_repetitions_agree(read):
    rows = read(*(entry(name, 1, digest=digest) for name, digest in ("ax", "ax", "bx", "by")))
    assert (rows["a"].digest, rows["b"].digest) == ("x", None)


@pytest.mark.parametrize("counter", ["NaN", "Infinity", "-Infinity", "nan", "-nan", "inf"])
def test_what_the_library_writes_although_it_is_no_json(tmp_path, counter):
    path = tmp_path / "a.json"
    row = f'{{"name": "a", "real_time": 3, "rate": {counter}, "label": "x\ty"}}'
    path.write_text(rf'{{"context": {{"executable": "C:\Users\b.exe"}}, "benchmarks": [{row}]}}')
    row = read_process(path).rows["a"]
    assert (row.time_ns, row.number("rate"), row.text("label")) == (3, None, "x\ty")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_encodings_and_line_ends(tmp_path, encoding, newline):
    (tmp_path / "a.json").write_text(DOCUMENT, encoding, newline=newline)
    process = read_process(tmp_path / "a.json")
    assert (process.text("host_name"), times(process.rows)) == ("büro", {"größe/8": 12.5})


BAD_FILES = {
    "empty": b"",
    "is empty": b"\xef\xbb\xbf \r\n",
    "truncated": DOCUMENT.encode()[:-20],
    "not valid JSON": b"name,real_time\na,1\n",
    "Extra data": DOCUMENT.encode() * 2,
    "not UTF-8": DOCUMENT.encode("cp1252"),
    'no "benchmarks"': b'{"rows": []}',
    "not Google Benchmark": b"[1]",
    "has no name": b'{"benchmarks": [{"real_time": 1}]}',
    "no number for real_time": b'{"benchmarks": [{"name": "a", "stats": {"mean": 1}}]}',
    "unknown time_unit": b'{"benchmarks": [{"name": "a", "real_time": 1, "time_unit": "h"}]}',
    "no arrays of numbers": b'{"benchmarks": [{"name": "a", "real_time": 1, "turns": [["1"]]}]}',
    "newer clgauge": b'{"context": {"clgauge.format": "2"}, "benchmarks": []}',
    "nested too deeply": b"[" * 200_000,
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(tmp_path, cause):
    good = write_file(tmp_path / "good.json", [entry("a", 1)])
    (tmp_path / "bad.json").write_bytes(BAD_FILES[cause])
    for arguments in (["compare", good], ["history"], ["hosts"], ["export"]):
        assert cause in command(*arguments, tmp_path).refusal.partition("bad.json: ")[2]


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(100 * MAX_FILE_BYTES)
    assert "big.json: larger than the limit of 64 MiB" in command("export", tmp_path).refusal


def test_too_many_rows_are_refused_in_one_file_and_in_several(tmp_path):
    write_file(tmp_path / "one/a.json", [{}] * (MAX_ENTRIES + 1))
    assert "past the limit of 250,000 for one file" in command("export", tmp_path / "one").refusal
    for name in "ab":
        rows = [{"name": f"{name}{i}", "real_time": 1} for i in range(MAX_ROWS // 2 + 1)]
        write_file(tmp_path / f"two/{name}.json", rows)
    assert (
        "b.json: it brings the results past the limit of 20,000"
        in command("export", tmp_path / "two").refusal
    )


def test_absent_results_are_refused(tmp_path):
    assert "holds no .json files" in command("export", tmp_path).refusal
    assert r"two\nlines: no such file" in command("export", tmp_path / "two\nlines").refusal


@pytest.mark.parametrize(
    "rows",
    [
        [entry("a", 1000, cpu_time=990), entry("a", 1000, cpu_time=991)],
        [entry("a", 1000, turns=[[1000, 2300]]), entry("a", 1000, turns=[[1000, 2301]])],
        [failed("a"), failed("a")],
    ],
)
def test_processes_that_started_together_and_agree_are_no_copies(tmp_path, rows):
    for number, row in enumerate(rows):
        write_file(tmp_path / f"{number}.json", [row])
    assert len(read_results(tmp_path)) == 2


def test_a_folder_gives_each_result_once_at_any_depth_without_hidden_files(tmp_path):
    for time, name in enumerate(("a.json", "deep/er/b.JSON", "._a.json", ".git/c.json", "notes.txt"), 1):
        write_file(tmp_path / name, [entry("a", time)])
    (tmp_path / "deep/loop").symlink_to(tmp_path)
    found = read_results(tmp_path, tmp_path / "a.json")
    assert [process.path.name for process in found] == ["a.json", "b.JSON"]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.sampled_from(["utf-8", "utf-16"]), st.floats(0, 0.99))
def test_no_truncated_file_is_read(tmp_path_factory, encoding, share):
    data, path = DOCUMENT.encode(encoding), tmp_path_factory.getbasetemp() / "cut.json"
    path.write_bytes(data[: int(share * len(data))])
    assert "cut.json: " in command("export", path).refusal


@pytest.mark.parametrize("name", ["h100", "pocl-3.1", "pocl-5.0"])
def test_a_file_of_the_first_release_opens_whole(name):
    path = OLD_RESULTS / f"{name}.json"
    written, process = json.loads(path.read_bytes()), read_process(path)
    assert process.text("clgauge.version") == "0.1.0"
    assert process.context == written["context"]
    assert [row.fields for row in process.rows.values()] == written["benchmarks"]
    assert all(row.ok == ("median_ns" in row.fields) for row in process.rows.values())


def test_files_of_the_first_release_are_compared_and_reported(tmp_path):
    old, new = (OLD_RESULTS / f"pocl-{version}.json" for version in ("3.1", "5.0"))
    row = command("compare", old, new, "--format=json").rows["count/boost/wall/n:1048576"]
    assert row["ratio"] == pytest.approx(row["new_ns"] / row["old_ns"])
    assert command("report", OLD_RESULTS / "h100.json", "-o", tmp_path / "page.html").exit_code == 0


def test_the_other_measures_of_repetitions_are_their_medians_in_nanoseconds(read):
    row = read(
        *(entry("a", 1, time_unit="us", cpu_time=cpu, mean_ns=cpu, turns=[[1, 2]]) for cpu in (2, 3, 9))
    )["a"]
    assert (row.cpu_ns, row.mean_ns, len(row.turns)) == (3000, 3, 3 * 2 * 4)
