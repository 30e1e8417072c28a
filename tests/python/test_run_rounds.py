"""The recorder and its schedule, on a pretended bench and a pretended clock."""

import random
import shutil
import signal
import time
from collections import Counter
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clgauge.errors import InputError
from clgauge.record.bench import STARTUP, Bench, Outcome
from clgauge.record.recorder import Recorder
from clgauge.record.rounds import noisy_rows, record_default_rounds, record_full_rounds
from clgauge.record.store import Store
from programs import BENCH, faulty


class PretendedBench:
    """Every row takes `row_seconds` and varies by 3%. `crashes` says where the process dies, by row."""

    def __init__(self, rows, *, device_type="gpu", startup=0, row_seconds=0, crashes=()):
        self.list_rows = lambda: rows
        self.now = 0
        self._context = {"opencl.device_type": device_type}
        self._seconds = {STARTUP: startup} | dict.fromkeys(rows, row_seconds)
        self._crashes = dict(crashes)
        self._random = random.Random(0)

    def measure(self, rows, on_event):
        entries = []
        outcome = Outcome(start={"context": self._context}, status=0)
        for row in rows:
            if row in self._crashes:
                outcome.row = STARTUP if self._crashes[row] == "before" else row
                outcome.status, outcome.ending = -signal.SIGSEGV, "crashed"
            if self._crashes.get(row) in (None, "after its result"):
                entries.append({"name": row, "run_name": row, "real_time": self._random.gauss(1000, 30)})
            if outcome.status:
                break
        outcome.document = {"context": self._context, "benchmarks": entries} if entries else None
        outcome.seconds.update({name: self._seconds[name] for name in (STARTUP, *rows)})
        self.now += sum(outcome.seconds.values())
        return outcome


def recorder_of(bench, folder):
    return Recorder(bench, None, Store("run", folder), Mock(), {})


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.dictionaries(st.sampled_from("abcde"), st.sampled_from(["before", "during", "after its result"])))
def test_crashes_cost_their_own_rows_and_no_other(tmp_path_factory, crashes):
    recorder = recorder_of(PretendedBench(list("abcde"), crashes=crashes), tmp_path_factory.mktemp("run"))

    record_full_rounds(recorder, 3)

    found = Counter((row.name, row.status) for process in recorder.processes for row in process.rows.values())
    assert found == {
        (row, "failed" if row in crashes else "ok"): 1 if row in crashes else 3 for row in "abcde"
    }


@pytest.mark.parametrize(
    ("device_type", "startup", "process_seconds", "limit"),
    [("gpu", 1, 30, 240), ("gpu", 1, 15, 240), ("cpu", 0.2, 55, 600), ("cpu", 0.2, 90, 600)],
)
def test_a_default_run_keeps_its_time_and_favours_the_launch_rows(
    tmp_path, monkeypatch, device_type, startup, process_seconds, limit
):
    rows = [f"{family}/v{variant}/wall" for family in ("count", "launch", "pi") for variant in range(50)]
    row_seconds = (process_seconds - startup) / len(rows)
    bench = PretendedBench(rows, device_type=device_type, startup=startup, row_seconds=row_seconds)
    monkeypatch.setattr(time, "monotonic", lambda: bench.now)
    recorder = recorder_of(bench, tmp_path)

    record_default_rounds(recorder)

    rounds = Counter(row for process in recorder.processes for row in process.rows)
    assert bench.now <= limit
    assert min(rounds[row] for row in rows) == 5
    assert rounds["launch/v0/wall"] >= 29


def test_the_noisy_rows_that_do_not_fit_in_one_round_take_turns(tmp_path, monkeypatch):
    rows = [f"count/v{variant}/wall" for variant in range(150)]
    bench = PretendedBench(rows, startup=0.5, row_seconds=0.12)
    monkeypatch.setattr(time, "monotonic", lambda: bench.now)
    recorder = recorder_of(bench, tmp_path)

    record_default_rounds(recorder)

    rounds = Counter(row for process in recorder.processes for row in process.rows)
    assert min(rounds[row] for row in noisy_rows(recorder.processes[:5])) >= 9


def test_a_full_scratch_disk_is_not_held_against_the_driver(tmp_path, monkeypatch):
    monkeypatch.setenv("CLGAUGE_BENCH", str(BENCH))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    bench = Bench([], faulty("crash"), 60, tmp_path)

    with pytest.raises(InputError, match="no space left"):
        bench.measure(["launch/roundtrip/wall"], lambda _: None)
