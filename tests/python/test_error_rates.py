"""False alarms and detections, counted in seeded simulations of a table as long as the default suite's."""

from collections import Counter

import numpy as np
import pytest

from clgauge.model import stats
from clgauge.model.comparison import compare
from clgauge.model.estimates import row_alpha
from clgauge.model.history import history
from clgauge.model.hosts import compare_hosts
from simulation import NOISES, noisy, processes

# As on a large GPU: name, number of rows, time, and the typical spread between processes.
KINDS = [
    ("launch/{}/wall", 70, 1e4, 0.02),
    ("build/{}/wall", 40, 1e6, 0.02),
    ("pi/{}/device", 50, 1e6, 0.002),
]
NAMES = [name.format(index) for name, rows, _, _ in KINDS for index in range(rows)]
TIMES, SPREADS = (
    np.repeat([kind[column] for kind in KINDS], [kind[1] for kind in KINDS]) for column in (2, 3)
)
LAUNCH, KERNEL = 0, -1
TRIALS = 40


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def some_spreads(rng):
    """Rows differ in noise, except for the two that the targets name."""
    factors = rng.lognormal(0, 0.4, len(NAMES))
    factors[[LAUNCH, KERNEL]] = 1
    return SPREADS * factors


def run(rng, spreads, factors=1, count=5, noise="normal", **context):
    return processes(noisy(rng, TIMES * factors, spreads, count, noise), NAMES, lambda _: context)


def default_run(rng, spreads, factors=1, noise="normal"):
    """Five processes of all rows, and 25 more of some short ones. Each run drifts by a fifth of a spread."""
    drift = rng.lognormal(0, spreads / 5)
    extra = processes(noisy(rng, (TIMES * factors * drift)[:20], spreads[:20], 25, noise), NAMES[:20])
    return run(rng, spreads, factors * drift, noise=noise) + extra


def slowed(changes):
    factors = np.ones(len(NAMES))
    factors[list(changes)] = list(changes.values())
    return factors


def slower(comparison):
    return {row.name for row in comparison.rows if row.verdict == "slower"}


@pytest.mark.parametrize("noise", NOISES)
def test_an_unchanged_driver_exits_1_at_most_once_in_twenty(rng, noise):
    alarms = 0
    for _ in range(TRIALS):
        spreads = some_spreads(rng)
        alarms += compare(*(default_run(rng, spreads, noise=noise) for _ in "ab")).exit_code == 1
    assert alarms <= TRIALS / 20


def test_five_processes_that_agree_by_luck_raise_no_alarm(rng):
    """One row of two H100 runs on one driver. Rows like it varied by 2%, and longer ones by less."""
    lucky_us = [14.17, 14.15, 14.24, 14.40, 14.42], [14.68, 15.03, 14.99, 14.94, 15.07]
    times = np.geomspace(4e3, 9e4, 70)
    names = [f"launch/{index}/wall" for index in range(len(times))]
    sides = [noisy(rng, times, 0.02 * np.minimum(1.5e4 / times, 1), 5) for _ in lucky_us]
    for side, lucky in zip(sides, lucky_us, strict=True):
        side[:, 0] = np.multiply(lucky, 1e3)
    sides[1][:, -1] *= 1.04

    assert slower(compare(*(processes(side, names) for side in sides))) == {names[-1]}


def test_no_reboot_exits_1_although_short_rows_move_by_a_third_and_kernels_by_two_percent(rng):
    for _ in range(TRIALS // 2):
        spreads = some_spreads(rng)
        drift = np.where(SPREADS > 0.01, 4 / 3, 1.02) ** rng.uniform(0.5, 1, len(NAMES))
        old, new = run(rng, spreads, **{"os.boot_id": "a"}), run(rng, spreads, drift, **{"os.boot_id": "b"})
        assert compare(old, new).exit_code != 1


def test_five_percent_on_a_launch_and_three_on_a_kernel_are_seen_nine_times_in_ten(rng):
    seen = Counter()
    for _ in range(TRIALS):
        spreads, factors = some_spreads(rng), slowed({LAUNCH: 1.05, KERNEL: 1.03})
        seen.update(slower(compare(default_run(rng, spreads), default_run(rng, spreads, factors))))
    assert min(seen[NAMES[LAUNCH]], seen[NAMES[KERNEL]]) >= 0.9 * TRIALS


def test_the_change_that_the_summary_calls_detectable_is_detected(rng):
    spreads = some_spreads(rng)
    promises = {row.name: row.detectable for row in compare(run(rng, spreads), run(rng, spreads)).rows}
    factors = np.array([promises[name] for name in NAMES])
    found = [len(slower(compare(run(rng, spreads), run(rng, spreads, factors)))) for _ in range(5)]
    assert 0.85 < np.mean(found) / len(NAMES) < 0.99


def test_a_look_after_each_of_200_rounds_keeps_the_false_alarm_rate(rng):
    rows, tables = 20, 3000
    total, squares, alarms = np.zeros((3, tables, rows))
    for rounds in range(1, 201):
        differences = rng.normal(size=total.shape)
        total, squares = total + differences, squares + differences**2
        if rounds > 1:  # the paired test, which test_stats.py shows to be what rounds get
            error = np.sqrt((squares - total**2 / rounds) / (rounds - 1) / rounds)
            alarms += total / rounds > stats.critical(row_alpha(rows, interleaved=True), rounds - 1) * error
    assert alarms.any(axis=1).mean() <= 1 / 20


def test_interleaved_rounds_see_through_a_drift_that_both_sides_share(rng):
    def side(times):
        return processes(times, NAMES, lambda index: {"clgauge.ab": "one", "clgauge.round": index})

    machine = rng.lognormal(0, 0.5, (30, 1))
    old, new = (machine * noisy(rng, TIMES * each, 0.1, 30) for each in (1, slowed({LAUNCH: 1.25})))
    assert slower(compare(side(old), side(new))) == {NAMES[LAUNCH]}


def changes_over(rng, spreads, factors_by_build, count, **context):
    builds = (
        run(rng, spreads, factors, count, **context, **{"opencl.driver_version": str(build)})
        for build, factors in enumerate(factors_by_build)
    )
    [found] = history([process for build in builds for process in build])
    return found.changes


@pytest.mark.parametrize("count", [1, 5])
def test_a_history_without_changes_seldom_reports_one(rng, count):
    assert sum(bool(changes_over(rng, some_spreads(rng), [1] * 8, count)) for _ in range(20)) <= 1


def test_history_finds_a_threefold_regression_and_its_recovery_on_a_noisy_processor(rng):
    factors, found = [slowed({LAUNCH: factor}) for factor in (1, 3.5, 3.2, 1)], Counter()
    for _ in range(20):
        changes = changes_over(rng, 7.5 * some_spreads(rng), factors, 5, **{"opencl.device_type": "cpu"})
        found[tuple((change.name, change.version, change.recovered) for change in changes)] += 1
    assert found[(NAMES[LAUNCH], "1", False), (NAMES[LAUNCH], "3", True)] >= 18


def test_a_healthy_fleet_seldom_has_a_slow_machine(rng):
    def fleet():
        spreads = some_spreads(rng)
        return [one for host in "abcde" for one in run(rng, spreads, host_name=host)]

    verdicts = [{host.verdict for host in compare_hosts(fleet())[0].hosts} for _ in range(20)]
    assert sum("slower" in found for found in verdicts) <= 1
