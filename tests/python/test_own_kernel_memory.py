"""`bench --kernel`: images, samplers, shared memory, and what an output may differ by."""

import json

import numpy as np
import pytest

from own_kernel import LAUNCH, only_row, refusal
from programs import faulty

SOURCE = """
kernel void sample(read_only image2d_t from, sampler_t how, write_only image2d_t to) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, read_imagef(from, how, convert_float2(at) + (float2)(1, 0.5f)));
}
kernel void layers(read_only image1d_array_t a, read_only image2d_array_t b, read_only image3d_t c,
                   global int* out) {
  *out = read_imagei(a, (int2)(1, 2)).x + 100 * read_imagei(b, (int4)(1, 1, 2, 0)).x +
         10000 * read_imagei(c, (int4)(0, 1, 1, 0)).x;
}
kernel void add(global int* to, global const int* from, global int* absent) {
  to[get_global_id(0)] += from[get_global_id(0)] + (absent == 0);
}
kernel void copy(global uchar* to, global const uchar* from) {
  to[get_global_id(0)] = from[get_global_id(0)];
}
"""
SAMPLE = {
    "global": [2, 2],
    "args": ["image2d[2x2,r,float]:0,2,4,8", "sampler:clamp_to_edge,linear", "image2d[2x2,r,float]"],
    "expect": "to:1,2,6,8",
}


@pytest.fixture
def run(bench, write):
    """`run(kernel, **keys)` runs a workload file."""
    write("k.cl", SOURCE)

    def run_workload(name, env=None, **keys):
        workload = {"kernel": "k.cl", "kernel_name": name, **keys}
        return bench(write("w.json", json.dumps(workload)), LAUNCH, "--trials=3", env=env)

    return run_workload


def test_images_and_samplers(run):
    assert "unchecked" not in only_row(run("sample", **SAMPLE))
    nearest = [SAMPLE["args"][0], "sampler:nearest", SAMPLE["args"][2]]
    assert run("sample", **SAMPLE | {"args": nearest}).returncode == 1
    assert run("sample", **SAMPLE, env=faulty("skip", after=1)).returncode == 1


def test_images_of_three_sizes_and_arrays(run):
    shapes = ["image1d_array[2x3", "image2d_array[2x2x3", "image3d[2x2x2"]
    images = [f"{shape},rgba,signed_int32]:ramp" for shape in shapes]
    only_row(run("layers", **{"global": 1}, args=[*images, "int[1]"], expect="out:244420"))


@pytest.mark.parametrize(
    "keys",
    [
        {"args": ["int[4]:ramp", "same:to", "null"], "expect": "to:0,1,5,7"},
        {"args": ["svm:int[6]:ramp", "part:0,8,16", "null"], "expect": "to:0,1,7,9,4,5", "local": 1},
        {
            "args": ["part:m,0,1040", "part:m,1024,16", "null"],
            "memory": "m:int[260]:file:in",
            "expect": "m:file:out",
        },
    ],
    ids=["aliased", "svm", "sub-buffers"],
)
def test_arguments_that_share_memory(run, tmp_path, keys):
    values = np.arange(260, dtype=np.int32)
    values.tofile(tmp_path / "in")
    values[2:4] += values[258:] + 1
    values.tofile(tmp_path / "out")
    assert "unchecked" not in only_row(run("add", **{"global": 2}, offset=2, **keys))


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        ("float[4]:0", "takes something like --arg='image2d[64x64,rgba,float]:random'"),
        ("image3d[2x2x2,r,float]:0", "the parameter is 'image2d_t from'"),
        ("image2d[2,r,float]:0", "has 2 sizes"),
        ("image2d[2x2,red,float]:0", "'red' is none of: r, a"),
        ("image2d[1Gix1Gi,r,float]:0", "at most 2^40 pixels"),
        ("same:from", "give a buffer's name"),
        ("part:to,0,4", "is no buffer"),
    ],
)
def test_a_bad_image_or_view_is_refused(run, first, cause):
    assert cause in refusal(run("sample", **SAMPLE | {"args": [first, *SAMPLE["args"][1:]]}))


def test_an_output_that_varies_is_neither_checked_nor_digested(run):
    row = only_row(run("copy", **{"global": 4}, args=["uchar[4]:0", "uchar[4]:1"], varies="to"))
    assert row["unchecked"]
    assert "digest" not in row


def test_a_rounded_output_passes_with_its_size_and_a_wrong_one_fails_with_it(run, tmp_path):
    right = np.random.default_rng(1).normal(size=64).astype(np.float32)
    right.tofile(tmp_path / "right")

    def giving(values):
        values.tofile(tmp_path / "given")
        arguments = ["uchar[256]", "uchar[256]:file:given"]
        return run("copy", **{"global": 256}, args=arguments, expect="to:file:right", allow="rounding")

    assert 1e-8 < only_row(giving(np.nextafter(right, 9)))["deviation"] < 1e-6
    [row] = giving(right + (np.arange(64) == 5).astype(np.float32)).rows.values()
    assert "element 5 of argument to" in row["error_message"]
    assert "1 of 64 float values are wrong, by up to 1 " in row["error_message"]
