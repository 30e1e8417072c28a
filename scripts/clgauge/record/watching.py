"""One process that measures its rows by itself, while we follow its progress file."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clgauge.record.bench import Bench
from clgauge.record.child import Child, Refusal, polls

STARTUP = ""  # stands for the time outside any row

# Seldom enough not to disturb a CPU device, and often enough to learn what each row costs.
_POLL_SECONDS = 0.05

Event = dict[str, Any]


@dataclass
class Outcome:
    """What is known of one process."""

    start: Event | None = None
    row: str = STARTUP  # the row that has begun and not ended
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # by row
    ending: str = "exited with 0"
    status: int | None = None  # as `subprocess` has it; None if it timed out
    refusal: Refusal | None = None
    document: dict[str, Any] | None = None  # its result file


def measure(bench: Bench, rows: Sequence[str], on_poll: Callable[[list[Event]], None]) -> Outcome:
    row_list, progress, result = (bench.scratch / name for name in ("rows", "progress", "result.json"))
    row_list.write_text("".join(f"{row}\n" for row in rows), encoding="utf-8")
    progress.write_bytes(b"")
    result.unlink(missing_ok=True)
    files = [f"--rows={row_list}", f"--progress={progress}", f"--benchmark_out={result}"]
    child = bench.start([*files, "--benchmark_out_format=json"])  # whatever BENCHMARK_OUT_FORMAT says
    try:
        outcome = _follow(child, progress, bench.timeout, on_poll)
    finally:
        child.stop()
    outcome.status, outcome.refusal = child.status, child.refusal()
    if child.status != 0:
        outcome.ending = bench.ending_of(child)
    if result.exists():
        outcome.document = json.loads(result.read_bytes())
    return outcome


def _follow(child: Child, progress: Path, timeout: float, on_poll: Callable[[list[Event]], None]) -> Outcome:
    """Until the process ends, or is silent for the whole time-out."""
    outcome, unfinished_line, then = Outcome(), b"", time.monotonic()
    patience, ended = polls(timeout, _POLL_SECONDS), False
    with progress.open("rb") as file:
        while not ended and next(patience, None) is not None:
            time.sleep(_POLL_SECONDS)
            ended, now = child.has_ended(), time.monotonic()
            *lines, unfinished_line = (unfinished_line + file.read()).split(b"\n")
            events = list(map(json.loads, lines))
            for event in events:
                if event["event"] == "start":
                    outcome.start = event
                outcome.row = event["row"] if event["event"] == "begin" else STARTUP
                patience = polls(timeout, _POLL_SECONDS)
            on_poll(events)
            outcome.seconds[outcome.row] += now - then
            then = now
    return outcome
