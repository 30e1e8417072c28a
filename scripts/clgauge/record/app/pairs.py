"""How `ab` lets a program run on two drivers in turn."""

import time
from collections.abc import Sequence
from operator import attrgetter

from clgauge.model.comparison import Comparison
from clgauge.record.app.command import Command
from clgauge.record.app.side import ProgramSide
from clgauge.record.interleaving import Judge, Unsettled
from clgauge.record.orders import there_and_back
from clgauge.record.recorder import Recorder

_MOST_ROUNDS = 100


def record_pairs(
    recorders: Sequence[Recorder],
    command: Command,
    deadline: float,
    judge: Judge,
    unsettled: Unsettled = attrgetter("unclear_rows"),
) -> Comparison:
    """The old and the new side run in turn, until no row is unsettled, one fails, or the time is spent."""
    sides = old, new = [ProgramSide(recorder, command) for recorder in recorders]
    display = old.recorder.display
    display.expected_end = deadline
    old.warm_up()
    new.warm_up(is_known_to_work=True)
    while True:
        began = time.monotonic()
        for recorder in recorders:
            recorder.round += 1
        display.begin_round(f"round {old.recorder.round}", old.rows)
        for side in there_and_back(sides):
            if not side.recorder.failed_rows:
                side.measure()
        comparison = judge(*(recorder.processes for recorder in recorders))
        is_over = old.recorder.round >= _MOST_ROUNDS or any(recorder.failed_rows for recorder in recorders)
        now = time.monotonic()
        if is_over or not unsettled(comparison) or now + (now - began) > deadline:
            return comparison
