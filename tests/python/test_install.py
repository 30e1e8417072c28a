"""`bench` in an install prefix. tests/install/check.sh covers the installing itself."""

import re
import shutil
import subprocess

from programs import BENCH


def test_a_loader_in_a_prefix_answers_for_that_prefix_s_drivers(tmp_path):
    """As in a conda environment, whose loader does not read the system's folder."""
    loader = re.search(r"libOpenCL\.so\.1 => (\S+)", subprocess.check_output(["ldd", BENCH], text=True))[1]
    (tmp_path / "lib").mkdir()
    shutil.copy(loader, tmp_path / "lib")
    vendors = tmp_path / "etc/OpenCL/vendors"
    (vendors / "ocl-icd-system").mkdir(parents=True)
    (vendors / "own.icd").write_text("libown.so\n")
    (vendors / "ocl-icd-system/linked.icd").write_text("liblinked.so\n")

    env = {"LD_LIBRARY_PATH": tmp_path / "lib"}
    listing = subprocess.run([BENCH, "--list_devices"], env=env, capture_output=True, text=True).stdout

    assert set(re.findall(r"driver (\S+) failed to load", listing)) == {"libown.so", "liblinked.so"}
