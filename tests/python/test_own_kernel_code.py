"""`bench --kernel`: source and its includes, SPIR-V, and saved binaries."""

import json
import os
import random
from pathlib import Path

import pytest

from in_process import command
from own_kernel import EXAMPLES, FILL, FILL_FLAGS, LAUNCH, SMALL_SAXPY, only_row, refusal
from programs import execute, faulty, only_driver


def revision(done):
    only_row(done)
    [value] = (value for key, value in done.context.items() if key.startswith("clgauge.revision.kernel/"))
    return value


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


def test_macros_name_headers_and_the_compiler_chooses_among_their_definitions(bench, write, tmp_path):
    for name, value in {"lib/one.h": 1, "lib/part_a.h": 20, "lib/part_b.h": 300}.items():
        write(name, f"+ {value}")
    macros = """
        #define TEXT(x) #x
        #define PATH(x) \\
          TEXT(x)
        #define PART(letter) PATH(FOLDER/part_ ## letter.h)
        #if WANTED == 1
        #define CHOSEN PART(a)
        #else
        #define CHOSEN PART(b)
        #endif
    """
    kernel = write(
        "src/k.cl", macros + FILL.replace("VALUE", "\n#include PATH(FOLDER/one.h)\n#include CHOSEN\n")
    )
    for wanted, value in ((1, 21), (2, 301)):
        options = f"--build_options=-D FOLDER=../lib -DWANTED={wanted}"
        only_row(bench(kernel, options, f"--expect=out:{value}", *FILL_FLAGS))


def test_sources_are_compiled_apart_and_linked(bench, write):
    write("other.cl", "int value(void) { return X; }")
    kernel = write("k.cl", "int value(void);\n" + FILL.replace("VALUE", "value() + X"))
    flags = ["--build_options=-DX=1", "--link=other.cl", "--link_options=-DX=20"]
    only_row(bench(kernel, *flags, "--expect=0:21", *FILL_FLAGS))


def test_a_kernel_that_a_driver_no_longer_builds_is_broken_and_the_others_are_measured(
    clgauge, write, tmp_path
):
    source = "kernel void NAME(global float* x) { *x = NAME_OF_LOG(*x); }"
    kernels = [
        write(f"{name}_log.cl", source.replace("NAME_OF_LOG", function).replace("NAME", name))
        for name, function in {"fast": "native_log2", "exact": "log2"}.items()
    ]
    flags = [*kernels, "--global=1", "--arg=float[1]:1", "--expect=x:0", "--trials=5", LAUNCH]
    lacking = faulty("rewrite", pattern="native_log2", replacement="gone_log2")
    assert clgauge("run", "--rounds=1", "--out=old", "--", *flags).returncode == 0
    assert clgauge("run", "--rounds=1", "--out=new", "--", *flags, env=lacking).returncode == 1

    def rows(*sides):
        return command("compare", *(tmp_path / side for side in sides), "--format=json").rows

    found = rows("old", "new")
    assert found["kernel/fast/launch/wall"]["verdict"] == "broken"
    assert "gone_log2" in found["kernel/fast/launch/wall"]["reason"]
    assert found["kernel/exact/launch/wall"]["new_ns"] > 0
    assert rows("new", "old")["kernel/fast/launch/wall"]["verdict"] == "fixed"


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
