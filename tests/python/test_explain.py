"""`clgauge explain` on PoCL, behind the fault driver."""

import html
import json
import re
import shlex

import pytest

from in_process import command
from programs import BUILD, execute, faulty
from recordings import BRIEF, COUNT
from synthetic import write_run


@pytest.fixture
def explain(clgauge, wrapped_bench, tmp_path):
    """The new driver has the settings. `bench` is wrapped, so the layer must be found beside the wrapper."""

    def run(row, *settings, options=("--", *BRIEF), env=None):
        new = (f"--new-env=CLFAULT{setting}" for setting in settings)
        wrapped = wrapped_bench()
        wrapper = tmp_path / wrapped["CLGAUGE_BENCH"]
        wrapper.with_name("libclgauge_layer.so").symlink_to(BUILD / "libclgauge_layer.so")
        arguments = ["system", "system", row, *new, "-o", "out", "--format=json", *options]
        done = clgauge("explain", *arguments, env=wrapped | (env or faulty()))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def reproduce(folder, env):
    return execute("sh", "-c", "cc repro.c -lOpenCL && ./a.out", cwd=folder, env=env)


def test_a_slower_kernel_is_named_and_reproduced(explain, tmp_path):
    found = explain(COUNT, "_MICROSECONDS=10000", env=faulty("delay", kernel="count", microseconds=0))

    assert (found["cause"]["kind"], found["cause"]["name"]) == ("kernel", "count")
    assert found["cause"]["new"]["ns"] >= 10e6
    uses = {part["name"]: part["new"]["times"] for part in found["parts"]}
    assert (uses["count"], uses["clEnqueueNDRangeKernel"], "clBuildProgram" in uses) == (1, 1, False)
    assert found["reproduced"]
    assert found["reproducer"]["timings"][0]["new_ns"] >= 10e6
    assert found["kernels"][0]["old"]["binary_bytes"] > 0
    files = {str(path.relative_to(tmp_path / "out")) for path in (tmp_path / "out").rglob("*")}
    assert {"README.md", "old.txt", "new.txt", "binaries/old/count.bin", "binaries/new/count.bin"} <= files
    assert (tmp_path / "out").stat().st_mode & 0o077 == 0


def test_a_wrong_answer_shows_without_clgauge(explain, tmp_path):
    found = explain(COUNT, "=drop_group")

    right, wrong = (reproduce(tmp_path / "out", faulty(fault)) for fault in ("", "drop_group"))
    assert (found["row"]["verdict"], found["reproduced"]) == ("broken", True)
    assert (right.returncode, right.stderr, wrong.returncode) == (0, "", 1)
    assert "FAILED: count, launch and finish gave a wrong answer" in wrong.stdout


def test_a_program_that_fails_leads_to_its_one_wrong_kernel(explain):
    program = f"--command={shlex.quote(str(BUILD / 'sample_program'))}"

    found = explain("app/sample/total/wall", "=skip", "_KERNEL=scramble", options=[program])

    assert ([kernel["name"] for kernel in found["kernels"]], found["reproduced"]) == (["scramble"], True)


def test_a_row_that_cannot_be_reproduced_says_so(explain, tmp_path):
    found = explain("transfer/copy_rect/wall/n:1000", options=["--budget=0.01", "--", *BRIEF])

    assert (found["reproduced"], found["reproducer"]) == (False, None)
    assert "clEnqueueCopyBufferRect" in found["limits"][-1]
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["README.md"]


@pytest.mark.parametrize(
    ("row", "complaint"),
    [("app/x/total/wall", "give that with --command"), ("count/host/wall/n:1024", "uses no driver")],
)
def test_a_refusal_leaves_no_folder(clgauge, tmp_path, row, complaint):
    done = clgauge("explain", "system", "system", row)

    assert (done.returncode, complaint in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_folder_that_holds_something_is_left_alone(tmp_path):
    (tmp_path / "repro.c").write_text("mine")

    assert "is not empty" in command("explain", "system", "system", COUNT, "-o", tmp_path).refusal
    assert (tmp_path / "repro.c").read_text() == "mine"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ({"clgauge.driver": "/a b"}, {"clgauge.driver": "/c"}, ["/a b", "/c", COUNT]),
        ({}, {"env.X": "$(id)"}, ["system", "system", COUNT, "--new-env=X=$(id)"]),
        ({}, {}, ["OLD_DRIVER", "system", COUNT]),
    ],
)
def test_the_report_gives_the_command_for_a_finding(tmp_path, old, new, words):
    write_run(tmp_path / "old", {COUNT: 1e6}, context=old)
    write_run(tmp_path / "new", {COUNT: 9e6}, version="2.0", context=new)

    command("report", tmp_path / "old", tmp_path / "new", "-o", tmp_path / "report.html")

    (line,) = re.findall(r"<code>(clgauge explain .*?)</code>", (tmp_path / "report.html").read_text())
    assert shlex.split(html.unescape(line))[2:] == [*words, "--", "--device=GPU-0001"]
