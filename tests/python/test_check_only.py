"""Rows that only check an answer: one process a side is enough, and their times are never judged."""

import pytest

from in_process import command
from sides import OTHERS
from synthetic import entry, failed, write_run

CHECK = "builtin/math/wall/bits:32"


def write_side(folder, check, version, day=0):
    write_run(folder / f"timed-{version}", OTHERS, version=version, day=day)
    write_run(folder / f"checked-{version}", {CHECK: check}, processes=1, version=version, day=day)
    return folder


@pytest.mark.parametrize("flags", [[], ["--filter=^builtin/"]])
@pytest.mark.parametrize(
    ("new", "verdict", "exit_code"),
    [(entry(CHECK, 1e9, check_only=True), "same", 0), (failed(CHECK), "broken", 1)],
)
def test_only_the_answer_counts(tmp_path, flags, new, verdict, exit_code):
    old = write_side(tmp_path / "old", entry(CHECK, 1e3, check_only=True), "1.0")
    done = command("compare", old, write_side(tmp_path / "new", new, "2.0"), "--format=json", *flags)

    [row] = [row for row in done.json["rows"] if row["name"] == CHECK]
    assert (row["verdict"], row["ratio"], done.exit_code) == (verdict, None, exit_code)


def test_history_follows_no_time_of_theirs(tmp_path):
    for build in range(8):
        check = entry(CHECK, 1e3 if build < 4 else 1e9, check_only=True)
        write_side(tmp_path, check, f"1.{build}", day=build)

    done = command("history", tmp_path)
    assert (done.exit_code, CHECK in done.stdout) == (0, False)


def test_a_run_of_nothing_but_checks_passes_as_that_and_gets_its_report(compare, tmp_path):
    checks = {CHECK: entry(CHECK, 1e3, check_only=True)}
    assert compare(checks, checks).stdout.startswith("Pass: 1 only checked.")
    assert 'tests="1" failures="0" errors="0" skipped="0"' in compare(checks, checks, "--format=junit").stdout

    assert command("report", tmp_path / "new", "-o", tmp_path / "report.html").exit_code == 0
    assert "checked, and not timed" in (tmp_path / "report.html").read_text()
    assert command("plot", tmp_path / "old", tmp_path / "new", "-o", tmp_path).exit_code == 0


@pytest.mark.parametrize(("before", "is_news"), [({}, True), ({"far_off": "native_log2(x)"}, False)])
def test_a_function_that_is_newly_far_off_passes_with_a_note(compare, before, is_news):
    old, new = (
        entry(CHECK, 1e3, check_only=True, **each) for each in (before, {"far_off": "native_log2(x)"})
    )
    done = compare({CHECK: old}, {CHECK: new})
    assert (done.exit_code, "sets no bound: native_log2(x)" in done.prose) == (0, is_news)
