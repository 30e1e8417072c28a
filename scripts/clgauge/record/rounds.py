"""Which rows `run` measures, how often, and in what order."""

import math
import random
import statistics
import time
from collections.abc import Callable, Iterable, Sequence

from clgauge.model.summary import RowSummary, summarize
from clgauge.record.runner import Runner
from clgauge.record.watching import STARTUP
from clgauge.results.names import family
from clgauge.results.reading import Process

LEAST_FULL_ROUNDS, FULL_ROUNDS = 3, 5
EXTRA_ROUNDS = 25

# For the whole command, and a little under the documented 150 s, 300 s and 3 MB.
_GPU_SECONDS, _OTHER_SECONDS = 144, 288
_MOST_BYTES = 2_800_000
_EXTRA_SHARE = 1.25  # of the time that the full rounds took
_LEAST_EXTRA_SECONDS = 20

# With five processes a side, a row of a smaller spread than this already shows a change of about 2%.
_QUIET_SPREAD = 0.005
# With a standard error above this, a row may not be shown to be within the gate's tolerance.
_DOUBTFUL_ERROR = 0.04
# Short rows are mostly the driver's own code, and differ most between processes.
_SHORT_NS, _SHORT_ROW_PROCESSES, _LAUNCH_ROW_PROCESSES = 100e3, 12, 20


def shuffled(rows: Sequence[str]) -> list[str]:
    """A fixed order would turn the effect of a row's predecessor into a bias that no spread reveals."""
    return random.sample(rows, len(rows))


def fitting(rows: Iterable[str], cost: Callable[[str], float], seconds: float) -> list[str]:
    """Takes the first row, or a dear one would never run, and each further one for which time is left."""
    chosen: list[str] = []
    for row in rows:
        if not chosen or cost(row) <= seconds:
            chosen.append(row)
            seconds -= cost(row)
    return chosen


def record_full_rounds(runner: Runner, rounds: int) -> None:
    rows = runner.recorder.rows
    for number in range(1, rounds + 1):
        runner.record_round(shuffled(rows), f"round {number} of {rounds}")
        runner.recorder.display.expected_end = time.monotonic() + (rounds - number) * runner.expected_seconds(
            rows
        )


def record_default_rounds(runner: Runner, began: float) -> None:
    """As many full rounds as fit, then short processes in which the noisy rows take turns."""
    recorder = runner.recorder
    for number in range(1, FULL_ROUNDS + 1):
        runner.record_round(shuffled(recorder.rows), f"round {number} of at most {FULL_ROUNDS}")
        limit = _GPU_SECONDS if recorder.first_context.get("opencl.device_type") == "gpu" else _OTHER_SECONDS
        spent, round_seconds = time.monotonic() - began, runner.expected_seconds(recorder.rows)
        full_seconds = spent + (FULL_ROUNDS - number) * round_seconds
        end = began + min(full_seconds + max(_EXTRA_SHARE * full_seconds, _LEAST_EXTRA_SECONDS), limit)
        recorder.display.expected_end = max(end, began + spent + (LEAST_FULL_ROUNDS - number) * round_seconds)
        if number >= LEAST_FULL_ROUNDS and spent + round_seconds > limit:
            break
    _record_extra_rounds(runner, end)


def _record_extra_rounds(runner: Runner, deadline: float) -> None:
    sizes, startup = runner.recorder.store.file_bytes, runner.cost(STARTUP)
    # Where starting up is dear, there are fewer processes, so that each spends most of its time on rows.
    seconds = max((deadline - time.monotonic()) / EXTRA_ROUNDS - startup, 3 * startup)
    for number in range(1, EXTRA_ROUNDS + 1):
        due = _by_need(runner)
        left = deadline - time.monotonic() - startup
        rows = fitting((row for row in due if runner.cost(row) <= left), runner.cost, min(seconds, left))
        if not rows or sum(sizes) + max(sizes) > _MOST_BYTES:
            break
        runner.record_round(shuffled(rows), f"noisy rows, round {number} of at most {EXTRA_ROUNDS}")


def noisy_rows(processes: Sequence[Process]) -> dict[str, RowSummary]:
    """The rows that further processes would help. Controls too, to span the run."""
    summaries = summarize(processes)
    return {name: row for name, row in summaries.items() if row.status == "ok" and row.spread > _QUIET_SPREAD}


def _by_need(runner: Runner) -> list[str]:
    noisy = noisy_rows(runner.recorder.processes)
    # Five processes are too few to show that a row is quieter than most.
    usual_spread = statistics.median([row.spread for row in noisy.values()] or [0])

    def rank(name: str) -> tuple[int, float]:
        row, processes = noisy[name], len(noisy[name].times_ns)
        wanted = _LAUNCH_ROW_PROCESSES if family(name) == "launch" else _SHORT_ROW_PROCESSES
        if row.spread / math.sqrt(processes) > _DOUBTFUL_ERROR:
            return 0, processes * runner.cost(name)
        if row.time_ns < _SHORT_NS and processes < wanted:
            return 1, processes - wanted
        # First those whose noise a second would lower most.
        return 2, processes * math.sqrt(runner.cost(name)) / max(row.spread, usual_spread)

    return sorted(runner.recorder.runnable(noisy), key=rank)
