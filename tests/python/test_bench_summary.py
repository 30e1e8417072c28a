"""What `bench` shows a person: the summary, the table's units, progress and hints."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios

import pytest

from bench_rows import BRIEF, ROUNDTRIP, only
from clgauge.present.report.headlines import headlines
from clgauge.results.reading import read_results
from clgauge.results.setups import by_setup
from programs import BENCH, environment, execute, faulty

FIGURE = r"([\d.]+) (\w+)"


def listed(bench, *flags):
    return bench("--benchmark_list_tests", *flags).stdout.splitlines()


def assert_one_screen(text):
    assert len(text.splitlines()) <= 30
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize("shape", ["cpu", "gpu"])
def test_every_row_of_the_summary_is_in_a_whole_run(bench, shape):
    rows = listed(bench, "--summary", f"--shape={shape}")

    assert set(rows) < set(listed(bench, f"--shape={shape}"))
    more = set(listed(bench, "--summary", f"--shape={shape}", "--full")) - set(rows)
    assert {name.split("/")[1] for name in more} - {"latency"} == {"int8", "int64", "int_dot", "copy"}


def test_the_screen_and_the_report_give_the_same_figures(bench):
    done = bench("--summary", "--benchmark_dry_run")
    [setup] = by_setup(read_results(done.path))
    figures = [figure for section in headlines(setup).sections.values() for figure in section]

    assert done.returncode == 0
    assert_one_screen(done.stdout)
    assert "none was wrong" in done.stdout
    assert {figure.row for figure in figures} == set(done.rows)
    assert len(headlines(setup).sections) == 6
    for figure in figures:
        if figure.value != "skipped":
            number, unit = re.match(FIGURE, figure.value.replace("µ", "u")).groups()
            shown = re.findall(rf"  {figure.label} +{FIGURE}", done.stdout)
            assert any(
                float(text) == pytest.approx(float(number), rel=0.011) and unit in word
                for text, word in shown
            )


def test_wrong_answers_are_on_the_same_screen_and_have_no_figure(bench):
    done = bench("--summary", "--benchmark_dry_run", env=faulty("skip"))

    assert done.returncode == 1
    assert_one_screen(done.stdout)
    assert f"FAILED: {len(done.having('error_occurred'))} rows" in done.stdout
    assert re.search(r"fp32 +FAILED", done.stdout)
    assert "FLOP/s" not in done.stdout


def test_a_run_that_names_no_rows_ends_with_the_summary(bench):
    whole = bench("--benchmark_filter=-^([^l]|launch/[^r]|launch/re)", *BRIEF)

    assert re.search(r"1 measured.*\nDevice: .*launch and wait +[\d.]+ [mu]s", whole.stdout, re.DOTALL)
    assert "launch and wait" not in bench(only(ROUNDTRIP), *BRIEF).stdout


def test_the_summary_has_its_own_sizes(bench):
    done = bench("--summary", "--sizes=8")
    assert (done.returncode, done.stderr) == (2, "bench: --sizes does not apply to --summary\n")


def test_latency_is_a_time_and_a_count_stays_beside_its_row(bench):
    rows = only("memory/latency/device/bytes:8192", "count/host", "vector_add/single_item_groups")
    done = bench(rows, "--sizes=1Mi", *BRIEF)

    latency = 1e9 / done.rows["memory/latency/device/bytes:8192"]["items_per_second"]
    assert float(re.search(r"([\d.]+) ns/load", done.stdout)[1]) == pytest.approx(latency, rel=0.01)
    assert re.search(r"^count/host.* count=\d+$", done.stdout, re.MULTILINE)
    assert max(map(len, done.stdout.splitlines())) <= 80


def test_only_a_terminal_gets_progress_and_it_is_wiped(bench):
    flags = ["--benchmark_filter=^count/host/", "--sizes=1,2,3,4,5", *BRIEF]
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    subprocess.run([BENCH, *flags], env=environment(), stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    os.set_blocking(ours, False)
    shown = os.read(ours, 2**16).decode()
    for end in (ours, theirs):
        os.close(end)

    assert re.search(r"5/5, about 0:\d\d left: count/host", shown)
    assert re.search(r"\r {20,}\r$", shown)
    assert bench(*flags).stderr == ""


def test_a_driver_that_shows_no_device_gets_a_hint(bench):
    done = bench("--summary", env={"POCL_DEVICES": "none"})
    assert (done.returncode, "does POCL_DEVICES" in done.stderr) == (2, True)


def test_boosts_build_failure_has_its_log(bench):
    done = bench(only("count/boost"), "--sizes=1000", env={"POCL_EXTRA_BUILD_FLAGS": "-D__kernel=oops"})
    assert "oops" in done.rows["count/boost/wall/n:1000"]["error_message"]


@pytest.mark.parametrize("limit", ["size=64k", "nr_inodes=8"])
def test_a_full_temporary_folder_is_not_held_against_the_driver(tmp_path, limit):
    mounting = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mounting += [f'mount -t tmpfs -o {limit} none "$0" && TMPDIR="$0" "$@"', tmp_path]
    if execute(*mounting, "true").returncode != 0:
        pytest.skip("needs a mount namespace")

    done = execute(*mounting, BENCH, only(ROUNDTRIP))

    assert (done.returncode, done.stdout) == (2, "")
    assert f"cannot write in {tmp_path}: No space left" in done.stderr
