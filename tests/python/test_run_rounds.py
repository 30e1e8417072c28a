"""The recorder and its schedule, on a pretended bench and a pretended clock."""

import random
import signal
from collections import Counter
from unittest.mock import Mock, patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clgauge.record import watching
from clgauge.record.recorder import Recorder
from clgauge.record.rounds import record_default_rounds, record_full_rounds
from clgauge.record.runner import Runner
from clgauge.record.store import Store
from clgauge.record.watching import STARTUP, Outcome
from clgauge.results.reading import read_results
from in_process import command


class PretendedBench:
    """Every row takes `row_seconds` and varies by 3%. `crashes` says where the process dies, by row."""

    def __init__(self, rows, *, device_type="gpu", startup=0, row_seconds=0, crashes=()):
        self.list_rows = lambda: rows
        self.now = 0
        self._context = {"opencl.device_type": device_type}
        self.seconds = {STARTUP: startup} | dict.fromkeys(rows, row_seconds)
        self._crashes = dict(crashes)
        self._random = random.Random(0)

    def measure(self, rows, on_poll):
        entries = []
        outcome = Outcome(start={"event": "start", "context": self._context}, status=0)
        on_poll([outcome.start])
        for row in rows:
            if row in self._crashes:
                outcome.row = STARTUP if self._crashes[row] == "before" else row
                outcome.status, outcome.ending = -signal.SIGSEGV, "crashed"
            if self._crashes.get(row) in (None, "after its result"):
                entries.append(self._entry(row))
            if outcome.status:
                break
        outcome.document = {"context": self._context, "benchmarks": entries} if entries else None
        outcome.seconds.update({name: self.seconds[name] for name in (STARTUP, *rows)})
        self.now += sum(outcome.seconds.values())
        return outcome

    def _entry(self, row):
        """Of a real one's size. Rows of `pi` are long, all others short, and `wild` ones vary more."""
        time_ns = (1e6 if row.startswith("pi/") else 1e3) * self._random.lognormvariate(
            0, 0.3 if "wild" in row else 0.03
        )
        return {"name": row, "run_name": row, "real_time": time_ns, "description": "." * 1000}


def recorded(bench, folder, record):
    random.seed(0)  # for the order of the rows
    recorder = Recorder(bench, None, Store("run", folder), Mock(), {})
    with (
        patch.object(watching, "measure", PretendedBench.measure),
        patch("time.monotonic", lambda: bench.now),
    ):
        record(Runner(recorder))
    return recorder.processes


def default_run(bench, folder):
    """How many processes each row got."""
    processes = recorded(bench, folder, lambda runner: record_default_rounds(runner, began=0))
    return Counter(row for process in processes for row in process.rows)


def suite(**sizes):
    return [f"{family}/v{variant}/wall" for family, size in sizes.items() for variant in range(size)]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.dictionaries(st.sampled_from("abcde"), st.sampled_from(["before", "during", "after its result"])))
def test_crashes_cost_their_own_rows_and_no_other(tmp_path_factory, crashes):
    bench = PretendedBench(list("abcde"), crashes=crashes)

    processes = recorded(bench, tmp_path_factory.mktemp("run"), lambda runner: record_full_rounds(runner, 3))

    found = Counter((row.name, row.status) for process in processes for row in process.rows.values())
    assert found == {
        (row, "failed" if row in crashes else "ok"): 1 if row in crashes else 3 for row in "abcde"
    }


@pytest.mark.parametrize(
    ("device_type", "process_seconds", "limit", "full_rounds"),
    [
        ("gpu", 8, 150, 5),
        ("gpu", 25, 150, 4),
        ("gpu", 40, 150, 3),
        ("cpu", 30, 300, 5),
        ("cpu", 55, 300, 4),
        ("cpu", 90, 300, 3),
        ("cpu", 200, 600, 3),
    ],
)
def test_a_default_run_keeps_its_time_and_size(tmp_path, device_type, process_seconds, limit, full_rounds):
    rows = suite(count=100, launch=20, pi=80)
    row_seconds = (process_seconds - 1) / len(rows)
    bench = PretendedBench(rows, device_type=device_type, startup=1, row_seconds=row_seconds)

    default_run(bench, tmp_path)

    assert round(bench.now) <= limit
    assert sum(len(process.rows) == len(rows) for process in read_results(tmp_path)) == full_rounds
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 3e6


def test_spare_time_goes_to_wild_rows_first_and_then_to_all_others(tmp_path):
    rows = [*suite(count=50, pi=100), "pi/wild/wall"]

    rounds = default_run(PretendedBench(rows, startup=0.5, row_seconds=0.1), tmp_path)

    assert rounds.pop("pi/wild/wall") >= 20
    assert min(rounds.values()) >= 7


def test_cheap_rows_get_more_processes_than_dear_ones_whether_they_are_short_or_long(tmp_path):
    cheap, dear = suite(count=30, pi=30), suite(build=20)
    bench = PretendedBench([*cheap, *dear], startup=0.5, row_seconds=0.05)
    bench.seconds |= dict.fromkeys(dear, 0.5)

    rounds = default_run(bench, tmp_path)

    assert min(rounds[row] for row in cheap) >= 2 * max(rounds[row] for row in dear)


def test_the_noisy_rows_that_do_not_fit_in_one_round_take_turns(tmp_path):
    rounds = default_run(
        PretendedBench(suite(pi=150), device_type="cpu", startup=0.5, row_seconds=0.12), tmp_path
    )

    assert sorted(rounds.values())[5] >= 8  # A few rows look quiet by chance.


def test_a_crash_that_strikes_during_a_control_row_fails_the_gate(tmp_path):
    rows = ["pi/host/wall", "pi/tuned/wall"]
    for side, crashes in {"old": {}, "new": {"pi/host/wall": "during"}}.items():
        bench = PretendedBench(rows, crashes=crashes)
        recorded(bench, tmp_path / side, lambda runner: record_full_rounds(runner, 5))

    done = command("compare", tmp_path / "old", tmp_path / "new", "--format=json")

    assert (done.exit_code, done.rows["bench/exit"]["verdict"]) == (1, "broken")
