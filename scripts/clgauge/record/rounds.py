"""Which rows `run` measures, how often, and in what order."""

import math
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from clgauge.record.bench import STARTUP
from clgauge.record.recorder import Recorder
from clgauge.results.names import family
from clgauge.results.reading import Process

FULL_ROUNDS = 5
EXTRA_ROUNDS = 25
# With five processes a side, a row of a smaller spread than this already shows a change of about 2%.
_QUIET_SPREAD = 0.005

# For the whole run, and a little under the documented four and ten minutes.
_GPU_SECONDS, _OTHER_SECONDS = 225, 570
_EXTRA_SHARE = 1.25  # of the time that the full rounds took
_LEAST_EXTRA_SECONDS = 20


def shuffled(rows: Sequence[str]) -> list[str]:
    """A fixed order would turn the effect of a row's predecessor into a bias that no spread reveals."""
    return random.sample(rows, len(rows))


def fitting(rows: Iterable[str], cost: Callable[[str], float], seconds: float) -> list[str]:
    """Takes each row in turn for which there is time left."""
    chosen = []
    for row in rows:
        if cost(row) <= seconds:
            chosen.append(row)
            seconds -= cost(row)
    return chosen


def noisy_rows(processes: Sequence[Process]) -> dict[str, float]:
    """The rows that further processes would help, with their spreads. Controls too, to span the run."""
    from clgauge.model.summary import summarize  # Slow to import, and `run --rounds` needs none of it.

    return {
        name: row.spread
        for name, row in summarize(processes).items()
        if row.status == "ok" and row.spread > _QUIET_SPREAD
    }


def record_full_rounds(recorder: Recorder, rounds: int) -> None:
    for number in range(1, rounds + 1):
        recorder.record_round(shuffled(recorder.rows), f"round {number} of {rounds}")


def record_default_rounds(recorder: Recorder) -> None:
    """The full rounds, then short processes in which the noisy rows take turns."""
    start = time.monotonic()
    record_full_rounds(recorder, FULL_ROUNDS)
    spreads = noisy_rows(recorder.processes)
    spent = time.monotonic() - start
    limit = _GPU_SECONDS if recorder.device_type == "gpu" else _OTHER_SECONDS
    spare = min(max(_EXTRA_SHARE * spent, _LEAST_EXTRA_SECONDS), limit - spent)
    deadline = time.monotonic() + spare

    # Where starting up is dear, there are fewer processes, so that each still spends half its time on rows.
    startup = recorder.cost(STARTUP)
    seconds = max(spare / EXTRA_ROUNDS - startup, startup)
    for number in range(1, EXTRA_ROUNDS + 1):
        rows = fitting(_by_need(recorder, spreads), recorder.cost, seconds)
        if not rows or time.monotonic() + recorder.expected_seconds(rows) > deadline:
            break
        recorder.record_round(shuffled(rows), f"noisy rows, round {number} of at most {EXTRA_ROUNDS}")


def _by_need(recorder: Recorder, spreads: Mapping[str, float]) -> list[str]:
    """Launch rows first, since drivers change them most. Then those whose noise a second would lower most."""
    rounds = Counter(row for process in recorder.processes for row in process.rows)
    # Five processes are too few to show that a row is quieter than most.
    usual_spread = statistics.median(spreads.values() or [0])

    def turn(row: str) -> float:
        if family(row) == "launch":
            return 0
        return rounds[row] * math.sqrt(recorder.cost(row)) / max(spreads[row], usual_spread)

    # Ties keep bench's order, so where not all launch rows fit, the next run picks the same ones.
    return sorted(recorder.runnable(row for row in recorder.rows if row in spreads), key=turn)
