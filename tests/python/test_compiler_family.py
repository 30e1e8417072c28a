"""Generated kernels: that they are sound, that they find faults, and what a failure leaves behind."""

import os
import re
from pathlib import Path

import pytest

from bench_rows import assert_all_failed
from programs import faulty, needs, only_driver
from test_kernels import under_oclgrind

ROW = "compiler/straight/wall/seed:0/n:1"
FEW_GROUPS = ["--full", "--sizes=1"]


@pytest.fixture
def cases(tmp_path):
    return tmp_path / "cases"


@pytest.fixture
def run_row(bench, cases):
    """`run_row(driver, **variables)` runs seeds 0 to 7, and shrinks nothing unless told to."""

    def run(driver=None, **variables):
        env = {**(driver or {}), "CLGAUGE_CASES": str(cases), "CLGAUGE_SHRINK_SECONDS": "0", **variables}
        return bench(*FEW_GROUPS, "--benchmark_dry_run", f"--benchmark_filter={ROW}", env=env)

    return run


@pytest.fixture
def replay(bench):
    """The exit code of a saved case."""
    flags = ["--benchmark_dry_run", "--benchmark_filter=/launch"]
    return lambda case, driver=None: bench(f"--kernel={case}", *flags, env=driver).returncode


def faults(done):
    """Each failed seed's line of the message."""
    assert_all_failed(done, "^seed ")
    lines = re.findall(r"^seed (\d+): (.*)", done.rows[ROW]["error_message"], re.MULTILINE)
    return {int(seed): text for seed, text in lines}


def case_in(text):
    return Path(os.path.expandvars(re.search(r"(?:saved|shrunk) in (.*case\.json)", text)[1]))


@needs("oclgrind")
def test_oclgrind_gets_the_same_answers_and_objects_to_nothing(tmp_path, cases, monkeypatch):
    monkeypatch.setenv("CLGAUGE_CASES", str(cases))
    monkeypatch.setenv("OCLGRIND_UNIFORM_WRITES", "1")  # a race even if both write the same
    rows = "--benchmark_filter=^compiler/(idioms/|.*/wall/seed:(0|8|1000|2000)/)"
    assert under_oclgrind(tmp_path, *FEW_GROUPS, rows) == ""


def test_a_right_driver_passes_and_leaves_no_file(run_row, cases):
    done = run_row()

    assert done.returncode == 0, done.stdout
    assert done.rows[ROW]["median_ns"] > 0
    assert done.rows[ROW]["kernels"] == 8
    assert not cases.exists()


@pytest.mark.skipif("CLGAUGE_SPIRV_DRIVER" not in os.environ, reason="set it to PoCL 7.1's library")
def test_the_first_seeds_find_the_miscompiled_barriers_of_pocl_7_1(run_row, replay):
    driver = only_driver(os.environ["CLGAUGE_SPIRV_DRIVER"])
    done = run_row(driver)
    if done.context["opencl.driver_version"] != "7.1":
        pytest.skip("this is not PoCL 7.1")

    text = faults(done)[0]
    assert re.match(r"wrong answer: work-item \d+ of group \d+", text)
    assert (replay(case_in(text), driver), replay(case_in(text))) == (1, 0)


def test_a_wrong_idiom_is_named_with_its_input(bench):
    row = "compiler/idioms_unoptimised/wall"
    assert bench(f"--benchmark_filter={row}").having("median_ns") == {row}
    done = bench(
        f"--benchmark_filter={row}", env=faulty("rewrite", pattern="goto failed", replacement="break")
    )
    assert_all_failed(done, r"^wrong answer: goto_out_of_loops\(\d+, \d+\) gives \d+, expected \d+$")


def test_a_wrong_kernel_is_named_and_shrunk_once(run_row, replay, cases):
    driver = faulty("corrupt", kernel="seed_3")
    found = faults(run_row(driver, CLGAUGE_SHRINK_SECONDS="200"))

    assert list(found) == [3]
    assert found[3].startswith("wrong answer: work-item 0 of group 0")
    shrunk = case_in(found[3])
    source = shrunk.with_name("kernel.cl")
    assert "barrier" not in source.read_text()
    assert (replay(shrunk, driver), replay(shrunk)) == (1, 0)

    source.write_text("the user's edit")
    again = run_row(driver, CLGAUGE_SHRINK_SECONDS="200")
    assert faults(again) == found
    assert "shrinking" not in again.stderr
    assert source.read_text() == "the user's edit"
    assert len(list(cases.iterdir())) == 2


def test_every_wrong_kernel_is_named_even_if_the_fault_comes_late(run_row):
    assert set(faults(run_row(faulty("skip", kernel="seed_", after=8)))) == set(range(8))


def test_a_kernel_that_does_not_build_hides_no_other(run_row):
    done = run_row(faulty("skip", kernel="seed_5"), POCL_EXTRA_BUILD_FLAGS="-Dseed_2=+")

    found = faults(done)
    assert set(found) == {2, 5}
    assert found[2].startswith("clBuildProgram returned")
    assert "expected identifier" in done.rows[ROW]["error_message"]
    assert found[5].startswith("wrong answer")


def test_cases_go_under_the_home_folder_by_default(run_row, tmp_path):
    unset = {"CLGAUGE_CASES": "", "XDG_STATE_HOME": ""}
    text = faults(run_row(faulty("skip", kernel="seed_1"), HOME=str(tmp_path), **unset))[1]

    assert "saved in $HOME/.local/state/clgauge/cases/seed-1-" in text
    assert list(tmp_path.glob(".local/state/clgauge/cases/seed-1-*/kernel.cl"))


@pytest.mark.parametrize(
    ("setting", "remark"),
    [({"CLGAUGE_CASES": "/dev/null/cases"}, "not saved"), ({"CLGAUGE_SHRINK_SECONDS": "1m"}, "not shrunk")],
)
def test_a_bad_setting_does_not_hide_the_fault(run_row, setting, remark):
    text = faults(run_row(faulty("skip", kernel="seed_1"), **setting))[1]
    assert re.match(f"wrong answer.*; {remark}: ", text)


def test_kernels_can_be_saved_before_they_crash_the_driver(run_row, cases):
    assert run_row(faulty("crash", kernel="seed_0"), CLGAUGE_SAVE_ALL="1").returncode < 0
    assert len(list(cases.glob("seed-*/case.json"))) == 8


def test_kernels_with_too_large_a_group_are_left_out(run_row):
    assert 0 < run_row(faulty(group_limit=16)).rows[ROW]["kernels"] < 8
    assert run_row(faulty(group_limit=4)).having("skipped") == {ROW}
