"""The builtin family on PoCL, with a compiler that is right and with one that breaks single functions."""

import os
import re

import pytest

from bench_rows import BRIEF, assert_all_failed
from programs import REPOSITORY, faulty, only_driver

INTEGER = "builtin/integer/wall/bits:32/width:4/edges:0"
NATIVE = "builtin/native/wall/bits:32/width:4"
HALF = "builtin/half/wall/bits:32/width:4/edges:0"
ATOMIC = "builtin/atomic/wall/bits:32"
COPY = "builtin/copy/wall/bits:8"
IMAGE = "builtin/image/wall"
GEOMETRIC = "builtin/geometric/wall/bits:32/edges:1"
SQRT = "builtin/sqrt/device/width:1/n:1000"
MUL_HI = "builtin/mul_hi/device/width:4/n:1000"


@pytest.fixture
def run(bench):
    def run_rows(*rows, env=None):
        done = bench("--full", "--sizes=1000", *BRIEF, f"--benchmark_filter=^({'|'.join(rows)})$", env=env)
        assert set(done.rows) == set(rows)
        return done

    return run_rows


def rewriting(pattern, replacement):
    return faulty("rewrite", pattern=pattern, replacement=replacement)


def blamed(done, row):
    """The calls that the first line of a row's failure names."""
    return set(done.rows[row]["error_message"].splitlines()[0].partition("fail: ")[2].split("; "))


def test_right_functions_pass_and_a_launch_that_never_ran_fails(run):
    rows = NATIVE, HALF, ATOMIC, COPY, IMAGE, SQRT, MUL_HI
    assert run(*rows).having("median_ns") == set(rows)
    assert_all_failed(run(*rows, env=faulty("skip")))


def test_mul_hi_off_by_one_is_named_with_its_input(run):
    done = run(INTEGER, MUL_HI, env=rewriting(r"mul_hi\(x, y\)", "($& + 1)"))
    assert_all_failed(done)
    assert blamed(done, INTEGER) == {"mul_hi(x, y)"}
    for entry in done.rows.values():
        found = re.search(
            r"mul_hi\(x, y\) on uint4?, x = (\d+), y = (\d+), gives (\d+)", entry["error_message"]
        )
        x, y, result = map(int, found.groups())
        assert result == (x * y >> 32) + 1


def test_a_function_that_no_longer_builds_is_named_with_the_log(run):
    done = run(NATIVE, env=rewriting("native_log2", "gone_$&"))
    assert_all_failed(done, r"native_log2\(x\) on float does not build(.|\n)*gone_native_log2")
    assert blamed(done, NATIVE) == {"native_log2(x)"}


def test_a_function_that_does_not_build_hides_no_wrong_one(run):
    # This makes half_log(x) into half_sqrt(x), and half_log10(x) into a function that does not exist.
    done = run(HALF, env=rewriting(r"half_log(?!2)", "half_sqrt"))
    assert blamed(done, HALF) == {"half_log(x)", "half_log10(x)"}
    assert_all_failed(done, r"half_log10\(x\) on float does not build(.|\n)*wrong answer: half_log\(x\)")


def test_a_compiler_that_builds_nothing_blames_no_function(run):
    done = run(NATIVE, env=rewriting("kernel void NAME", "nonsense $&"))
    assert_all_failed(done, "^clBuildProgram(.|\n)*nonsense")


def test_an_atomic_that_returns_the_new_value_is_named(run):
    done = run(ATOMIC, env=rewriting(r"atomic_inc\(cell\)", "$& + 1"))
    assert blamed(done, ATOMIC) == {"y = atomic_inc(cell)"}


def test_a_wrong_copy_and_a_wrong_image_function_are_named(run):
    done = run(COPY, env=rewriting(r"in \+ group, size, groups", "in + group, size, 1"))
    assert blamed(done, COPY) == {"async_work_group_strided_copy to local memory"}
    done = run(IMAGE, env=rewriting(r"read_imagef\(volume, ", "$& 0 * "))
    assert blamed(done, IMAGE) == {"read_imagef on image3d_t"}


def test_a_known_fault_passes_its_table_fails_its_own_row_and_hides_no_new_one(run, bench):
    own_row = "known_fault/normalize_nan/wall"
    assert run(GEOMETRIC, own_row).having("error_occurred") == {own_row}
    case = REPOSITORY / "examples/driver-faults/normalize_nan.json"
    assert bench(f"--kernel={case}", "--benchmark_dry_run", "--benchmark_filter=/launch/").returncode == 1

    # PoCL is known to get a scalar NaN wrong, and this makes it get every NaN in a vector wrong too.
    done = run(GEOMETRIC, env=rewriting(r"\bnormalize\(x\)", "normalize(isnan(x) ? (V)1 : x)"))
    assert blamed(done, GEOMETRIC) == {"normalize(x)"}
    assert_all_failed(done, r"normalize\(x\) on float2, x = \(.*nan")


@pytest.mark.parametrize("flags", [[], ["--sizes=1000"]])
def test_the_default_rows_have_both_families_and_no_known_fault(bench, flags):
    families = {row.partition("/")[0] for row in bench("--benchmark_list_tests", *flags).stdout.split()}
    assert families & {"builtin", "compiler", "known_fault"} == {"builtin", "compiler"}


def test_every_known_fault_has_a_case_and_a_line_in_the_docs(bench):
    rows = bench("--benchmark_list_tests", "--benchmark_filter=^known_fault/").stdout.split()
    cases = {path.stem for path in (REPOSITORY / "examples/driver-faults").glob("*.json")}
    listed = re.findall(r"^\| `(\w+)` \|", (REPOSITORY / "docs/driver-faults.md").read_text(), re.MULTILINE)
    assert {row.split("/")[1] for row in rows} < cases == set(listed)


@pytest.mark.skipif("CLGAUGE_SPIRV_DRIVER" not in os.environ, reason="set it to the library of PoCL 7.1")
def test_a_wrong_sub_group_function_is_named(run):
    row = "builtin/sub_group/wall/bits:32"
    driver = os.environ["CLGAUGE_SPIRV_DRIVER"]
    assert run(row, env=only_driver(driver)).having("median_ns") == {row}
    done = run(row, env=rewriting("exclusive_add", "inclusive_add") | {"CLFAULT_REAL": driver})
    assert blamed(done, row) == {"sub_group_scan_exclusive_add(x)"}
