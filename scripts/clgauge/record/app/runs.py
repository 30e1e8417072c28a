"""How often `run` runs a program."""

import time

from clgauge.record.app.command import Command
from clgauge.record.app.side import ProgramSide
from clgauge.record.recorder import Recorder

_LEAST_RUNS, _MOST_RUNS, _RUN_SECONDS = 5, 30, 170


def record_runs(recorder: Recorder, command: Command, runs: int | None, began: float) -> None:
    """So many, or else as many as fit. The first failure ends it."""
    side = ProgramSide(recorder, command)
    side.warm_up()
    first_began = time.monotonic()
    while recorder.round < (runs or _MOST_RUNS) and not recorder.failed_rows:
        recorder.round += 1
        recorder.display.begin_round(
            f"round {recorder.round} of {runs or f'at most {_MOST_RUNS}'}", side.rows
        )
        side.measure()
        now = time.monotonic()
        next_end = now + (now - first_began) / recorder.round
        if not runs and recorder.round >= _LEAST_RUNS and next_end > began + _RUN_SECONDS:
            break
