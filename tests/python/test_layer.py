"""The layer, on a program of our own, under each loader."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from clgauge.errors import InputError
from clgauge.record.drivers import find_driver, system_libraries
from clgauge.record.layer import find_layer, watch
from programs import BENCH, BUILD, FAULT_DRIVER, POCL, needs, pocl_library

SAMPLE = str(BUILD / "sample_program")
NEWER = os.environ.get("CLGAUGE_TEST_PREFIXES", "").split(os.pathsep)[0]
OCLGRIND = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")


@pytest.fixture
def watched(tmp_path, kernel_cache, monkeypatch):
    monkeypatch.setenv("CLGAUGE_BENCH", str(BENCH))

    def run(*command, driver=POCL, timeout=60, **environment):
        environment |= {"POCL_CACHE_DIR": str(kernel_cache), "CLFAULT_REAL": pocl_library()}
        return watch(list(command), find_driver(str(driver)), tmp_path, environment, timeout)

    return run


def cuda_loader():
    return str(Path(*pytest.importorskip("nvidia.cuda_opencl").__path__, "lib/libOpenCL.so.1"))


def launches(result):
    assert result.ending == ""
    return {name: tally.count for name, tally in result.seen.kernels.items() if tally.ns > 0}


@pytest.mark.parametrize("loader", ["system", "cuda"])
def test_counts_every_call_and_launch_of_many_threads(watched, loader):
    preload = {"LD_PRELOAD": cuda_loader()} if loader == "cuda" else {}
    result = watched(SAMPLE, "threads=4", "launches=1500", "poll=1", **preload)
    assert launches(result) == {"advance": 6000, "scramble": 4}
    assert result.seen.calls["clEnqueueNDRangeKernel"].count == 6004
    assert result.seen.calls["clReleaseEvent"].count == 4, "the layer's own calls do not count"
    assert "clGetKernelInfo" not in result.seen.calls


@pytest.mark.skipif(not NEWER, reason="CLGAUGE_TEST_PREFIXES names no second driver")
def test_a_driver_and_a_loader_that_would_bypass_the_table(watched):
    """The prefix has its own loader, and both know cl_khr_icd 2.0."""
    assert launches(watched(SAMPLE, driver=NEWER)) == {"advance": 10, "scramble": 1}


@needs("oclgrind")
def test_two_drivers_each_get_their_own_calls(watched, tmp_path):
    for name, library in {"a": pocl_library(), "b": str(OCLGRIND)}.items():
        (tmp_path / f"{name}.icd").write_text(library)
    both = f"{shlex.quote(SAMPLE)} platform=0 rounds=1 && {shlex.quote(SAMPLE)} platform=1"
    result = watched("sh", "-c", both, driver=tmp_path)
    assert launches(result) == {"advance": 20, "scramble": 2}
    assert len({library for library, _ in result.seen.devices}) == 2


def test_a_program_that_opens_two_loaders_itself(watched):
    script = """
import ctypes, sys
for name in sys.argv[1:]:
    loader, platform, count = ctypes.CDLL(name), ctypes.c_void_p(), ctypes.c_uint()
    assert loader.clGetPlatformIDs(1, ctypes.byref(platform), ctypes.byref(count)) == 0 and count.value == 1
    assert loader.clUnloadPlatformCompiler(platform) == 0
"""
    result = watched(sys.executable, "-c", script, "libOpenCL.so.1", cuda_loader())
    assert (result.ending, result.seen.calls["clUnloadPlatformCompiler"].count) == ("", 2)


def test_children_are_summed_however_they_leave(watched):
    sample = shlex.quote(SAMPLE)
    result = watched("sh", "-c", f"cd /; {sample} abrupt=1 & {sample} launches=5; wait")
    assert launches(result) == {"advance": 15, "scramble": 2}


def test_memory_does_not_grow_with_launches(watched):
    """PoCL's basic device queues nothing, so its own memory is steady."""
    _compiling, few, many = (watched(SAMPLE, f"launches={n}", POCL_DEVICES="basic") for n in (1, 1, 400_000))
    assert launches(many)["advance"] == 400_000
    assert many.memory_bytes - few.memory_bytes < 2**20


def test_a_sample_of_launches_stands_for_all(watched):
    """The fault driver adds 200 µs to each launch's span."""
    delay = {"CLFAULT": "delay", "CLFAULT_MICROSECONDS": "200", "CLFAULT_KERNEL": "advance"}
    advance = watched(SAMPLE, "launches=4000", driver=FAULT_DRIVER, **delay).seen.kernels["advance"]
    assert advance.ns >= 4000 * 200e3


@pytest.mark.parametrize(
    ("command", "library", "cause"),
    [("true", None, "never asked an ICD loader"), (SAMPLE, "libabsent.so", "libabsent.so failed to load")],
)
def test_no_call_is_an_error_with_its_cause(watched, tmp_path, command, library, cause):
    (tmp_path / "driver.icd").write_text(library or pocl_library())
    assert re.search(cause, watched(command, driver=tmp_path / "driver.icd").seen.silence)


def test_a_missing_program_is_bad_input(watched):
    with pytest.raises(InputError, match="cannot run /absent: No such file"):
        watched("/absent")


def escaping(pid_file):
    """A shell command that leaves a process in another session."""
    return f"setsid sh -c 'echo $$ > {pid_file}.new; mv {pid_file}.new {pid_file}; exec sleep 60' &"


def is_gone(pid_file):
    return not Path("/proc", pid_file.read_text().strip()).exists()


def wait_until(condition):
    assert any(condition() or time.sleep(0.05) for _ in range(400))


@pytest.mark.parametrize(
    ("then", "timeout", "ending"),
    [("echo oh >&2; exit 3", 60, "exited with 3 (oh)"), ("sleep 60", 1, "timed out after 1 s")],
)
def test_nothing_outlives_the_program(watched, tmp_path, then, timeout, ending):
    pid = tmp_path / "pid"
    result = watched("sh", "-c", f"{escaping(pid)} until [ -e {pid} ]; do :; done; {then}", timeout=timeout)
    assert result.ending == ending
    assert is_gone(pid)


def test_nothing_outlives_a_killed_clgauge(tmp_path):
    pid = tmp_path / "pid"
    script = "import os, sys; from clgauge.record.program import run_program as run; "
    script += "run(['sh', '-c', sys.argv[1]], os.environ, '.', None, True)"
    with subprocess.Popen([sys.executable, "-c", script, f"{escaping(pid)} wait"], cwd=tmp_path) as parent:
        wait_until(pid.exists)
        parent.send_signal(signal.SIGKILL)
    wait_until(lambda: is_gone(pid))


def test_the_library_cannot_clash_with_a_program(watched):
    def output(*tool):
        return subprocess.run([*tool, find_layer()], capture_output=True, text=True, check=True).stdout

    assert output("nm", "-D", "--defined-only", "-j").split() == ["clGetExtensionFunctionAddress"]
    needed = {
        line.split()[-1].split(".")[0] for line in output("objdump", "-p").splitlines() if "NEEDED" in line
    }
    assert {name for name in needed if not name.startswith("ld-")} <= {"libc", "libm", "libdl", "libpthread"}


def test_the_system_s_drivers_are_those_that_a_loader_would_load(tmp_path):
    (tmp_path / "a.icd").write_text("liba.so\r\n")
    (tmp_path / "empty.icd").touch()
    assert system_libraries({"OPENCL_VENDOR_PATH": str(tmp_path)}) == ["liba.so"]
    assert system_libraries({"OPENCL_VENDOR_PATH": str(tmp_path), "OCL_ICD_VENDORS": "a.icd"}) == ["liba.so"]
    assert system_libraries({"OCL_ICD_VENDORS": f"{tmp_path}/", "OCL_ICD_FILENAMES": "b.so"}) == [
        "b.so",
        "liba.so",
    ]
    assert system_libraries({"OCL_ICD_VENDORS": "b.so", "OCL_ICD_FILENAMES": "b.so"}) == ["b.so"]
