"""What a comparison says: its headline, its findings and its advice."""

import re
import shlex

import pytest

from in_process import command
from sides import OTHERS, ROW, context, scaled
from synthetic import write_run

LAUNCHES = {f"{family}/tuned/wall/n:{n}": 1e4 for family in ("count", "pi", "ndrange") for n in range(5)}
BUILDS = {f"build/variant{number}/wall": 4e7 for number in range(6)}
CONTROLS = {f"count/host/wall/n:{n}": 1e4 for n in range(3)}
SUITE = LAUNCHES | BUILDS | CONTROLS | OTHERS


def test_a_pass_says_what_was_shown_and_names_the_least_certain_row(compare):
    done = compare(OTHERS | {ROW: 1e4}, OTHERS | {ROW: 1.04e4}, "--threshold=5", "--format=json", noise=0.001)
    assert done.json["headline"].startswith(
        f"Pass: no row is more than 5% slower (30 judged). Least certain: {ROW} (at most +4."
    )


@pytest.mark.parametrize(
    ("moved", "cause"),
    [
        (LAUNCHES, "every launch"),
        (BUILDS, "every build"),
        (OTHERS, "the card"),
        (LAUNCHES | BUILDS | CONTROLS, "the host"),
        ({name: time for name, time in LAUNCHES.items() if name.startswith("pi/")}, "the pi family"),
    ],
)
def test_rows_that_moved_together_are_one_finding(compare, moved, cause):
    done = compare(SUITE, SUITE | scaled(moved, 1.5))
    assert f"(likely cause: {cause}" in done.stdout.splitlines()[0]
    assert (done.prose.count("Likely cause"), done.stdout.count("--benchmark_filter")) == (1, 3)

    [finding] = compare(SUITE, SUITE | scaled(moved, 1.5), "--format=json").json["findings"]
    assert set(finding["rows"]) == moved.keys() - CONTROLS.keys()


def test_a_small_change_in_every_launch_is_not_blamed_on_the_family_that_shows_it_best(compare):
    clear = {name: time for name, time in LAUNCHES.items() if name.startswith("ndrange/")}
    done = compare(SUITE, SUITE | scaled(LAUNCHES, 1.04) | scaled(clear, 1.06), "--threshold=5", noise=0.001)
    assert "(likely cause: every launch" in done.stdout.splitlines()[0]


@pytest.mark.parametrize("format", ["text", "markdown", "json", "junit", "csv"])
@pytest.mark.parametrize(("version", "same"), [("1.0", True), ("2.0", False)])
def test_every_format_says_if_the_driver_is_the_same(compare, format, version, same):
    done = compare(
        OTHERS, OTHERS, "--format", format, new={"version": version}, **context(opencl__driver_hash="a")
    )
    assert ("The driver is the same on both sides." in done.stdout + done.stderr) == same


def test_following_the_advice_settles_a_noisy_row(compare, tmp_path):
    done = compare(OTHERS | {ROW: 1e4}, OTHERS | {ROW: 1e4}, noise=0.001, new={"noise": 0.001}, processes=1)
    commands = [shlex.split(line) for line in done.stdout.splitlines() if line.startswith("  clgauge run")]
    assert (done.exit_code, [words[3] for words in commands]) == (
        3,
        [str(tmp_path / side) for side in ("old", "new")],
    )

    for words, version in zip(commands, ("1.0", "2.0"), strict=True):
        pattern, rounds = words[-1].partition("=")[2], int(words[5])
        rows = {name: time for name, time in (OTHERS | {ROW: 1e4}).items() if re.search(pattern, name)}
        write_run(tmp_path / words[3] / f"more{version}", rows, processes=rounds, version=version)
    assert command("compare", tmp_path / "old", tmp_path / "new").exit_code == 0


def test_doubt_from_another_machine_asks_for_no_more_processes_and_its_tolerance_passes(compare):
    other = context(opencl__device_id="another")
    done = compare(LAUNCHES, LAUNCHES, new=other)
    assert (done.exit_code, "--rounds" in done.prose) == (3, False)
    [tolerance] = re.findall(r"--tolerance (\d+)", done.prose)
    assert compare(LAUNCHES, LAUNCHES, "--tolerance", tolerance, new=other).exit_code == 0


def test_no_advice_is_to_tolerate_anything(compare):
    done = compare({ROW: 1e4}, {ROW: 3e4}, processes=2)
    assert (done.exit_code, "--tolerance" in done.prose) == (3, False)


def test_another_programs_files_get_advice_without_clgauge_run(compare):
    done = compare({"sort/8": 1e4}, {"sort/8": 1e4}, processes=1, **context(clgauge__format=""))
    assert "run the program 10 times" in done.prose
    assert "clgauge run" not in done.prose


def test_commands_can_be_copied_from_markdown_and_from_the_report(compare, tmp_path):
    expected = f"--rounds 10 -- --device=GPU-0001 --benchmark_filter='^({ROW})$'"
    markdown = compare({ROW: 1e4}, {ROW: 1e4}, "--format=markdown", processes=1).stdout
    assert expected in markdown.partition("```sh")[2].partition("```")[0]

    command("report", tmp_path / "old", tmp_path / "new", "-o", tmp_path / "page.html")
    assert expected.replace("'", "&#39;") + "</code>" in (tmp_path / "page.html").read_text("utf-8")


def test_a_narrow_terminal_loses_no_column(compare, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    assert "row change interval new old" in compare({ROW: 1e4}, {ROW: 2e4}).prose


def test_the_advice_records_each_side_with_its_own_driver_and_settings(compare):
    old = context(clgauge__driver="/opt/a b", env__POCL_AFFINITY="1")
    done = compare({ROW: 1e4}, {ROW: 1e4}, processes=1, old=old)
    before, after = (shlex.split(line) for line in done.stdout.splitlines() if "clgauge run" in line)
    assert (before[0], before[before.index("--driver") + 1]) == ("POCL_AFFINITY=1", "/opt/a b")
    assert (after[0], "--driver" in after) == ("clgauge", False)


def test_the_advice_after_ab_names_its_drivers(compare):
    old, new = (context(clgauge__ab="1", clgauge__round=1, env__X=value) for value in "ab")
    done = compare({ROW: 1e4}, {ROW: 1e4}, processes=1, old=old, new=new)
    assert "clgauge ab system system --old-env=X=a --new-env=X=b -- --device=" in done.stdout


@pytest.mark.parametrize(("rows", "is_filtered"), [(12, True), (60, False)])
def test_the_advice_asks_for_no_row_that_the_runs_lack(compare, rows, is_filtered):
    """A filter for the family would add its spare rows, which the other side would then miss."""
    times = {f"launch/{number}/wall": 1e4 for number in range(rows)}
    done = compare(times, times, processes=1)
    filters = re.findall(r"--benchmark_filter='(.*)'", done.stdout)
    assert (bool(filters), "If the runs had a --benchmark_filter" in done.prose) == (
        is_filtered,
        not is_filtered,
    )
    for pattern in filters:
        offered = [*times, "launch/spare/wall", "launch/1/wall/cache:cold"]
        assert [name for name in offered if re.search(pattern, name)] == list(times)
