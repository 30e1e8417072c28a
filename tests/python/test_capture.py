"""`clgauge capture`, and replaying what it saved."""

import json
import shutil
import stat
from types import SimpleNamespace

import pytest

from programs import BUILD, CLGAUGE, execute, faulty
from synthetic import entry

VARIED, SAMPLE = BUILD / "varied_program", BUILD / "sample_program"
REPLAYABLE = {"in_place", "aliased", "overlapping", "with_local", "sampled", "shared", "address", "talking"}
REPLAYABLE |= {"listing", "linked", "reloaded"}


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    """A capture of our own program, moved away from where it was made."""
    place = tmp_path_factory.mktemp("varied")
    done = execute(*CLGAUGE, "capture", "-o", "made", "--", VARIED, 3, cwd=place, umask=0)
    assert done.returncode == 0, done.stderr
    folder = (place / "made").rename(tmp_path_factory.mktemp("elsewhere") / "moved é")
    workloads = {path.stem: json.loads(path.read_text()) for path in folder.glob("*.json")}
    return SimpleNamespace(folder=folder, workloads=workloads, stdout=done.stdout, stderr=done.stderr)


def test_the_program_behaves_as_it_does_alone(varied, tmp_path):
    assert varied.stdout == execute(VARIED, 3, cwd=tmp_path).stdout
    assert varied.stdout.count("the kernel sees") == 1


def test_each_kernel_replays_and_is_checked(varied, bench):
    done = bench(f"--kernel={varied.folder}", "--trials=3")

    assert done.returncode == 0, done.stdout + done.stderr
    assert done.having("median_ns") == set(done.rows) == {f"kernel/{k}/execution/device" for k in REPLAYABLE}
    assert done.having("unchecked") == {f"kernel/{k}/execution/device" for k in ("address", "listing")}
    assert done.having("device_share")


def test_a_faulty_driver_fails_each_checked_kernel(varied, bench):
    done = bench(f"--kernel={varied.folder}", "--benchmark_dry_run", env=faulty("skip"))

    assert set(done.rows) - done.having("error_occurred") == {"kernel/address/execution/device"}


def test_the_workloads_say_what_the_program_did(varied):
    workloads = varied.workloads
    assert workloads["in_place"]["global"] == [1024]  # and not its first, small launch
    assert workloads["in_place"]["args"][1] == "null"
    assert workloads["aliased"]["args"][1] == "same:0"
    assert workloads["overlapping"]["args"] == ["part:shared-0,0,2048", "part:shared-0,1024,2048"]
    assert workloads["sampled"]["args"][1] == "sampler:normalized,repeat,linear"
    assert workloads["shared"]["args"] == ["part:shared-0,12,244"]
    assert workloads["with_local"]["parameters"] == ["bytes", "tile", "s"]
    assert workloads["with_local"]["allow"] == ["rounding"]
    assert "allow" not in workloads["reloaded"]
    assert workloads["reloaded"]["kernel"].endswith(".cl")
    assert workloads["address"]["varies"] == workloads["listing"]["varies"] == ["0"]
    assert 0 < sum(workload["device_share"] for workload in workloads.values()) < 1.001


def test_what_varies_or_is_left_out_is_said(varied):
    for text in (varied.stderr, (varied.folder / "README.txt").read_text()):
        assert "address; varies by itself" in text
        assert "gated: each of its launches waited for a user event" in text
        assert "code and the data" in text


def test_a_capture_is_private_and_holds_equal_data_once(varied):
    for path in [varied.folder, *varied.folder.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600)
    contents = [path.read_bytes() for path in varied.folder.glob("data/*")]
    assert len(set(contents)) == len(contents)


def test_an_edited_workload_names_its_file_when_it_is_wrong(varied, bench, tmp_path):
    copy = shutil.copytree(varied.folder, tmp_path / "copy")
    (copy / "aliased.json").write_text(json.dumps(varied.workloads["aliased"] | {"allow": "anything"}))
    done = bench("--kernel=copy")

    assert done.returncode == 2
    assert "aliased.json: --allow takes" in done.stderr


def test_threads_and_processes_share_one_capture_and_a_failure_keeps_it(clgauge, tmp_path):
    script = f'"{SAMPLE}" threads=3 & "{SAMPLE}" abrupt=1; wait; exit 7'
    done = clgauge("capture", "-o", "out", "--", "sh", "-c", script)

    assert done.returncode == 1
    assert "exited with 7" in done.stderr
    assert {path.stem for path in tmp_path.glob("out/*.json")} == {"advance", "scramble"}


def test_it_stops_at_the_size_limit(clgauge, varied, tmp_path):
    done = clgauge("capture", "-o", "out", "--limit=12k", "--", VARIED, 3)

    assert (done.returncode, done.stdout) == (3, varied.stdout)
    assert "stopped at its size limit" in done.stderr
    assert 0 < sum(path.stat().st_size for path in tmp_path.glob("out/*/*")) <= 12_000


def test_no_folder_is_replaced_or_left_behind(clgauge, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes").write_text("dear")
    taken, idle = (clgauge("capture", "-o", name, "--", "true") for name in ("mine", "new"))

    assert (taken.returncode, idle.returncode) == (2, 2)
    assert "is not empty" in taken.stderr
    assert "made no OpenCL call" in idle.stderr
    assert {path.name for path in tmp_path.rglob("*")} == {"mine", "notes"}


def test_known_kernel_caches_are_hidden_from_the_program_and_other_caches_are_not(clgauge, tmp_path):
    for kept in ("hashcat/kernels", "pocl/kcache"):
        (tmp_path / "cache" / kept).mkdir(parents=True)
    script = 'echo $PYOPENCL_NO_CACHE; cd "$XDG_CACHE_HOME" && echo */*'
    done = clgauge(
        "capture", "-o", "out", "--", "sh", "-c", script, env={"XDG_CACHE_HOME": f"{tmp_path}/cache"}
    )

    assert done.stdout.split() == ["1", "pocl/kcache"]
    assert len(list(tmp_path.glob("cache/*/*"))) == 2


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_ffmpeg(clgauge, bench):
    device = ["-init_hw_device", "opencl=one:0.0", "-filter_hw_device", "one"]
    filters = "format=gray,hwupload,transpose_opencl,hwdownload,format=gray"
    ffmpeg = ["ffmpeg", "-nostdin", *device, "-f", "lavfi", "-i", "testsrc=64x48:d=0.1", "-vf", filters]
    assert clgauge("capture", "-o", "out", "--", *ffmpeg, "-f", "null", "-").returncode == 0
    done = bench("--kernel=out")

    assert done.returncode == 0
    assert done.having("median_ns") - done.having("unchecked") == {"kernel/transpose/execution/device"}


def test_compare_weights_the_kernels_by_their_shares_and_says_how_far_an_output_moved(compare):
    def rows(slowed, **fields):
        main, minor = (f"kernel/{name}/execution/device" for name in ("main", "minor"))
        return {
            main: entry(main, 1e6, device_share=0.88, **fields),
            minor: entry(minor, 9e6 * slowed, device_share=0.12),
        }

    done = compare(rows(1), rows(2, deviation=3e-7), "--format=json", processes=20, noise=0.001)
    verdict = json.loads(done.stdout)

    assert "Your program's kernels are 12% slower overall" in verdict["headline"]
    assert verdict["program"]["low"] < 1.12 < verdict["program"]["high"]
    assert any("kernel/main/execution/device: by 3e-07" in note for note in verdict["notes"])
