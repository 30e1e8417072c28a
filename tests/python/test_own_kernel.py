"""`bench --kernel`: the user's own kernel, from the flags to the verdicts."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from programs import BUILD, REPOSITORY, environment, execute, faulty, only_driver

EXAMPLES = REPOSITORY / "examples"
SAXPY = f"--kernel={EXAMPLES / 'saxpy.cl'}"
SMALL_SAXPY = [SAXPY, "--global=64", "--arg=float:2", "--arg=float[64]:ramp", "--arg=float[64]:1"]
RIGHT_Y = "--expect=y:ramp:1,2"
LAUNCH = "--benchmark_filter=/launch/"
FILL = "kernel void fill(global int* out) { out[get_global_id(0)] = VALUE; }\n"
FILL_FLAGS = ["--global=8", "--arg=int[8]", LAUNCH]
TYPES = {
    **{"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"},
    **{"long": "i8", "ulong": "u8", "half": "f2", "float": "f4", "double": "f8"},
}


@pytest.fixture
def write(tmp_path):
    """`write(name, content)` gives the flag that runs that file."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return f"--kernel={path}"

    return write_file


def only_row(done):
    assert done.returncode == 0, done.stdout + done.stderr
    [row] = done.rows.values()
    assert row["real_time"] > 0
    return row


def revision(done):
    only_row(done)
    [value] = (value for key, value in done.context.items() if key.startswith("clgauge.revision.kernel/"))
    return value


def refusal(done):
    assert done.returncode == 2, done.stdout + done.stderr
    assert not done.path.exists()
    return done.stderr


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


def test_includes_resolve_as_in_c(bench, write):
    write("src/lib/a.h", '#pragma once\n#include "b.h"\nint a() { return B; }')
    write("src/lib/b.h", '#ifndef B\n#define B 1\n#include "a.h"\n#endif // no newline')
    write("far away/c.h", "#define C 20\n")
    write("up.h", "#define UP 300\n")
    main = r"""
        /*
        #include "commented.h"
        */
        #if 0
        #include "absent.h"
        #include "lib/a.h"
        #endif
        constant char text[] = "/*";
        #  include "lib\a.h"  /* a comment
        that goes on */
        #include "lib/../lib/a.h"
        #include <c.h>
        #include "../up.h" // above
        #define VALUE (a() + C + UP + 1000 * __LINE__)
    """
    kernel = write("src/main.cl", main + FILL)
    only_row(bench(kernel, '--build_options=-I "far away" -Werror', "--expect=out:16321", *FILL_FLAGS))


def test_guarded_headers_may_all_include_each_other(bench, write):
    for number in range(40):
        body = "".join(f'#include "{lower}.h"\n' for lower in range(number)) + f"enum {{ V{number} = 1 }};\n"
        guard = f"// header\n#ifndef H{number}\n#define H{number}\n{body}#endif\n"
        write(f"{number}.h", guard if number % 2 else f"#pragma once\n{body}")
    write("again.h", "#ifndef AGAIN\n#define AGAIN\n#endif\n+ 1")
    includes = '#ifdef NEVER\n#include "39.h"\n#else\n#include "38.h"\n#endif\n#include "39.h"\n'
    value = 'V0 + V39\n#include "again.h"\n#include "again.h"\n'

    only_row(bench(write("k.cl", includes + FILL.replace("VALUE", value)), "--expect=out:4", *FILL_FLAGS))


def test_the_revision_follows_the_work_and_nothing_else(bench, write):
    def revision_of(*flags, folder="a", value="1", data=b"\0" * 32, saved=str.encode):
        write(f"{folder}/wert ä.h", saved(f"#define VALUE {value}\n"))
        write(f"{folder}/in.bin", data)
        write(f"{folder}/k é.cl", saved('#include "wert ä.h"\n' + FILL))
        workload = {"kernel": ".\\k é.cl", "global": 8, "args": ["int[8]:file:in.bin"]}
        kernel = write(f"{folder}/w.json", saved(json.dumps(workload, ensure_ascii=False, indent=1)))
        return revision(bench(kernel, LAUNCH, *flags))

    def on_windows(encoding):
        return lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(encoding)

    plain = revision_of()
    for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
        assert revision_of("--trials=2", folder="Zoë's 日本 (x86)", saved=on_windows(encoding)) == plain
    flags = ["--global=4", "--local=2", "--arg=int[8]:0", "--arg=int[9]:0", "--build_options=-DX"]
    others = [revision_of(value="2"), revision_of(data=b"\1" * 32), *map(revision_of, flags)]
    assert len({plain, *others}) == 1 + len(others)


def test_a_build_error_shows_the_log_with_the_true_file_and_line(bench, write):
    write("bad.h", "\n\nint f() { return mistake; }\n")
    source = '#include "bad.h"\n#if 0\n#include "bad.h"\n#endif\nkernel void k() { slip; }'
    message = refusal(bench(write("k.cl", source)))

    for part in ("does not build", "bad.h:3:", "mistake", "k.cl:5:", "slip"):
        assert part in message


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
        (["--build_options=--nonsense"], "CL_INVALID_BUILD_OPTIONS"),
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
        ("k.cl", "kernel void k(read_only image2d_t i) {}", "has nothing for"),
        ("k.cl", '#define H "h.h"\n#include H', "name the file itself"),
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


def test_a_saved_binary_computes_the_same_unless_it_is_damaged(bench, write, tmp_path):
    from_source = only_row(bench(*SMALL_SAXPY, LAUNCH, "--save_binary=saxpy é.bin"))
    done = bench("--kernel=saxpy é.bin", *SMALL_SAXPY[1:], "--benchmark_dry_run")

    assert done.returncode == 0
    assert [row["digest"] for row in done.rows.values()] == [from_source["digest"]] * 4
    cut = write("cut.bin", (tmp_path / "saxpy é.bin").read_bytes()[:1500])
    assert "or is damaged" in refusal(bench(cut, *SMALL_SAXPY[1:]))


@pytest.fixture
def saxpy_spirv(tmp_path):
    translators = sorted(Path("/usr/bin").glob("llvm-spirv-*"))
    if not translators:
        pytest.skip("needs llvm-spirv")
    clang = translators[0].name.replace("llvm-spirv", "clang")
    options = ["-c", "-emit-llvm", "-target", "spir64", "-O2", EXAMPLES / "saxpy.cl", "-o", "saxpy.bc"]
    execute(clang, *options, cwd=tmp_path, check=True)
    execute(
        translators[0], "--spirv-max-version=1.0", "saxpy.bc", "-o", "saxpy.spv", cwd=tmp_path, check=True
    )
    return tmp_path / "saxpy.spv"


def test_spirv_that_cannot_run_is_refused(bench, write, saxpy_spirv):
    flags, module = [f"--kernel={saxpy_spirv}", *SMALL_SAXPY[1:]], saxpy_spirv.read_bytes()

    assert "finds no kernel" in refusal(bench(*flags, env=faulty("empty_spirv")))
    for size in random.Random(3).sample(range(5, len(module)), 5):
        assert "cut short" in refusal(bench(write("cut.spv", module[:size])))
    shader = module.replace(b"\x11\0\2\0\6\0\0\0", b"\x11\0\2\0\1\0\0\0")
    assert "graphics API" in refusal(bench(write("shader.spv", shader)))


@pytest.mark.skipif("CLGAUGE_SPIRV_DRIVER" not in os.environ, reason="set it to a driver's library")
def test_spirv_on_a_driver_that_takes_it(bench, saxpy_spirv):
    env = only_driver(os.environ["CLGAUGE_SPIRV_DRIVER"])
    flags = [*SMALL_SAXPY[1:], "--expect=2:ramp:1,2", "--benchmark_dry_run"]
    done = bench(f"--kernel={saxpy_spirv}", *flags, "--save_binary=theirs.bin", env=env)

    assert done.returncode == 0
    assert [row["real_time"] > 0 for row in done.rows.values()] == [True] * 4
    assert "2  global float*" in refusal(bench(f"--kernel={saxpy_spirv}", env=env))
    assert "from another driver" in refusal(bench("--kernel=theirs.bin", *flags))


def test_compare_tells_a_changed_output_from_a_changed_kernel(clgauge, write, tmp_path):
    def record(out, env=None):
        flags = ["--kernel=my é/fill.cl", "--build_options=-I headers", "--global=8", "--trials=5", LAUNCH]
        done = clgauge("run", "--rounds=2", "--out", out, "--", *flags, "--arg=int[8]:file:in.bin", env=env)
        assert done.returncode == 0, done.stderr

    def verdict(new):
        done = clgauge("compare", "old", new, "--format=json")
        [row] = json.loads(done.stdout)["rows"]
        return done.returncode, row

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
