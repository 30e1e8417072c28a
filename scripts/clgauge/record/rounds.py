"""How many processes `run` starts, and for how long."""

import math
import time

from clgauge.record.orders import shuffled
from clgauge.record.runner import Runner
from clgauge.record.watching import STARTUP

FULL_ROUNDS, EXTRA_ROUNDS = 5, 25
# Three always run. A verdict of `slower` needs four, and a fifth must leave the cheap rows time.
_LEAST_FULL_ROUNDS = 3
_SHARE_OF_LIMIT_BY_ROUND = {4: 1.0, 5: 0.6}

# For the whole command, and a little under the documented 150 s, 300 s and 3 MB.
_GPU_SECONDS, _OTHER_SECONDS = 144, 288
_MOST_BYTES = 2_800_000
_EXTRA_SHARE = 1.25  # of the time that the full rounds took
_LEAST_EXTRA_SECONDS = 20
_STARTUPS_OF_ROWS = 7  # the least time that a short process spends on rows


def record_full_rounds(runner: Runner, rounds: int) -> None:
    rows = runner.recorder.rows
    for number in range(1, rounds + 1):
        runner.record_round(shuffled(rows), f"round {number} of {rounds}")
        seconds_left = (rounds - number) * runner.expected_seconds(rows)
        runner.recorder.display.expected_end = time.monotonic() + seconds_left


def record_default_rounds(runner: Runner, began: float) -> None:
    """As many full rounds as fit, then short processes for the rows that need more."""
    recorder = runner.recorder
    for number in range(1, FULL_ROUNDS + 1):
        runner.record_round(shuffled(recorder.rows), f"round {number} of at most {FULL_ROUNDS}")
        limit = _GPU_SECONDS if recorder.first_context.get("opencl.device_type") == "gpu" else _OTHER_SECONDS
        spent, round_seconds = time.monotonic() - began, runner.expected_seconds(recorder.rows)
        full_seconds = spent + (FULL_ROUNDS - number) * round_seconds
        end = began + min(full_seconds + max(_EXTRA_SHARE * full_seconds, _LEAST_EXTRA_SECONDS), limit)
        recorder.display.expected_end = max(
            end, began + spent + (_LEAST_FULL_ROUNDS - number) * round_seconds
        )
        if spent + round_seconds > limit * _SHARE_OF_LIMIT_BY_ROUND.get(number + 1, math.inf):
            break
    _record_extra_rounds(runner, end)


def _record_extra_rounds(runner: Runner, deadline: float) -> None:
    from clgauge.record.needs import Needs  # Slow to import, and `run --rounds` needs none of it.

    needs, sizes, startup = Needs(runner), runner.recorder.store.file_bytes, runner.cost(STARTUP)
    # Where starting up is dear, there are fewer processes, so that each spends most of its time on rows.
    seconds = max((deadline - time.monotonic()) / EXTRA_ROUNDS - startup, _STARTUPS_OF_ROWS * startup)
    for number in range(1, EXTRA_ROUNDS + 1):
        rows = needs.next_rows(seconds, deadline - time.monotonic() - startup)
        if not rows or sum(sizes) + max(sizes) > _MOST_BYTES:
            break
        runner.record_round(shuffled(rows), f"cheap and noisy rows, round {number} of at most {EXTRA_ROUNDS}")
