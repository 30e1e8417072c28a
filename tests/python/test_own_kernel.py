"""`bench --kernel`: its rows, its arguments, and the check of its output."""

import json
import os
import subprocess

import numpy as np
import pytest

from in_process import command
from own_kernel import EXAMPLES, FILL, FILL_FLAGS, LAUNCH, SMALL_SAXPY, only_row, refusal
from programs import BUILD, environment, faulty

TYPES = {
    **{"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"},
    **{"long": "i8", "ulong": "u8", "half": "f2", "float": "f4", "double": "f8"},
}


def test_a_kernel_without_parameters_needs_no_further_flag(bench, write):
    done = bench(write("idle.cl", "kernel void idle() {}"), "--benchmark_dry_run")

    assert done.returncode == 0
    variants = ["build/wall", "first_launch/wall", "rebuild/wall", "launch/wall", "execution/device"]
    assert list(done.rows) == [f"kernel/idle/{variant}" for variant in variants]
    assert done.having("unchecked") == set(done.rows)
    assert not done.having("digest")
    assert "unchecked" in done.stdout


def test_the_examples_run_together(bench):
    done = bench(*(f"--kernel={file}" for file in EXAMPLES.glob("*.json")), "--benchmark_filter=execution")

    assert done.returncode == 0
    assert set(done.rows) == {"kernel/saxpy/execution/device", "kernel/blur/execution/device"}
    assert done.having("unchecked") == done.having("digest") == {"kernel/blur/execution/device"}


def test_the_blur_example_agrees_with_numpy(bench, tmp_path):
    picture = np.random.default_rng(1).random((32, 48), dtype=np.float32)
    picture.tofile(tmp_path / "in.bin")
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(picture, 2, "edge"), (5, 5))
    windows.mean(axis=(2, 3), dtype=np.float64).astype(np.float32).tofile(tmp_path / "out.bin")
    arguments = ["float[1536]:file:in.bin", "float[1536]", "int2:48,32", "local:float[400]"]
    flags = [f"--kernel={EXAMPLES / 'blur.json'}", "--global=48x32", "--expect=out:file:out.bin", LAUNCH]
    flags += [f"--arg={argument}" for argument in arguments]

    assert "unchecked" not in only_row(bench(*flags, "--tolerance=1e-5"))
    assert bench(*flags, "--tolerance=1e-5", "--build_options=-DRADIUS=1").returncode == 1


def test_every_trial_starts_from_the_same_input(bench, write):
    """Even the trials that are not checked: this kernel would spin for ever on its own output."""
    kernel = write("once.cl", "kernel void once(volatile global int* a) { while (*a) {} *a = 1; }")
    flags = [kernel, "--global=1", "--arg=int[1]:0", "--expect=a:1", "--trials=3"]
    done = bench(*flags, "--benchmark_filter=rebuild|/launch|execution")

    assert done.returncode == 0
    assert len(done.rows) == 3


@pytest.mark.parametrize(
    ("flags", "right"),
    [
        (["--expect=y:ramp:1.01,2"], False),
        (["--expect=y:ramp:1.01,2", "--tolerance=0.011"], True),
        (["--expect=y:ramp:1.01,2", "--tolerance=0.009"], False),
        (["--expect=2:ramp:1.01,2", "--absolute_tolerance=0.011"], True),
        (["--expect=y:nan", "--tolerance=1e9"], False),
        (["--expect=y:inf", "--tolerance=1"], False),
    ],
)
def test_tolerances(bench, flags, right):
    done = bench(*SMALL_SAXPY, *flags, LAUNCH)

    assert done.returncode == (0 if right else 1)
    assert right or "wrong answer: element 0 of argument y is 1, expected" in " ".join(done.stdout.split())


@pytest.mark.parametrize("fault", ["skip", "corrupt", "drop_group"])
@pytest.mark.parametrize("start", ["", ":0"], ids=["output only", "initialised"])
def test_a_faulty_driver_fails_the_row(bench, write, fault, start):
    flags = [write("fill.cl", FILL), "--build_options=-DVALUE=4", "--global=8", "--local=2"]
    env = faulty(fault) if fault == "drop_group" else faulty(fault, after=4)
    done = bench(*flags, f"--arg=int[8]{start}", "--expect=0:4", "--trials=9", LAUNCH, env=env)

    assert done.returncode == 1
    assert "wrong answer" in done.rows["kernel/fill/launch/wall"]["error_message"]


def test_an_output_that_varies_has_no_digest(bench, write):
    flags = [write("fill.cl", FILL), "--build_options=-DVALUE=4", *FILL_FLAGS]
    row = only_row(bench(*flags, env=faulty("corrupt", after=1)))

    assert row["unchecked"]
    assert "digest" not in row


def test_lists_and_ramps_of_every_type_agree_with_numpy(bench, write, tmp_path):
    """The kernel leaves its buffers alone, so each must equal the file that NumPy wrote."""
    generator, arguments, expected = np.random.default_rng(2), [], []
    for name, dtype in TYPES.items():
        if dtype[0] == "f":
            numbers = generator.normal(size=300) * 10.0 ** generator.integers(-9, 4, 300)
            numbers = np.append(numbers, [65519.9, 2.0**-25, 2049, 2051, np.inf, -np.inf, np.nan])
            ramp = ("-3.5,0.25", np.arange(300) * 0.25 - 3.5)
        else:
            limits = np.iinfo(dtype)
            numbers = generator.integers(limits.min, limits.max, 300, dtype, endpoint=True)
            numbers[:2] = limits.min, limits.max
            ramp = ("100,-3", 100 - 3 * np.arange(300))
        for text, values in ((",".join(map(str, numbers.tolist())), numbers), (f"ramp:{ramp[0]}", ramp[1])):
            position = len(arguments)
            values.astype(dtype).tofile(tmp_path / f"{position}.bin")
            arguments.append(f"{name}[{len(values)}]:{text}")
            expected.append(f"{position}:file:{position}.bin")
    write(
        "keep.cl", f"kernel void keep({', '.join(f'global void* p{i}' for i in range(len(arguments)))}) {{}}"
    )
    workload = {"kernel": "keep.cl", "global": 1, "args": arguments, "expect": expected}

    assert "unchecked" not in only_row(bench(write("keep.json", json.dumps(workload)), LAUNCH))


def test_random_values_are_seeded_and_fill_their_range(bench, write):
    kernel = write(
        "seen.cl",
        """kernel void seen(global char* a, global float* b, global int* seen) {
          seen[a[get_global_id(0)] + 3] = seen[6 + (int)floor(b[get_global_id(0)])] = 1;
        }""",
    )

    def run(seed, *flags):
        arguments = [f"--arg=char[999]:random:{seed},-2,1", "--arg=float[999]:random:1,0,2", "--arg=int[9]:0"]
        return only_row(bench(kernel, "--global=999", *arguments, LAUNCH, *flags))

    run(1, "--expect=seen:0,1,1,1,1,0,1,1,0")
    assert run(1)["digest"] == run(1)["digest"] != run(2)["digest"]


def test_a_struct_passes_as_its_bytes(bench, write):
    write("pair.bin", np.array([3, 4, 5], np.int32).tobytes())
    source = "typedef struct { int a, b, c; } S; kernel void k(S s, global int* o) { *o = s.a + s.b * s.c; }"
    flags = ["--global=1", "--arg=uchar12:file:pair.bin", "--arg=int[1]", "--expect=o:23", LAUNCH]
    only_row(bench(write("struct.cl", source), *flags))


def test_a_required_work_group_size_is_the_default(bench, write):
    kernel = write("k.cl", "__attribute__((reqd_work_group_size(4, 2, 1))) kernel void k() {}")

    only_row(bench(kernel, LAUNCH))
    assert "requires work-groups of 4x2x1" in refusal(bench(kernel, "--global=8x8", "--local=2x2"))


def test_printf_never_reaches_the_json(bench, write):
    done = bench(write("k.cl", 'kernel void k() { printf("hi\\n"); }'), LAUNCH, "--benchmark_format=json")
    assert len(json.loads(done.stdout)["benchmarks"]) == 1


def test_a_buffer_past_the_allocation_limit_skips_the_rows(bench):
    done = bench(*SMALL_SAXPY[:-1], "--arg=float[8Mi]:1", env=faulty(max_allocation=30_000_000))

    assert done.returncode == 0
    assert done.having("skipped") == set(done.rows)


def test_compare_tells_a_changed_output_from_a_changed_kernel(clgauge, wrapped_bench, write, tmp_path):
    def record(out, fault=None):
        env = wrapped_bench() | (fault or {})
        flags = ["--kernel=my é/fill.cl", "--build_options=-I headers", "--global=8", "--trials=5", LAUNCH]
        done = clgauge("run", "--rounds=2", "--out", out, "--", *flags, "--arg=int[8]:file:in.bin", env=env)
        assert done.returncode == 0, done.stderr

    def verdict(new):
        done = command("compare", tmp_path / "old", tmp_path / new, "--format=json")
        [row] = done.json["rows"]
        return done.exit_code, row

    write("my é/fill.cl", '#include "value.h"\n' + FILL)
    write("headers/value.h", "#define VALUE 1\n")
    write("in.bin", bytes(32))
    record("old")
    record("corrupt", faulty("corrupt"))
    write("headers/value.h", "#define VALUE 2\n")
    record("edited")

    code, edited = verdict("edited")
    assert (code, edited["verdict"]) == (3, "incomparable")
    code, corrupt = verdict("corrupt")
    assert (code, corrupt["verdict"]) == (1, "changed")
    elsewhere = {"cwd": tmp_path / "old", "env": environment({"PATH": f"{BUILD}:{os.defpath}"}), "text": True}
    assert "kernel/fill/launch/wall" in subprocess.check_output(corrupt["reproduce"], shell=True, **elsewhere)


def test_an_output_without_an_expectation_is_unchecked_beside_one_that_has_it(bench, write):
    source = write("two.cl", "kernel void two(global int* a, global int* b) { *a = 1; *b = VALUE; }")
    flags = [source, "--global=1", "--arg=int[1]", "--arg=int[1]", "--expect=a:1", LAUNCH]
    rows = [only_row(bench(*flags, f"--build_options=-DVALUE={value}")) for value in (2, 3)]

    assert rows[0]["unchecked"]
    assert rows[0]["digest"] != rows[1]["digest"]
