"""The answers of a bisection's steps, on simulated drivers."""

import random

import pytest

from clgauge.present.bisection import print_bisection
from clgauge.present.formats import ProseFormat
from simulated_duels import A, B, position, search

WRONG, CRASH = "element 3 is 1, not 2", "crashed with SIGSEGV"


def one_row(*behaviours):
    return [behaviour and {A: behaviour} for behaviour in behaviours]


@pytest.fixture
def printed(capsys):
    def text(found):
        print_bisection(found, ProseFormat.text, everything=False)
        return " ".join(capsys.readouterr().out.split())

    return text


@pytest.mark.parametrize("seed", range(6))
def test_a_small_slow_down_is_found_among_broken_drivers(tmp_path, seed):
    rng = random.Random(seed)
    culprit = rng.randrange(1, 32)
    times = [1.05 if at >= culprit else 1 for at in range(32)]
    for at in set(rng.sample(range(1, 31), 6)) - {culprit - 1, culprit}:
        times[at] = rng.choice([None, CRASH])

    found, _ = search(tmp_path, one_row(*times), noise=0.015, seed=seed)

    assert (position(found.first_bad), position(found.last_good)) == (culprit, culprit - 1)


def test_ends_that_do_not_differ_have_no_culprit(tmp_path, printed):
    found, duels = search(tmp_path, one_row(1, 2, 1))

    assert (found.exit_code, found.first_bad, found.candidates, len(duels.rounds)) == (3, None, [], 1)
    assert "no row is shown to be worse" in printed(found)


def test_steps_measure_only_the_rows_at_fault(tmp_path):
    _, duels = search(tmp_path, [{A: 1, B: 1}, {A: 1, B: 1}, {A: 2, B: 1}])

    assert [set(rounds) for rounds in duels.rounds] == [{A, B}, {A}, {A}]


def test_a_noisy_driver_gets_more_rounds_and_is_never_taken_for_good(tmp_path, printed):
    found, duels = search(tmp_path, one_row(1, lambda rng: rng.lognormal(0, 0.5), 1.05))

    assert [step.answer for step in found.steps] == ["bad", "unknown"]
    assert duels.rounds[1][A] > duels.rounds[0][A]
    assert (found.exit_code, list(map(position, found.candidates))) == (3, [1, 2])
    assert "one of 2" in printed(found)


def test_the_search_gives_up_after_three_unclear_steps(tmp_path, printed):
    found, _ = search(tmp_path, one_row(1, *[lambda rng: rng.lognormal(0, 0.5)] * 9, 1.05), most_rounds=3)

    assert [step.answer for step in found.steps] == ["bad", "unknown", "unknown", "unknown"]
    assert "all stayed unclear" in printed(found)


def test_a_driver_that_fails_in_another_way_is_skipped(tmp_path):
    found, _ = search(tmp_path, one_row(1, 1, CRASH, 1, WRONG))

    assert (found.steps[1].answer, position(found.first_bad)) == ("skipped", 4)


def test_one_pass_does_not_clear_a_driver_that_fails_now_and_then(tmp_path):
    outcomes = iter([1, 1, 1, WRONG] + [WRONG] * 99)

    found, _ = search(tmp_path, one_row(1, lambda _: next(outcomes), WRONG))

    assert position(found.first_bad) == 1


def test_a_heavier_driver_is_found(tmp_path):
    found, _ = search(tmp_path, one_row(1, 1, (1, 2), (1, 2), (1, 2)))

    assert (found.faults[0].metric, position(found.first_bad)) == ("cpu_time", 2)


def test_of_two_culprits_the_first_is_named_and_the_other_row_is_listed(tmp_path, printed):
    drivers = [{A: 2 if at >= 2 else 1, B: WRONG if at >= 6 else 1} for at in range(9)]

    found, _ = search(tmp_path, drivers)

    assert position(found.first_bad) == 2
    assert f"bisect these with --filter {B} Between" in printed(found)


def test_a_slow_down_in_two_equal_steps_leads_to_the_first(tmp_path):
    found, _ = search(tmp_path, one_row(1, 1, 1.2, 1.2, 1.2, 1.2, 1.44, 1.44), seed=2)

    assert position(found.first_bad) == 2


def test_a_candidate_that_a_fresh_measurement_clears_is_not_named(tmp_path, printed):
    unlucky = iter([2] * 6 + [1] * 99)

    found, _ = search(tmp_path, one_row(1, lambda _: next(unlucky), 2))

    assert [step.answer for step in found.steps] == ["bad", "bad", "good"]
    assert (found.exit_code, found.first_bad) == (3, None)
    assert "no worse than its parent" in printed(found)


@pytest.mark.parametrize(("last_time", "culprit"), [(1, 1), (1.05, 3)])
def test_a_lost_capability_is_followed_only_if_no_row_is_at_fault(tmp_path, last_time, culprit):
    def driver(time, *extensions):
        return {A: time, "context": {"opencl.limits": {}, "opencl.extensions": list(extensions)}}

    found, _ = search(tmp_path, [driver(1, "cl_khr_spir"), driver(1), driver(1), driver(last_time)])

    assert position(found.first_bad) == culprit
