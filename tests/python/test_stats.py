"""The statistics against SciPy's own tests, and properties that hold for any times."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import trim_mean, ttest_ind, ttest_rel

from clgauge.model import stats
from clgauge.model.comparison import compare
from clgauge.model.shift import Sides
from simulation import processes

NAMES = ["a/x/wall", "b/x/wall", "c/x/device"]
runs = arrays(float, st.tuples(st.integers(1, 12), st.just(len(NAMES))), elements=st.floats(1e6, 1e9))
quick = settings(derandomize=True, deadline=None, max_examples=40)


def judged(old, new):
    return {row.name: row for row in compare(processes(old, NAMES), processes(new, NAMES)).rows}


def assert_same_test(old, new, blocks, expected):
    is_new = np.arange(2 * len(old)) >= len(old)
    found = Sides(np.vstack([old, new]), np.tile(blocks, 2), is_new, kinds=np.array([0])).typical()
    assert found.change / found.error == pytest.approx(expected.statistic)
    assert found.freedom == pytest.approx(expected.df)


def test_one_block_gets_welchs_test():
    old, new = np.random.default_rng(1).uniform(0, [[[1]], [[3]]], (2, 30, 1))
    assert_same_test(old, new, np.zeros(30, int), ttest_ind(new, old, equal_var=False))


def test_rounds_of_one_process_a_side_get_the_paired_test():
    old, new = np.random.default_rng(1).uniform(size=(2, 8, 1)) + np.arange(8)[:, None]
    assert_same_test(old, new, np.arange(8), ttest_rel(new, old))


def test_typical_is_the_mean_of_the_middle_half_of_the_values_present():
    values = np.random.default_rng(1).exponential(size=(12, 1))
    assert stats.typical(np.vstack([[np.nan], values])) == pytest.approx(trim_mean(values, 0.25))


def test_the_bound_for_any_time_holds_over_2000_looks_and_spends_a_good_part_of_its_risk():
    values = np.random.default_rng(1).normal(size=(2000, 1500))
    size = np.arange(2.0, len(values) + 1)
    total, squares = (np.cumsum(each, axis=0)[1:].T for each in (values, values**2))
    t = total / np.sqrt(size * (squares - total**2 / size) / (size - 1))
    assert 0.02 < (t > stats.critical_at_any_time(0.05, size - 1, size)).any(axis=1).mean() < 0.05


def test_one_disturbed_process_neither_hides_a_change_nor_makes_one():
    old, new = np.random.default_rng(1).lognormal(15, 0.005, (2, 5, 3))
    new[0] *= 5
    assert judged(old, new * 1.1)[NAMES[0]].verdict == "slower"
    assert judged(old, new)[NAMES[0]].ratio == pytest.approx(1, 0.01)
    assert judged(new, old)[NAMES[0]].exit_code == 0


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
@given(runs, runs)
def test_no_row_passes_whose_mean_is_over_the_tolerance(old, new):
    rows = judged(old, new)
    for name, ratio in zip(NAMES, new.mean(axis=0) / old.mean(axis=0), strict=True):
        assert rows[name].exit_code or ratio < 1.25


@quick
@given(runs, st.floats(1, 100))
def test_a_scaled_run_is_never_faster(times, factor):
    for row in judged(times, times * factor).values():
        assert row.ratio > 0.999
        assert row.verdict != "faster"


@quick
@given(runs, runs)
def test_the_order_of_the_files_does_not_matter(old, new):
    backwards = judged(old[::-1], new[::-1])
    for name, row in judged(old, new).items():
        assert row.verdict == backwards[name].verdict
        assert row.interval == pytest.approx(backwards[name].interval)
