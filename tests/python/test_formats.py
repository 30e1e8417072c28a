"""JSON, CSV, JUnit XML, Markdown and terminal text stay well-formed, whatever the files hold."""

import csv
import io
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clgauge.present.formats import Format
from clgauge.units import format_change, format_rate, format_time
from in_process import command
from synthetic import entry, failed, skipped, write_file, write_run

AWKWARD = "=cmd|<b>[x](y)`\x1b[2J\n\ud800"


def table(done):
    return list(csv.DictReader(io.StringIO(done.stdout)))


@pytest.fixture
def sides(tmp_path):
    old = {"a/x/wall": 1e4, "b/x/wall": 1e4, "c/x/wall": 1e4, "d/x/wall": skipped("d/x/wall"), AWKWARD: 1e4}
    new = old | {"a/x/wall": 2e4, AWKWARD: failed(AWKWARD, AWKWARD)}
    return [
        write_run(tmp_path / side, rows, version=side, context={"clgauge.revision.c": side})
        for side, rows in (("1", old), ("2", new))
    ]


def test_junit_has_a_case_a_row_and_keeps_the_exit_code(sides):
    done = command("compare", *sides, "--format=junit")
    [suite] = ElementTree.fromstring(done.stdout)
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["5", "2", "1", "1"]
    cases = {case.get("classname"): case[0] for case in suite.iter("testcase")}
    assert [cases[name].tag for name in "abcd"] == ["failure", "system-out", "error", "skipped"]
    assert "--benchmark_filter='^a/x/wall$'" in cases["a"].text
    assert done.exit_code == 1


@pytest.mark.parametrize("format", Format)
def test_no_format_passes_on_control_characters(sides, format):
    assert command("compare", *sides, "--format", format.value).stdout.replace("\n", "").isprintable()


def test_names_stay_text_in_markdown_and_spreadsheets(sides):
    assert r"- =cmd\|\<b\>\[x\](y)\`" in command("compare", *sides, "--format=markdown").stdout
    assert table(command("compare", *sides, "--format=csv"))[0]["name"].startswith("'=cmd")
    assert table(command("export", *sides))[-1]["message"].startswith("'=cmd")


def test_export_has_a_line_for_each_row_of_each_process_and_no_time_for_failures(tmp_path):
    rows = {"a": entry("count/tuned/wall/n:8", 2.5, time_unit="us", count=3, error=-0.5), "b": failed("b")}
    lines = table(command("export", write_run(tmp_path, rows, processes=2, noise=0)))
    expected = {"family": "count", "variant": "tuned", "clock": "wall", "n": "8", "driver_version": "1.0"}
    assert (expected | {"time_ns": "2500", "count": "3", "error": "-0.5"}).items() <= lines[0].items()
    assert [(line["status"], line["time_ns"]) for line in lines] == [("ok", "2500"), ("failed", "")] * 2


def test_text_lists_every_separate_regression_and_shortens_the_rest_unless_asked(tmp_path):
    names = [f"row{index}/x/wall" for index in range(15)]
    fast, slow = (write_run(tmp_path / str(time), dict.fromkeys(names, time)) for time in (1e6, 2e6))
    assert command("compare", fast, slow).stdout.count("--benchmark_filter") == 15
    assert "and 5 more, which --all lists" in command("compare", slow, fast).stdout
    assert command("compare", slow, fast, "--all").stdout.count("\n  row") == 1 + 15


def test_numbers_as_people_read_them():
    assert list(map(format_time, (0.5, 999.6, 12345, 7.2e12))) == ["0.5 ns", "1 µs", "12.3 µs", "7,200 s"]
    assert [format_rate(4.35e12), format_rate(875e9, "term")] == ["4.35 TB/s", "875 G term/s"]
    assert list(map(format_change, (1.032, 0.88, 3.44, 2500))) == ["+3.2%", "-12%", "3.4x", "2500x"]


junk = st.sampled_from([None, True, 0, -1, 1e308, float("nan"), "", "a", AWKWARD, [], [1, {}], {"a": 1}])
times = st.sampled_from([1e-9, 1, 100, 101, 1e17])
entries = st.fixed_dictionaries(
    {"name": st.sampled_from(["a/x/wall/n:1", "a/host/wall", "kernel/k", "", AWKWARD]), "real_time": times},
    optional={
        **dict.fromkeys(["median_ns", "p99_ns", "digest", "skipped", "error_occurred"], junk | times),
        **dict.fromkeys(
            ["mean_ns", "cpu_time", "host_memory_bytes", "instructions", "paired_ns"], junk | times
        ),
        "timer_fault": junk,
        "turns": st.lists(st.lists(times | st.sampled_from([0, -1, float("nan")]), min_size=2, max_size=2)),
    },
)
contexts = st.dictionaries(
    st.sampled_from(
        [
            *("date", "host_name", "os.boot_id", "env.A", "opencl.device_id", "opencl.driver_version"),
            *("clgauge.ab", "clgauge.run", "clgauge.rows", "clgauge.arguments", "clgauge.environment"),
            *("clgauge.round", "clgauge.revision.a"),
        ]
    ),
    junk,
    max_size=2,
)
folders = st.tuples(
    contexts, st.lists(st.tuples(st.lists(entries, max_size=4), contexts), min_size=1, max_size=4)
)


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, deadline=None, max_examples=100)
@given(folders, folders, st.sampled_from(Format))
def test_any_files_get_an_answer_or_one_line(tmp_path_factory, old, new, format):
    folder = tmp_path_factory.mktemp("any")
    for side, (shared, files) in {"old": old, "new": new}.items():
        for index, (rows, context) in enumerate(files):
            write_file(
                folder / side / f"{index}.json", rows, {"clgauge.canaries": ["library"]} | context | shared
            )
    assert command("export", folder).exit_code == 0
    for arguments in (["compare", folder / "old", folder / "new"], ["history", folder], ["hosts", folder]):
        done = command(*arguments, "--format", format.value)
        if done.exit_code == 2:
            assert done.refusal
        elif format == Format.json:
            assert done.json
        elif format == Format.junit:
            assert ElementTree.fromstring(done.stdout).tag == "testsuites"
