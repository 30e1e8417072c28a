"""What a driver and a device are: capabilities, the driver's other parts, and other vendors' names."""

import json
import re
import shutil
import subprocess

import pytest

from clgauge.model import comparison
from clgauge.model.gate import Gate
from clgauge.record.bisect.faults import faults_in
from clgauge.record.duel import with_a_row_to_run
from clgauge.results.reading import read_results
from in_process import command
from programs import BENCH, CLGAUGE, FAULT_DRIVER, POCL, STEADY_ROW, execute, faulty
from synthetic import failed, write_run

ROWS = {"a/b/wall": 1e6}
ONE_ROW = (f"--benchmark_filter=^{STEADY_ROW}", "--benchmark_dry_run")
GL = "capability/cl_khr_gl_sharing"
ALLOCATION, GROUP = "CL_DEVICE_MAX_MEM_ALLOC_SIZE", "CL_DEVICE_MAX_WORK_GROUP_SIZE"


def able(extensions=("cl_khr_gl_sharing",), allocation=2**30, group=1024, **more):
    limits = {ALLOCATION: allocation, GROUP: group}
    own = {"opencl.extensions": list(extensions), "opencl.features": ["CL_FP_FMA"], "opencl.limits": limits}
    return {"context": own | {key.replace("__", "."): value for key, value in more.items()}}


def broken(done):
    return {name.removeprefix("capability/") for name, row in done.rows.items() if row["verdict"] == "broken"}


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        (able(), able(extensions=["cl_khr_new"]), {"cl_khr_gl_sharing"}),
        (able(), able(opencl__features=[]), {"CL_FP_FMA"}),
        (able(), able(allocation=2**29, group=1023), {ALLOCATION, GROUP}),
        (able(), able(allocation=2**30 - 2**22, group=2048, opencl__global_memory_bytes=1), set()),
        (able(), able(allocation=2**29, group=256, host_name="smaller"), {GROUP}),
        (able(), able([], 1, 1, opencl__device_name="Acme G0", opencl__device_id="other"), set()),
        (able(), {}, set()),
        ({}, able(), set()),
        (able(opencl__limits=[3], opencl__extensions="x"), able(allocation="much"), set()),
    ],
)
def test_a_lost_capability_is_broken(compare, old, new, lost):
    done = compare(ROWS, ROWS, "--format=json", "--across-devices", old=old, new=new)
    assert (broken(done), done.exit_code == 1) == (lost, bool(lost))
    assert not any("extensions" in each["label"] for each in done.json["differences"])


def test_a_policy_accepts_a_loss(compare, tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text(f'[[rows]]\nmatch = "{GL}"\naccept = true\nreason = "no display"\n')
    done = compare(ROWS, ROWS, "--format=json", "--policy", policy, old=able(), new=able([]))
    assert (done.exit_code, done.rows[GL]["verdict"]) == (0, "accepted")
    history = command("history", tmp_path / "old", tmp_path / "new", "--policy", policy, "--format=json").json
    assert ([change["verdict"] for change in history["changes"]], history["notes"]) == (["accepted"], [])


def test_history_and_the_report_follow_a_loss(tmp_path):
    for day, context in enumerate([able(), {}, able([]), able([]), able()]):
        write_run(tmp_path / f"runs/{day}", ROWS, version=f"{day}.0", day=day, **context)
    [change] = command("history", tmp_path / "runs", "--format=json", "--filter", "capability").json[
        "changes"
    ]
    assert [change[key] for key in ("name", "verdict", "version", "undone_in")] == [
        GL,
        "broken",
        "2.0",
        "4.0",
    ]
    command(
        "report",
        tmp_path / "runs/0",
        tmp_path / "runs/2",
        "--filter=capability",
        "-o",
        tmp_path / "report.html",
    )
    assert "cl_khr_gl_sharing" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("row", [3e6, 1e6, failed("a/b/wall")])
def test_a_bisection_for_capabilities_follows_no_row_that_it_runs_only_to_see_them(tmp_path, row):
    old = read_results(write_run(tmp_path / "old", ROWS, noise=0.05, **able()))
    new = read_results(write_run(tmp_path / "new", {"a/b/wall": row}, noise=0.05, **able([])))

    found = comparison.compare(old, new, with_a_row_to_run(Gate(only=re.compile("capability/")), list(ROWS)))

    assert ([fault.row for fault in faults_in(found)], found.unclear_rows) == ([GL], [])


def test_ab_finds_what_a_driver_took_away(clgauge, wrapped_bench):
    fault = wrapped_bench() | faulty(
        "hide_extension", pattern="cl_khr_int64_base_atomics", max_allocation=2**26
    )
    done = clgauge("ab", POCL, FAULT_DRIVER, "--budget=1", "--format=json", "--", ONE_ROW[0], env=fault)
    lost = [row["name"] for row in json.loads(done.stdout)["rows"] if row["verdict"] == "broken"]
    assert (done.returncode, lost) == (
        1,
        [f"capability/{ALLOCATION}", "capability/cl_khr_int64_base_atomics"],
    )


def parts(run):
    return {
        key.removeprefix("driver."): value for key, value in run.context.items() if key.startswith("driver.")
    }


def test_compilers_layers_and_preloads_are_recorded(bench, tmp_path):
    source = "int clGetLayerInfo(int n, long r, int* v, long* s) { *v = 100; return 0; }"
    source += (
        "int clInitLayer(int n, void* next, int* own, void** table) { *own = n; *table = next; return 0; }"
    )
    for name, text in {"layer.so": source, "libLLVMplugin.so": "int x;", "other.so": "int y;"}.items():
        subprocess.run(
            ["cc", "-shared", "-xc", "-", "-o", tmp_path / name], input=text, text=True, check=True
        )
    plain = parts(bench(*ONE_ROW))
    assert any(name.startswith("library.libLLVM") for name in plain)

    more = {"OPENCL_LAYERS": str(tmp_path / "layer.so"), "LD_PRELOAD": str(tmp_path / "libLLVMplugin.so")}
    first = parts(bench(*ONE_ROW, env=more))
    assert first.keys() - plain.keys() == {
        "layer.layer.so",
        "preload.libLLVMplugin.so",
        "library.libLLVMplugin.so",
    }
    shutil.copy(tmp_path / "other.so", tmp_path / "libLLVMplugin.so")
    second = parts(bench(*ONE_ROW, env=more))
    assert {name for name in first if first[name] != second[name]} == first.keys() - plain.keys() - {
        "layer.layer.so"
    }


def test_another_compiler_is_another_driver(compare, tmp_path):
    old, new = (able(opencl__driver_hash="a", driver__library__libLLVM=build) for build in "12")
    done = compare(ROWS, {"a/b/wall": 2e6}, old=old, new=new | {"version": "1.0", "day": 1})
    assert "The driver is the same" not in done.prose
    assert "library libLLVM from 1 to 2" in done.prose
    [change] = command("history", tmp_path, "--format=json").json["changes"]
    assert (change["verdict"], change["build"] != change["since"]) == ("slower", True)


def test_rocm_s_builds_are_in_the_order_of_their_dates(tmp_path):
    for day, (number, time_ns) in enumerate({3590: 1e6, 3625: 1e6, 3581: 2e6}.items()):
        write_run(tmp_path / str(day), {"a/b/wall": time_ns}, version=f"{number}.0 (HSA1.1,LC)", day=day)
    [change] = command("history", tmp_path, "--format=json").json["changes"]
    assert (change["verdict"], change["version"]) == ("slower", "3581.0 (HSA1.1,LC)")


def card(name, device_id, units=48):
    keys = ("opencl.device_name", "opencl.device_id", "opencl.compute_units")
    return {"context": dict(zip(keys, (name, device_id, units), strict=True))}


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        (card("gfx1100", "0000:03:00.0"), card("gfx1100", "0000:04:00.0", units=42), False),
        (card("gfx1100 (RX 7900 XTX)", "0000:03:00.0"), card("gfx1100 (PRO W7900)", "0000:04:00.0"), False),
        (card("gfx1100", "0000:03:00.0"), card("gfx1100 (RX 7900 XTX)", "0000:03:00.0"), True),
        (*(card(name, "00000000-0000-0000-0000-000000000000") for name in ("Mali", "Adreno")), False),
    ],
)
def test_which_cards_are_one_model(compare, old, new, is_same):
    assert ("different devices" not in compare(ROWS, ROWS, old=old, new=new).stderr) == is_same


@pytest.mark.parametrize(
    ("settings", "ids"),
    [
        ({}, ["0000:c1:00.0"]),
        ({"POCL_DEVICES": "pthread pthread"}, ["c1:00.0#0", "c1:00.0#1"]),
        ({"POCL_DEVICES": "pthread pthread", "ROCR_VISIBLE_DEVICES": "2,3"}, ["c1:00.0#2", "c1:00.0#3"]),
    ],
)
def test_amd_s_cards_get_their_board_s_name_and_ids_of_their_own(bench, settings, ids):
    listing = bench("--list_devices", env=faulty("amd_names", board="Radeon RX 7900 XTX") | settings).stdout
    assert listing.count("gfx1100 (Radeon RX 7900 XTX) (gpu)") == len(ids)
    assert [line.split(", id ")[1] for line in listing.splitlines() if ", id " in line] == ids


def test_a_noexec_temporary_folder_is_passed_over(tmp_path):
    mount = tmp_path / "noexec"
    mount.mkdir()
    mounting = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o noexec none "$TMPDIR" && exec "$@"', "sh"]
    settings = {"TMPDIR": str(mount), "HOME": str(tmp_path), "XDG_RUNTIME_DIR": "", "XDG_CACHE_HOME": ""}
    if execute(*mounting, "true", env=settings).returncode:
        pytest.skip("no file system can be mounted here")
    for program in ([BENCH], [*CLGAUGE, "run", "--rounds=1", "--out", mount / "out", "--"]):
        done = execute(*mounting, *program, ONE_ROW[0], "--trials=3", env=settings)
        assert done.returncode == 0, done.stderr
    assert not list(tmp_path.glob("clgauge-*"))
