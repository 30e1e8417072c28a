"""`bench --kernel`: bad flags, arguments and files."""

import os
import shutil

import pytest

from own_kernel import EXAMPLES, RIGHT_Y, SAXPY, SMALL_SAXPY, refusal


def test_missing_arguments_list_the_parameters(bench):
    message = refusal(bench(SAXPY))

    for part in ("3 needed, 0 given", "float a", "global float* x", "global float* y", "--arg=float:1"):
        assert part in message


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("int:2", "the parameter is 'float a'"),
        ("float[1]:2", "the parameter is 'float a'"),
        ("float2:2", "wrong kind or size"),
        ("2", "an argument is TYPE:VALUES"),
        ("float", "needs a value"),
        ("float:2,5", "a decimal point is '.'"),
        ("float:1e39", "no value of type float"),
        ("uchar:256", "no value of type uchar"),
        ("ulong:-1", "no value of type ulong"),
        ("long:9223372036854775808", "no value of type long"),
        ("int:1.5", "no value of type int"),
        ("float:random:1,2,1", "in that order"),
        ("float:file:absent.bin", "absent.bin: No such file"),
        (f"float:file:{EXAMPLES / 'saxpy.cl'}", "raw values of type float take 4"),
    ],
)
def test_a_bad_argument_is_refused(bench, argument, cause):
    assert cause in refusal(bench(SAXPY, "--global=64", f"--arg={argument}", *SMALL_SAXPY[-2:]))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--global=65,536"], "no global size"),
        (["--global=1Mix1Mix1Mi"], "no global size"),
        (["--local=7"], "does not divide"),
        (["--local=8x8"], "does not divide"),
        (["--global=1Mi", "--local=1Mi"], "too large"),
        (["--kernel_name=daxpy"], "--kernel_name: saxpy"),
        (["--kernel_label=a/b"], "cannot name rows"),
        (["--build_options=--nonsense"], "Invalid Build Options"),
        (["--expect=a:1"], "a buffer's name or position"),
        ([RIGHT_Y, "--expect=2:1"], "already"),
        (["--tolerance=1e-6"], "needs --expect"),
        ([RIGHT_Y, "--tolerance=nan"], "from 0 up"),
        (["--sizes=5"], "does not apply"),
        ([SAXPY], "two kernels are named saxpy"),
    ],
)
def test_a_bad_flag_is_refused(bench, flags, cause):
    assert cause in refusal(bench(*SMALL_SAXPY, *flags))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("k.cl", "", "is empty"),
        ("k.cl", "kernel void k() {}".encode("utf-16-le"), "save it as UTF-8"),
        ("k.cl", "// nothing", "finds no kernel"),
        ("k.cl", "kernel void a() {} kernel void b() {}", "--kernel_name: a, b"),
        ("k.cl", "kernel void k(int a) {}", "int a"),
        ("k.cl", "kernel void k(read_only image2d_t i) {}", "--arg='image2d[64x64,rgba,float]:random'"),
        ("k.cl", "#define H H\n#include H", "#include H names no file"),
        ("k.cl", '#include "gone.h"', 'cannot find "gone.h"'),
        ("k.bin", b"\x7fELF" + bytes(99), "from another driver"),
        ("k.bin", "//\n.version 8.0\n.target sm_90\n", "from another driver"),
        ("k.spv", b"\x03\x02\x23\x07" + bytes(99), "cut short"),
        ("w.json", '{"kernel": "k.cl",\n}', "no valid JSON: parse error at line 2"),
        ("w.json", "[1]", 'the key "kernel"'),
        ("w.json", '{"kernel": "k.cl", "globl": 1}', '"globl" is no key'),
        ("w.json", '{"kernel": "k.cl", "global": 1, "global": 2}', "stands twice"),
        ("w.json", '{"kernel": "k.cl", "args": [{"type": "int"}]}', '"args" takes text'),
        ("w.json", '{"kernel": "absent.cl"}', "absent.cl: No such file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused(bench, write, name, content, cause):
    assert cause in refusal(bench(write(name, content)))


def test_a_huge_file_is_refused(bench, write, tmp_path):
    kernel = write("huge.cl", "")
    os.truncate(tmp_path / "huge.cl", 1 << 36)
    assert "larger than the limit of 64.0 MiB" in refusal(bench(kernel))


def test_the_flags_of_a_kernel_need_one(bench):
    assert "--global needs --kernel" in refusal(bench("--global=4"))


def test_no_output_replaces_an_input(bench, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "own")
    for flag, name in (("--benchmark_out", "blur.json"), ("--save_binary", "blur.h")):
        assert "will not write" in refusal(bench("--kernel=own/blur.json", f"{flag}=own/{name}"))
        assert (tmp_path / "own" / name).read_bytes() == (EXAMPLES / name).read_bytes()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--save_binary=same", "--benchmark_out=./same"], "same file"),
        (["--cold_cache"], "does not apply"),
        (["--local=48", "--build_options=-cl-std=CL3.0"], "does not divide"),
    ],
)
def test_flags_that_cannot_be_honoured_are_refused(bench, flags, cause):
    done = bench(*SMALL_SAXPY, *flags)
    assert (done.returncode, cause in done.stderr) == (2, True)
