"""The statistics against SciPy's own tests, and properties that hold for any times."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import trim_mean, ttest_ind, ttest_rel

from clgauge.model import stats
from clgauge.model.comparison import compare
from simulation import processes

NAMES = ["a/x/wall", "b/x/wall", "c/x/device"]
runs = arrays(float, st.tuples(st.integers(1, 12), st.just(len(NAMES))), elements=st.floats(1e6, 1e9))
quick = settings(derandomize=True, deadline=None, max_examples=50)


def judged(old, new):
    return {row.name: row for row in compare(processes(old, NAMES), processes(new, NAMES)).rows}


def assert_same_test(blocks, expected):
    found = stats.shift(blocks, kinds=np.array([0]))
    assert found.mean / found.error == pytest.approx(expected.statistic)
    assert found.freedom == pytest.approx(expected.df)


@pytest.mark.parametrize(("count", "trim"), [(4, 0), (30, 0.1)])
def test_equal_sides_get_welchs_or_yuens_test(count, trim):
    old, new = np.random.default_rng(1).normal(0, [[[1]], [[3]]], (2, count, 1))
    assert_same_test([(old, new)], ttest_ind(new, old, equal_var=False, trim=trim))


def test_rounds_get_the_paired_test():
    old, new = np.random.default_rng(1).normal(size=(2, 8, 1)) + np.arange(8)[:, None]
    assert_same_test(list(zip(old[:, None], new[:, None], strict=True)), ttest_rel(new, old))


def test_typical_is_the_mean_of_the_middle_half_of_the_values_present():
    values = np.random.default_rng(1).exponential(size=(12, 1))
    assert stats.typical(np.vstack([[np.nan], values])) == pytest.approx(trim_mean(values, 0.25))


def test_one_disturbed_process_neither_hides_a_change_nor_makes_one():
    old, new = np.random.default_rng(1).lognormal(15, 0.005, (2, 5, 3))
    new[0] *= 5
    assert [row.verdict for row in map(judged(old, new * [1, 1.1, 0.9]).get, NAMES[1:])] == [
        "slower",
        "faster",
    ]
    assert judged(old, new)[NAMES[0]].ratio == pytest.approx(1, 0.01)


@quick
@given(runs, runs)
def test_swapping_the_sides_inverts_the_ratio_which_lies_in_its_interval(old, new):
    backwards = judged(new, old)
    for name, row in judged(old, new).items():
        assert row.ratio * backwards[name].ratio == pytest.approx(1)
        assert (row.interval is None) == (min(len(old), len(new)) == 1)
        if row.interval:
            assert 0 < row.interval[0] <= row.ratio <= row.interval[1]


@quick
@given(runs, st.floats(1, 100))
def test_scaling_a_run_gives_that_ratio_and_nothing_is_faster(times, factor):
    for row in judged(times, times * factor).values():
        assert row.ratio == pytest.approx(factor)
        assert row.verdict != "faster"


@quick
@given(runs, runs)
def test_the_order_of_the_files_does_not_matter(old, new):
    backwards = judged(old[::-1], new[::-1])
    for name, row in judged(old, new).items():
        assert (row.verdict, row.interval) == (backwards[name].verdict, backwards[name].interval)
