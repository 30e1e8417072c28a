"""False alarms, false passes and detections of the real `compare`, counted in seeded simulations."""

from collections import Counter

import numpy as np
import pytest

from clgauge.model.comparison import compare
from clgauge.model.gate import Gate
from clgauge.model.history import history
from clgauge.model.hosts import compare_hosts
from clgauge.model.table import spreads
from simulation import NOISES, in_rounds, noisy, on_a_shared_host, processes

NAMES = [f"launch/{index}/wall" for index in range(12)]
TIMES = np.full(len(NAMES), 1e4)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def some_spreads(rng, typical=0.03):
    return rng.lognormal(np.log(typical), 0.5, len(NAMES))


def run(rng, spreads, factors=1, count=5, noise="normal", **context):
    return processes(noisy(rng, TIMES * factors, spreads, count, noise), NAMES, lambda _: context)


def first_slowed(factor):
    return np.r_[factor, np.ones(len(NAMES) - 1)]


def slower(comparison):
    return {row.name for row in comparison.rows if row.verdict == "slower"}


def at_most_one_in_twenty(events):
    """Allows for two standard errors of the count."""
    expected = len(events) / 20
    return sum(events) <= expected + 2 * expected**0.5


@pytest.mark.parametrize("noise", NOISES)
def test_two_halves_of_one_run_exit_1_at_most_once_in_twenty(rng, noise):
    """No allowance for drift and no threshold hides an error of the test itself here."""

    def trial():
        spreads = some_spreads(rng)
        return compare(*(run(rng, spreads, count=6, noise=noise) for _ in "ab"), Gate(0)).exit_code == 1

    assert at_most_one_in_twenty([trial() for _ in range(100)])


@pytest.mark.parametrize("noise", NOISES)
def test_ab_exits_1_at_most_once_in_twenty_on_a_drifting_host_whenever_it_stops(rng, noise):
    def trial():
        host = np.exp(np.cumsum(rng.normal(0, 0.1, 12))).repeat(4)[:, None]
        spreads = rng.choice([0.02, 0.03], 12).repeat(4)[:, None]  # Some rounds are brief.
        old, new = (in_rounds(host * noisy(rng, [1e4], spreads, 48, noise), NAMES[:1], 4) for _ in "ab")
        return any(compare(old[:count], new[:count], Gate(0)).exit_code == 1 for count in (4, 8, 20, 48))

    assert sum(trial() for _ in range(60)) <= 60 / 20


@pytest.mark.parametrize("noise", ["normal", "skewed", "two modes"])
def test_a_row_just_over_the_tolerance_passes_at_most_once_in_twenty(rng, noise):
    rows = [
        row
        for _ in range(25)
        for row in compare(*(run(rng, 0.2, factor, 8, noise) for factor in (1, 1.25)), Gate(0.25)).rows
    ]
    assert at_most_one_in_twenty([row.exit_code == 0 for row in rows])


def test_runs_that_drift_with_heavy_tails_exit_1_at_most_once_in_twenty(rng):
    def drifted(spreads, name):
        drift = np.exp(spreads / 4 * NOISES["heavy tails"](rng, len(NAMES)))
        return run(rng, spreads, drift, count=30, **{"clgauge.run": name})

    spreads = some_spreads(rng)
    assert at_most_one_in_twenty(
        [compare(*(drifted(spreads, name) for name in "ab")).exit_code == 1 for _ in range(60)]
    )


def test_five_processes_that_agree_by_luck_raise_no_alarm(rng):
    """One row of two H100 runs on one driver. Rows like it varied by 2%."""
    lucky_us = [14.17, 14.15, 14.24, 14.40, 14.42], [14.68, 15.03, 14.99, 14.94, 15.07]
    names = [f"launch/{index}/wall" for index in range(70)]
    sides = [noisy(rng, [1e4] * len(names), 0.02, 5) for _ in lucky_us]
    for side, lucky in zip(sides, lucky_us, strict=True):
        side[:, 0] = np.multiply(lucky, 1e3)
    sides[1][:, -1] *= 1.15
    runs = (processes(sides[at], names, lambda _, at=at: {"clgauge.run": str(at)}) for at in (0, 1))

    assert slower(compare(*runs)) == {names[-1]}


def test_ab_sees_one_percent_nine_times_in_ten_from_28_processes_a_side(rng):
    def trial():
        sides = (in_rounds(noisy(rng, [1e4 * each], 0.008, 28), NAMES[:1], 4) for each in (1, 1.01))
        return compare(*sides, Gate(0.005)).exit_code == 1

    assert sum(trial() for _ in range(100)) >= 90


def test_ab_sees_two_percent_in_its_quiet_rounds_though_most_are_disturbed(rng):
    def trial():
        spreads = np.where(np.arange(20) % 3, 0.2, 0.003).repeat(4)[:, None]
        sides = (
            in_rounds(noisy(rng, [1e4 * each], spreads, 80, "two modes"), NAMES[:1], 4) for each in (1, 1.02)
        )
        return compare(*sides, Gate(0.005)).exit_code == 1

    assert sum(trial() for _ in range(20)) >= 18


def test_ab_judges_what_is_left_once_the_laps_are_taken_out(rng):
    old, new = (in_rounds(noisy(rng, TIMES, 0.3, 8), NAMES, 4) for _ in "ab")
    for side, factors in ((old, 1), (new, first_slowed(1.03))):
        for process, times in zip(side, noisy(rng, TIMES * factors, 0.002, 8), strict=True):
            for row, time in zip(process.rows.values(), times, strict=True):
                row.paired_ns = time
    assert slower(compare(old, new)) == {NAMES[0]}


@pytest.mark.parametrize("context", ["clgauge.run", "os.boot_id"])
def test_the_change_that_the_summary_calls_detectable_is_detected(rng, context):
    def sides(factors):
        return (run(rng, spreads, each, 10, **{context: side}) for side, each in (("a", 1), ("b", factors)))

    spreads = some_spreads(rng, 0.01)
    found = []
    for _ in range(20):
        promises = {row.name: row.detectable for row in compare(*sides(1)).rows}
        found.append(len(slower(compare(*sides([promises[name] for name in NAMES])))))
    assert np.mean(found) > 0.85 * len(NAMES)


def shared(rng, name, factors=1, **host):
    slopes = np.linspace(0, 1, len(NAMES))[::-1]
    times = noisy(rng, TIMES * factors, 0.004, 10)
    return on_a_shared_host(rng, times, NAMES, slopes, context={"clgauge.run": name}, **host)


def test_canaries_take_most_of_the_hosts_noise_out(rng):
    processes = shared(rng, "a", busy=0.5)
    raw = np.log([process.rows[NAMES[0]].time_ns for process in processes]).std()
    assert spreads(processes)[NAMES[0]] < raw / 3


@pytest.mark.parametrize(("old", "new"), [(0.2, 0.8), (0.8, 0.2)])
def test_a_host_that_gets_busier_or_quieter_neither_makes_a_regression_nor_hides_one(rng, old, new):
    found = Counter()
    for _ in range(20):
        found.update(
            slower(compare(shared(rng, "a", busy=old), shared(rng, "b", first_slowed(1.4), busy=new)))
        )
    assert found.pop(NAMES[0]) >= 18
    assert found.total() <= 1


def test_a_host_with_slower_memory_is_not_blamed_on_the_driver(rng):
    """The memory's speed is steady inside a process, so no turn shows that these rows follow it."""

    def side(name, memory, factors=1):
        found = processes(noisy(rng, 1000 * TIMES * factors, 0.02, 5), NAMES)
        for process in found:
            process.context |= {"clgauge.canaries": ["library", "memory"], "opencl.device_id": name}
            latency = memory * rng.lognormal(0, 0.1)
            for row in process.rows.values():
                row.time_ns *= latency
                turns = [row.time_ns, 4e3, 4e3 * latency] * rng.lognormal(0, 0.02, (3, 3))
                row.turns = turns.astype(np.float32).tobytes()
        return found

    assert slower(compare(side("a", 1), side("b", 2.2, first_slowed(4)))) == {NAMES[0]}


def test_canaries_of_another_revision_adjust_nothing(rng):
    old, new = shared(rng, "a", busy=0.2), shared(rng, "b", busy=0.2, clock=1.3)
    assert compare(old, new).host_ratio == pytest.approx(1.3, 0.05)
    for process in new:
        process.context["clgauge.canary_revision"] = "2"
    assert compare(old, new).host_ratio is None


def changes_over(rng, spreads, factors_by_build, count, **context):
    builds = (
        run(rng, spreads, factors, count, **context, **{"opencl.driver_version": str(at), "clgauge.run": at})
        for at, factors in enumerate(factors_by_build)
    )
    [found] = history([process for build in builds for process in build], Gate())
    return found.changes


@pytest.mark.parametrize("count", [1, 5])
def test_a_history_without_changes_seldom_reports_one(rng, count):
    assert at_most_one_in_twenty(
        [bool(changes_over(rng, some_spreads(rng), [1] * 8, count)) for _ in range(60)]
    )


def test_history_finds_a_threefold_regression_and_its_recovery_on_a_noisy_processor(rng):
    factors, found = [first_slowed(factor) for factor in (1, 3.5, 3.2, 1)], Counter()
    for _ in range(20):
        changes = changes_over(rng, 0.15, factors, 5, **{"opencl.device_type": "cpu"})
        found[tuple((change.name, change.version, change.recovered) for change in changes)] += 1
    assert found[(NAMES[0], "1", False), (NAMES[0], "3", True)] >= 18


def test_a_healthy_fleet_seldom_has_a_slow_machine(rng):
    def trial():
        spreads = some_spreads(rng)
        fleet = [one for host in "abcde" for one in run(rng, spreads, rng.lognormal(0, 0.04), host_name=host)]
        return any(host.exit_code == 1 for host in compare_hosts(fleet, Gate())[0].hosts)

    assert at_most_one_in_twenty([trial() for _ in range(20)])
