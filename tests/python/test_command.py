"""`run --command` and `ab --command`."""

import json
import random
import re
import shlex

import pytest

from clgauge.record.app.command import read_command
from clgauge.record.app.entries import entries_of
from clgauge.record.layer import Seen, Tally, Watched
from clgauge.record.privacy import without_secrets
from clgauge.record.recorder import failed_entry
from clgauge.record.store import Store
from in_process import command
from programs import BUILD, FAULT_DRIVER, POCL, faulty, pocl_library, strict_json

SAMPLE = shlex.quote(str(BUILD / "sample_program"))
TOTAL = "app/sample_program/total/wall"


@pytest.fixture
def cached(kernel_cache):
    """The command, with the kernels that earlier tests have compiled."""
    return f"POCL_CACHE_DIR={kernel_cache} exec {SAMPLE}"


def verdicts(done):
    return {row["name"]: row for row in json.loads(done.stdout)["rows"]}


def test_run_records_ordinary_files_and_leaves_out_the_first_run(clgauge, tmp_path):
    text = f"""{SAMPLE} poll=1 && echo "it's {{}} $0 é" >> runs"""
    done = clgauge("run", "--command", text, "--rounds", 2, "--out", "out")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "runs").read_text() == "it's {} /bin/sh é\n" * 3
    files = list(map(strict_json, (tmp_path / "out").iterdir()))
    rows = {entry["name"]: entry for entry in files[0]["benchmarks"]}
    assert len(files) == 2
    assert rows["app/sample_program/kernel:advance/device"]["calls"] == 10
    assert 0 < rows["app/sample_program/call:clBuildProgram/wall"]["real_time"] < rows[TOTAL]["real_time"]
    assert files[0]["context"]["opencl.driver_library"].startswith("libpocl")
    assert command("report", tmp_path / "out", "-o", tmp_path / "report.html").exit_code == 0
    assert "kernel:advance" in (tmp_path / "report.html").read_text()


def test_ab_names_the_slower_kernel(clgauge, cached):
    slow = faulty("delay", kernel="scramble", microseconds=200_000)
    flags = ("--command", cached, "--filter", "scramble", "--format", "json")
    done = clgauge("ab", POCL, FAULT_DRIVER, *flags, env=slow)
    row = verdicts(done)["app/sample_program/kernel:scramble/device"]
    assert (done.returncode, row["verdict"]) == (1, "slower")
    assert shlex.split(row["reproduce"])[-1] == f"--command={without_secrets(cached)}"


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("skip", "exited with 1 (sample_program: "), ("crash", "SIGSEGV"), ("hang", "timed out after 4 s")],
)
def test_a_program_that_goes_wrong_on_the_new_driver_is_broken(clgauge, cached, fault, reason):
    flags = ("--command", cached, "--format", "json")
    timeout = 4 if fault == "hang" else 60  # The earlier cases have filled the cache.
    done = clgauge("ab", POCL, FAULT_DRIVER, *flags, "--timeout", timeout, env=faulty(fault))
    rows = verdicts(done)
    assert (done.returncode, rows[TOTAL]["verdict"]) == (1, "broken")
    assert reason in rows[TOTAL]["reason"]
    assert {row["verdict"] for row in rows.values() if row["exit_code"]} == {"broken"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--command", "true"], "made no OpenCL call: it never asked"),
        (["--command", "absent-program"], "not found) before any OpenCL call"),
        (["--command", " "], "is empty"),
        (["--command", "ffmpeg", "--", "-i", "film"], "inside the quotes"),
        (["--command", "true", "--name", "../up"], "--name takes"),
        (["--name", "film"], "--command, which is missing"),
    ],
)
def test_bad_usage(clgauge, tmp_path, arguments, cause):
    done = clgauge("run", *arguments)
    assert done.returncode == 2
    assert cause in done.stderr
    assert not list(tmp_path.rglob("*.json"))


def test_files_name_the_device_that_the_program_took(clgauge, tmp_path):
    """Of two, bench would take the other."""
    script = "import ctypes as c; cl, p, d = c.CDLL('libOpenCL.so.1'), c.c_void_p(), (c.c_void_p * 2)(); "
    script += "cl.clGetPlatformIDs(1, c.byref(p), None); cl.clGetDeviceIDs(p, c.c_ulong(2), 2, d, None); "
    script += (
        "cl.clCreateContext.restype = c.c_void_p; x = cl.clCreateContext(None, 2, d, None, None, None); "
    )
    script += "cl.clCreateCommandQueue(c.c_void_p(x), c.c_void_p(d[0]), c.c_ulong(0), None)"
    two = {"POCL_DEVICES": "basic pthread", "OCL_ICD_VENDORS": pocl_library()}
    done = clgauge("run", "--rounds", 1, "--out", "out", "--command", f'python3 -c "{script}"', env=two)
    assert done.returncode == 0, done.stderr
    name = strict_json(*(tmp_path / "out").iterdir())["context"]["opencl.device_name"]
    assert name.startswith(("basic", "cpu-minimal"))  # its name before PoCL 4, and since


@pytest.mark.parametrize(
    ("text", "name"),
    [("A=1 env B='x y' '/my tools/ff mpeg' -i x", "ff-mpeg"), ("./a;b", "a"), ("'open", "unnamed")],
)
def test_the_name_is_the_program_s(text, name):
    assert read_command(text, "", None).name == name


def test_a_home_that_is_a_link_is_hidden_by_both_names(monkeypatch, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    monkeypatch.setenv("HOME", f"{tmp_path}/link")
    assert without_secrets(f"{tmp_path}/link/play {tmp_path}/real/film") == "$HOME/play $HOME/film"


def test_secrets_in_a_command_are_not_recorded(monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
    text = "API_TOKEN='a b' N=3 /home/me/play --password x --size 4 --api-key=y rtsp://me:pw@camera/"
    recorded = "API_TOKEN=$API_TOKEN N=3 $HOME/play --password $password --size 4 --api-key=$api_key"
    assert without_secrets(text) == f"{recorded} rtsp://$LOGIN@camera/"


@pytest.mark.parametrize(
    ("text", "recorded"),
    [
        ("run --env TOKEN=abc -password abc", "run --env TOKEN=$TOKEN -password $password"),
        ("get --url='http://h/?a=1&api_key=abc' x", "get --url='http://h/?a=1&api_key=$api_key' x"),
        ("ffmpeg -pass 2 -vf format=rgba,colorkey_opencl=red",) * 2,
    ],
)
def test_a_secret_is_found_inside_another_value_and_a_filter_is_none(text, recorded):
    assert without_secrets(text) == recorded


def test_a_failing_program_s_last_words_keep_no_secret(clgauge, cached, tmp_path):
    text = f"({cached}); echo rtsp://me:hunter2@camera/ refused >&2; exit 1"
    assert clgauge("run", "--command", text, "--out", "out").returncode == 1
    [stored] = (path.read_text() for path in (tmp_path / "out").iterdir())
    assert ("hunter2" in stored, "(rtsp://$LOGIN@camera/ refused)" in stored) == (False, True)


def simulate(folder, version, *, text="film", kernels=None, trivial=1.0, host=1.0, node="a"):
    """A program of one second that polls for its kernels, with wildly noisy small parts."""
    dice, program, store = (
        random.Random(f"{folder.name}{version}"),
        read_command(text, "", None),
        Store(version, folder),
    )
    store.prepare()
    context = {"opencl.device_name": "card", "opencl.driver_version": version, "clgauge.run": version}
    for _ in range(10):
        spans = {name: Tally(9, ns * dice.gauss(1, 0.02)) for name, ns in (kernels or {"blur": 4e8}).items()}
        calls = {
            "clGetEventInfo": Tally(dice.randrange(1, 10**6), 4e8 * dice.random()),
            "clEnqueueNDRangeKernel": Tally(9, 1.2e8 * dice.lognormvariate(0, 0.3)),
            "clSetKernelArg": Tally(9, 900 * trivial * dice.gauss(1, 0.02)),
            "clCreateBuffer": Tally(2, dice.lognormvariate(13, 1.5)),
            **({f"clFlush{version}": Tally(1, 2e3)} if dice.random() < 0.3 else {}),
        }
        seen = Seen(calls, spans, {"driver": Tally(1, 1e6)}, [], [], [], Tally(0, 0), False)
        entries = entries_of(
            program,
            Watched(
                0,
                "",
                round(1e9 * host * dice.gauss(1, 0.02)),
                10**9,
                10**8,
                round(2e7 * host * dice.gauss(1, 0.1)),
                seen,
            ),
        )
        store.add({**context, **program.context, "host_name": node}, entries)
    return folder


@pytest.mark.parametrize(
    ("change", "exit_code", "found"),
    [
        ({}, 0, {}),
        ({"trivial": 3}, 0, {}),
        ({"trivial": 1e6}, 1, {"call:clSetKernelArg/wall": "slower"}),
        ({"kernels": {"blur": 6e8}}, 1, {"kernel:blur/device": "slower"}),
        ({"kernels": {"other": 4e8}}, 3, {"kernel:blur/device": "missing"}),
    ],
)
def test_only_parts_that_matter_are_judged(tmp_path, change, exit_code, found):
    old, new = simulate(tmp_path / "old", "1"), simulate(tmp_path / "new", "2", **change)
    done = command("compare", old, new, "--format", "json")
    rows = done.rows.items()
    assert {name.removeprefix("app/film/"): row["verdict"] for name, row in rows if row["exit_code"]} == found
    assert done.exit_code == exit_code
    history = command("history", tmp_path).stdout
    assert ("clSetKernelArg" in history) == ("call:clSetKernelArg/wall" in found)


def test_a_busier_host_is_not_blamed_on_the_driver(tmp_path):
    old, new = simulate(tmp_path / "old", "1"), simulate(tmp_path / "new", "2", host=1.4)
    assert command("compare", old, new).exit_code == 3


def test_a_filter_does_not_hide_a_failed_run(tmp_path):
    old, new = simulate(tmp_path / "old", "1"), simulate(tmp_path / "new", "2")
    context = strict_json(next(new.iterdir()))["context"]
    Store("failed", new).add(context, [failed_entry("app/film/total/wall", "exited with 1")])
    assert command("compare", old, new, "--filter", "blur").exit_code == 1


def test_another_command_is_incomparable(tmp_path):
    old, new = simulate(tmp_path / "old", "1"), simulate(tmp_path / "new", "2", text="film --large")
    done = command("compare", old, new, "--format", "json")
    assert (done.exit_code, done.rows["app/film/total/wall"]["verdict"]) == (3, "incomparable")
    assert done.json["advice"][0].endswith("with the same command.")


def test_a_filter_for_minor_parts_alone_passes_nothing(tmp_path):
    old, new = simulate(tmp_path / "old", "1"), simulate(tmp_path / "new", "2", trivial=3)
    done = command("compare", old, new, "--filter", "clSetKernelArg")
    assert (done.exit_code, "let --filter match app/film/total/wall" in done.prose) == (3, True)
    assert command("compare", old, new, "--filter", "clSetKernelArg|app/film/total/wall").exit_code == 0


def test_a_kernel_that_only_some_machines_launch(tmp_path):
    for side in "12":
        simulate(tmp_path / side / "a", side)
        simulate(tmp_path / side / "b", side, kernels={"other": 4e8}, node="b")
    assert command("compare", tmp_path / "1", tmp_path / "2").exit_code == 0


def test_the_headline_s_bound_makes_no_claim_for_a_part_that_passed_by_its_share(tmp_path):
    done = command("compare", simulate(tmp_path / "old", "1"), simulate(tmp_path / "new", "2"))
    assert re.match(r"Pass: no other row .* judged, 1 noisy, but shown to add little", done.stdout)
