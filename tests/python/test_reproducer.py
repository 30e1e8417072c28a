"""The C program that `explain` writes."""

import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clgauge.record.explain.reproducer import literals, recipes
from clgauge.record.explain.reproducer.program import program_text
from clgauge.record.explain.reproducer.recipes import Recipe, recipe_for
from clgauge.record.explain.reproducer.set_up import SetUp
from programs import execute, faulty

HOSTILE = 'a"\\\n#error */ ??/ %n\\'
EVERYTHING = """
typedef struct { int a; float b; } Pair;
kernel void everything(global int* part, global int* whole, global int* again, read_only image2d_t in,
    write_only image2d_t out, sampler_t sampler, local int* scratch, Pair pair, global int* nothing,
    global half* halves, global int* shared) {
  int i = get_global_id(0) - 1;
  scratch[get_local_id(0)] = pair.a + ADDED + (nothing == 0) + (whole == again);
  part[i] = scratch[get_local_id(0)];
  write_imagef(out, (int2)(i, 0), read_imagef(in, sampler, (int2)(i + 1, 0)) * pair.b);
  vstore_half(-1.5f, i, halves);
  shared[i] += i;
}
"""
ARGUMENTS = [
    *("part:1,1024,8", "int[258]:0", "same:1", "image2d[2x1,r,float]:1,-2.5", "image2d[2x1,r,float]:0"),
    *("sampler:unnormalized,clamp_to_edge,nearest", "local:uchar[8]", "uchar8:3,0,0,0,0,0,0,64", "null"),
    *("half[2]:nan", "svm:int[2]:5"),
]


@pytest.fixture
def workload(tmp_path):
    (tmp_path / "code.cl").write_text(EVERYTHING)
    np.array([0] * 256 + [15, 15], "<i4").tofile(tmp_path / "whole.bin")

    def write(**changes):
        plan = {"kernel": "code.cl", "kernel_name": "everything", "build_options": "-DADDED=10"}
        plan |= {"global": [2], "local": [2], "offset": [1], "args": ARGUMENTS, "parameters": [HOSTILE]}
        plan["expect"] = ["1:file:whole.bin", "3:1,-2.5", "4:-5", "9:-1.5", "10:5,6"]
        (tmp_path / "workload.json").write_text(json.dumps(plan | changes))
        return tmp_path / "workload.json"

    return write


@pytest.fixture
def run(tmp_path, kernel_cache):
    def build_and_run(recipe, kernels, env=None):
        (tmp_path / "repro.c").write_text(program_text(HOSTILE, (HOSTILE, HOSTILE), recipe, kernels))
        built = execute("cc", "repro.c", "-lOpenCL", cwd=tmp_path)
        assert (built.returncode, built.stderr) == (0, "")
        return execute("./a.out", cwd=tmp_path, env={"POCL_CACHE_DIR": str(kernel_cache), **(env or {})})

    return build_and_run


def test_every_trial_compiles_without_a_warning(workload, tmp_path):
    kernels = {"one": SetUp(workload(), is_strict=True)}
    for number, recipe in enumerate(recipes._RECIPES.values()):
        filled = recipe._replace(set_up=recipe.set_up.format(n=1, pinned=0, blocking=0))
        text = program_text("row", ("", ""), filled, kernels if recipe.needs_kernel else {})
        (tmp_path / f"{number}.c").write_text(text)

    built = execute("cc", "-c", "-std=c11", "-Wall", "-Wextra", *tmp_path.glob("*.c"), cwd=tmp_path)

    assert (built.returncode, built.stderr) == (0, "")


def test_every_kind_of_argument_reaches_the_kernel(workload, run):
    done = run(Recipe("launch_and_finish"), {"all": SetUp(workload(), is_strict=True)})

    assert done.returncode == 0, done.stdout
    assert re.search(r"^all, launch and finish: [\d.]+ us", done.stdout, re.MULTILINE)


@pytest.mark.parametrize(("is_strict", "status"), [(True, 1), (False, 0)])
def test_a_difference_is_shown_and_is_wrong_unless_rounding_may_explain_it(workload, run, is_strict, status):
    other = workload(expect=["9:-1.5,-1.25"], allow=["rounding"])

    done = run(Recipe("execution_on_device"), {"all": SetUp(other, is_strict=is_strict)})

    assert done.returncode == status
    assert (
        "argument 9[1] is -1.5, and not -1.25\n1 of 2 values in argument 9 differ, by up to 0.25"
        in done.stdout
    )


@pytest.mark.parametrize("variant", ["write_pinned", "read_pageable_async", "copy", "fill"])
def test_a_transfer_that_falls_short_is_wrong(run, variant):
    short = faulty("short_transfer", kernel=variant.partition("_")[0])

    done = run(recipe_for(f"transfer/{variant}/wall/n:1000", ""), {}, short)

    assert (done.returncode, "word 999 is" in done.stdout) == (1, True)


@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.lists(st.text('"\\?/*\n\r%7aé ='), min_size=20, max_size=20))
def test_text_stays_text(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("text")
    lines = [f"{literals.comment(text)}\nfputs({literals.string(text)}, stdout);" for text in texts]
    (folder / "text.c").write_text("#include <stdio.h>\nint main(void) {\n" + "\n".join(lines) + "\n}\n")

    execute("sh", "-c", "cc -std=c11 text.c && ./a.out >printed", cwd=folder, check=True)

    assert (folder / "printed").read_bytes() == "".join(texts).encode()
