"""Code and drivers that a capture could misread, and so blame a right driver or pass a wrong one."""

import json

import pytest

from own_kernel import FILL, FILL_FLAGS, LAUNCH, only_row, refusal
from programs import BUILD, CLGAUGE, execute, faulty


@pytest.fixture(scope="module")
def misleading(tmp_path_factory):
    folder = tmp_path_factory.mktemp("misleading") / "capture"
    done = execute(*CLGAUGE, "capture", "-o", folder, "--", BUILD / "varied_program", "misleading")
    assert done.returncode == 0, done.stderr
    return folder


def test_a_struct_of_three_bytes_and_an_array_parameter_replay(misleading, bench):
    done = bench(f"--kernel={misleading}", "--benchmark_dry_run")

    assert done.returncode == 0, done.stdout + done.stderr
    assert len(done.having("median_ns") - done.having("unchecked")) == 5
    assert json.loads((misleading / "with_length.json").read_text())["parameters"] == ["weights", "x"]


def test_three_bytes_are_still_no_vector_of_three(bench, write):
    kernel = write("k.cl", "kernel void k(uchar3 colour) {}")
    assert "--arg=uchar4" in refusal(bench(kernel, "--global=1", "--arg=uchar3:1,2,3"))


def test_only_the_languages_own_words_allow_an_output_to_differ(misleading, bench):
    def allowed(kernel):
        return json.loads((misleading / f"{kernel}.json").read_text()).get("allow", [])

    assert allowed("whole_numbers") == []
    assert allowed("weighted") == ["rounding"]
    assert allowed("quick") == ["rounding", "relaxed_math", "any_order"]
    off_by_one = faulty("rewrite", pattern="0xFE", replacement="0xFF")
    assert bench(f"--kernel={misleading}/whole_numbers.json", env=off_by_one).returncode == 1


def test_a_captured_binary_replays_on_its_own_driver_and_no_other(bench, write):
    amd = faulty("amd_names", board="Radeon RX 7900 XTX")  # which bench adds to the device's name
    source = write("fill.cl", FILL)
    saved = bench(source, *FILL_FLAGS, "--build_options=-DVALUE=7", "--save_binary=fill.bin", env=amd)
    version = saved.context["opencl.driver_version"]

    def replay(captured_on):
        workload = {"kernel": "fill.bin", "kernel_name": "fill", "global": 8, "captured_on": captured_on}
        workload |= {"args": "int[8]:0", "expect": "0:7"}
        return bench(write("fill.json", json.dumps(workload)), LAUNCH, env=amd)

    only_row(replay(f"gfx1100, {version}"))
    assert "left out: fill" in replay(f"gfx1100, {version}0").stderr


def test_the_copies_that_a_replay_needs_count_toward_its_memory(bench, write):
    source = write("k.cl", "kernel void k(global uchar* x) {}")
    flags = [source, "--global=1", LAUNCH]
    memory = bench(*flags, "--arg=uchar[1]").context["opencl.global_memory_bytes"]

    [row] = bench(*flags, f"--arg=uchar[{memory // 2}]:0", "--expect=x:1").rows.values()
    assert "of the device's" in row["skip_message"]


def test_a_program_on_opencl_1_1_runs_on_and_is_told_why_nothing_was_saved(clgauge):
    done = clgauge("capture", "-o", "out", "--", BUILD / "sample_program", env=faulty("opencl_1_1"))

    assert done.returncode == 3, done.stderr
    assert "takes OpenCL 1.2" in done.stderr
