"""How `ab` takes turns and spends its time, with pretended processes."""

import math
import random
from collections import Counter
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clgauge.model.gate import Gate
from clgauge.record.laps import best_laps, paired_times
from clgauge.record.priorities import Rota, next_rows
from clgauge.record.squad import in_random_pairs
from clgauge.record.turns import Pace, RowTurns

seeded = settings(max_examples=40, deadline=None, derandomize=True)


@seeded
@given(st.integers(1, 8), st.integers(1, 40), st.floats(0.5, 2), st.integers(0, 1000))
def test_a_process_that_is_slower_by_any_factor_is_paired_as_exactly_that(processes, laps, factor, seed):
    turns = np.exp(9 + 0.2 * np.random.default_rng(seed).standard_t(2, (processes, laps)).clip(-20, 20))
    slowed = [factor * turns[0], *turns[1:]]

    first, *others = paired_times(turns)

    assert paired_times(slowed) == pytest.approx([factor * first, *others])


def test_pairing_cancels_what_a_lap_shares_and_ignores_stalls():
    chance = np.random.default_rng(0)
    turns = 1000 * chance.uniform(1, 1.5, 60) * chance.normal(1, 0.01, (8, 60))
    turns[chance.random(turns.shape) < 0.05] *= 10

    assert np.log(paired_times(turns)).std() < 0.003 < np.log(np.median(turns, axis=1)).std()


def test_noisy_turns_call_for_more_laps_and_unlike_processes_for_fewer():
    def laps(turn_noise, levels):
        turns = np.random.default_rng(0).lognormal(0, turn_noise, (4, 100)) * np.transpose([levels])
        return best_laps(turns, ["old", "old", "new", "new"], turns_per_fresh_process=25)

    assert laps(0.01, [1, 1, 1, 1]) == pytest.approx(10, rel=0.2)
    assert laps(0.05, [1, 1, 1, 1]) == laps(0.05, [1, 1, 2, 2]) == pytest.approx(50, rel=0.2)
    assert laps(0.05, [1, 1.2, 1, 1.2]) < 5


class PretendedMember:
    """Logs its commands, and has had enough after three turns."""

    is_alive = True

    def __init__(self, side, memory_share, log):
        self.side, self.entries, self.patience = side, {}, Mock()
        self.server = SimpleNamespace(send=lambda command: log.append((self, command)), reply_seconds=0)
        self._memory_share, self._log = memory_share, log

    def receive(self, row, patience):
        if (self, "close") in self._log:
            self.entries[row] = {"median_ns": 1000}
            return None
        return {
            "memory_share": self._memory_share,
            "ns": 1000,
            "enough": self._log.count((self, "turn")) >= 3,
        }


@seeded
@given(st.integers(1, 4), st.floats(0, 1))
def test_open_rows_fit_in_memory_and_every_process_takes_one_turn_a_lap(pairs, share):
    log, sides = [], [Mock(), Mock()]
    members = [PretendedMember(side, share, log) for side in sides for _ in range(pairs)]

    RowTurns("row", Pace(0, 0, math.inf)).measure(in_random_pairs(members))

    turns_of_open, most_open = {}, 0
    for member, command in log:
        if command == "open row":
            turns_of_open[member] = 0
            most_open = max(most_open, len(turns_of_open))
        elif command == "close":
            assert turns_of_open.pop(member) == 3
        elif command == "turn":
            assert turns_of_open[member] == min(turns_of_open.values())
            turns_of_open[member] += 1
            assert len(turns_of_open) in (1, 2 * sum(one.side is sides[0] for one in turns_of_open))
    assert most_open == 1 or most_open * share <= 0.5
    assert most_open == 2 * pairs or (most_open // 2 * 2 + 2) * share > 0.5
    assert [one.entries["row"]["paired_ns"] for one in members] == [1000] * len(members)


def unclear(name, width, exit_code=0):
    interval = math.exp(-width / 2), math.exp(width / 2)
    return SimpleNamespace(name=name, ratio=1, interval=interval, exit_code=exit_code)


def comparison_of(rows):
    return SimpleNamespace(rows=rows, gate=Gate())


def rounds_given(rows, cost, rounds=200):
    given_so_far = Counter(row.name for row in rows)
    costs = {row.name: cost(row.name) for row in rows}
    for _ in range(rounds):
        given_so_far.update(next_rows(comparison_of(rows), given_so_far, costs, 3, math.inf))
    return given_so_far


def test_a_wild_row_gets_more_time_but_not_all():
    rounds = rounds_given([unclear("wild", 5), *(unclear(str(n), 0.05) for n in range(9))], lambda _: 1)

    assert 1.5 * min(rounds.values()) < rounds["wild"] < 3 * min(rounds.values())


def test_rows_that_block_the_gate_come_first_and_no_other_starves():
    blocking = [unclear(f"blocking {n}", 0.6, exit_code=3) for n in range(2)]
    rows = [*blocking, unclear("dear", 0.05), *(unclear(str(n), 0.05) for n in range(9))]

    rounds = rounds_given(rows, lambda name: 5 if name == "dear" else 1)

    assert rounds["blocking 0"] == rounds["blocking 1"] == 201
    assert rounds["0"] > 15
    assert rounds["dear"] > 3


def test_a_cheap_row_that_blocks_the_gate_gets_many_rounds_but_only_half_of_the_time():
    costs = {"blocking": 1} | dict.fromkeys("abcdefghi", 1)
    comparison = comparison_of([unclear(name, 0.05, exit_code=3 * (name == "blocking")) for name in costs])
    rota, rounds, seconds = Rota(), Counter(), 0
    while seconds < 200:
        rows = rota.candidates(comparison, list(costs), is_late=False)
        rounds.update(rows)
        rota.count(rows, len(rows))
        seconds += len(rows)

    assert (rounds["blocking"], rounds["a"]) == (110, 10)


def test_late_in_the_budget_only_blocking_rows_and_those_under_way_are_measured():
    names = list("abcd")
    passing, doubtful = (
        comparison_of([unclear(name, 0.05, exit_code=code * (name == "d")) for name in names])
        for code in (0, 3)
    )
    rota = Rota()
    rota.count(["a", "b"], 0)

    assert rota.candidates(passing, names, is_late=False) == names
    assert rota.candidates(passing, names, is_late=True) == ["a", "b"]
    assert rota.candidates(doubtful, names, is_late=True) == ["d"]


def test_a_dear_row_that_blocks_the_gate_is_not_put_off_by_cheap_ones():
    rows = [unclear(name, 0.6, exit_code=3) for name in ("dear", *"abcdef")]

    rounds = rounds_given(rows, lambda name: 20 if name == "dear" else 1, rounds=30)

    assert rounds["dear"] >= max(rounds.values()) - 1


@seeded
@given(st.lists(st.floats(0.01, 20), min_size=1, max_size=12), st.floats(0, 30), st.floats(0, 30))
def test_a_round_never_outlasts_the_budget(costs, seconds, left):
    chance = random.Random(0)
    rows = [unclear(str(n), chance.random(), chance.choice([0, 3])) for n in range(len(costs))]

    chosen = next_rows(
        comparison_of(rows), Counter(), {str(n): cost for n, cost in enumerate(costs)}, seconds, left
    )

    assert sum(costs[int(name)] for name in chosen) <= left + 1e-9
    assert bool(chosen) == (min(costs) <= left)
