"""Naming a driver, under each ICD loader.

CLGAUGE_TEST_PREFIXES may list conda prefixes with drivers, separated as in PATH.
"""

import json
import os
import platform
import shutil
from pathlib import Path

import pytest

from clgauge.errors import InputError
from clgauge.record.drivers import find_driver
from clgauge.results.reading import read_results
from clgauge.results.reproduce import reproduce_command
from programs import BENCH, FAULT_DRIVER, POCL, execute, faulty, pocl_library

PREFIXES = [
    Path(prefix) for prefix in os.environ.get("CLGAUGE_TEST_PREFIXES", "").split(os.pathsep) if prefix
]
ONE_ROW = ["--benchmark_filter=^count/host/", "--sizes=10", "--benchmark_dry_run"]


@pytest.fixture(params=["system", "khronos"])
def loader(request):
    """The environment for that loader, with PoCL registered in both ways, as the driver not to load."""
    preload = {}
    if request.param == "khronos":
        package = pytest.importorskip("nvidia.cuda_opencl")  # the CUDA toolkit's build of that loader
        preload["LD_PRELOAD"] = str(Path(*package.__path__, "lib/libOpenCL.so.1"))
    return {**preload, "OCL_ICD_VENDORS": f"{POCL.parent}/", "CLFAULT_REAL": pocl_library()}


@pytest.fixture
def prefix(tmp_path):
    """An install prefix that holds a copy of the fault driver."""
    root = tmp_path / "my drivér"
    (root / "lib").mkdir(parents=True)
    (root / "etc/OpenCL/vendors").mkdir(parents=True)
    library = shutil.copy(FAULT_DRIVER, root / "lib/libmine.so")
    (root / "etc/OpenCL/vendors/mine.icd").write_text(f"{library}\n", encoding="utf-8")
    return root


def recorded(clgauge, folder, driver, env, flags=ONE_ROW):
    done = clgauge("run", "--rounds=1", f"--driver={driver}", f"--out={folder}", "--", *flags, env=env)
    assert done.returncode == 0, done.stderr
    [process] = read_results(folder)
    return process


@pytest.mark.parametrize("form", ["", "etc/OpenCL/vendors", "etc/OpenCL/vendors/mine.icd", "lib/libmine.so"])
def test_each_form_loads_that_driver(clgauge, tmp_path, loader, prefix, form):
    process = recorded(clgauge, tmp_path / "out", (prefix / form).relative_to(tmp_path), loader)

    assert process.text("opencl.driver_library") == "libmine.so"
    again = execute(
        "sh", "-c", f'{process.text("clgauge.environment")} "$0" --list_devices', BENCH, env=loader
    )
    assert (again.returncode, again.stdout.count("(cpu)")) == (0, 1)


def test_files_hold_no_home_and_no_search_path_and_still_reproduce(clgauge, tmp_path, loader, prefix):
    env = loader | {"HOME": str(tmp_path), "LD_LIBRARY_PATH": "/secret/project/lib"}

    process = recorded(clgauge, tmp_path / "out", prefix, env)

    assert str(tmp_path) not in process.path.read_text()
    assert "secret" not in process.path.read_text()
    command = reproduce_command(next(iter(process.rows)), [process])
    again = execute("sh", "-c", f"{command} --benchmark_format=json", env=env)
    assert json.loads(again.stdout)["context"]["opencl.driver_library"] == "libmine.so"


def test_system_is_whatever_the_loader_finds(clgauge, tmp_path):
    process = recorded(clgauge, tmp_path / "out", "system", faulty())

    assert process.text("opencl.driver_library") == FAULT_DRIVER.name


def test_a_folder_may_hold_several_drivers(clgauge, tmp_path, loader, prefix):
    (prefix / "etc/OpenCL/vendors/gone.icd").write_text("libgone.so\n")

    process = recorded(clgauge, tmp_path / "out", prefix, loader, [*ONE_ROW, "--device=cpu"])

    assert process.text("opencl.driver_library") == "libmine.so"


@pytest.mark.parametrize("installed", PREFIXES, ids=lambda path: path.name)
def test_a_conda_prefix_runs_kernels(clgauge, tmp_path, loader, installed):
    flags = ["--benchmark_filter=^count/tuned/wall", "--sizes=1000", "--trials=1"]
    [library] = find_driver(str(installed)).libraries

    process = recorded(clgauge, tmp_path / "out", installed, loader, flags)

    assert process.text("opencl.driver_library") == Path(library).resolve().name


def test_a_copied_prefix_that_still_loads_the_original_is_refused(clgauge, tmp_path, loader, prefix):
    copy = shutil.copytree(prefix, tmp_path / "copy")

    done = clgauge("run", "--rounds=1", f"--driver={copy}", "--out=out", "--", *ONE_ROW, env=loader)

    assert done.returncode == 2
    assert f"but bench loaded {prefix}/lib/libmine.so" in done.stderr
    assert not list(tmp_path.glob("out/*"))


def test_a_driver_that_does_not_load_is_not_replaced_by_another(clgauge, tmp_path, loader):
    (tmp_path / "broken.so").write_text("no library")

    done = clgauge("run", "--driver=broken.so", "--", *ONE_ROW, env=loader)

    assert done.returncode == 2
    assert "broken.so failed to load" in done.stderr


@pytest.mark.parametrize(
    "text", ["libx.so", "libx.so\n", "libx.so\r\n", "\ufefflibx.so\r\n", "\n libx.so \n\n"]
)
def test_an_icd_file_as_editors_save_it(tmp_path, text):
    (tmp_path / "x.icd").write_bytes(text.encode())
    assert find_driver(f"{tmp_path}/x.icd").libraries == ["libx.so"]


@pytest.mark.parametrize("data", [b"", b"liba.so\nlibb.so\n", "libx.so".encode("utf-16")])
def test_an_icd_file_that_names_no_one_library_is_refused(tmp_path, data):
    (tmp_path / "x.icd").write_bytes(data)
    with pytest.raises(InputError, match="one line of UTF-8"):
        find_driver(f"{tmp_path}/x.icd")


@pytest.mark.parametrize("named", ["libmine.so", "/usr/lib/{}-linux-gnu/libmine.so"])
def test_an_unpacked_debian_package_is_a_prefix(clgauge, tmp_path, loader, prefix, named):
    folder = prefix / f"usr/lib/{platform.machine()}-linux-gnu"
    folder.parent.mkdir(parents=True)
    (prefix / "lib").rename(folder)
    (prefix / "etc/OpenCL/vendors/mine.icd").write_text(named.format(platform.machine()))

    assert recorded(clgauge, tmp_path / "out", prefix, loader).text("opencl.driver_library") == "libmine.so"
