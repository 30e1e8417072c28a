"""What is wrong at the bad end of a bisection, and which end a driver in between is nearer to."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from clgauge.model import metrics
from clgauge.model.comparison import Comparison
from clgauge.model.estimate import estimate
from clgauge.model.table import paired_table
from clgauge.model.verdicts import Metric, RowComparison, Verdict
from clgauge.results.names import total_of
from clgauge.results.process import Process, Row

# A row that is `partway` is clearly at neither end. One that fails in its own way is `unfit` to be judged.
Leaning = Literal["good", "bad", "partway", "unknown", "unfit"]

_MISSED_FAILURE = 0.02  # the chance that a driver which fails now and then passes for good
_SYMPTOMS = {
    "crash": re.compile(r"\bcrashed with SIG"),
    "hang": re.compile(r"\btimed out after "),
    "exit": re.compile(r"\bexited with -?\d"),
    "failed call": re.compile(r"\bcl[A-Z]\w+ returned -\d"),
}


@dataclass(frozen=True)
class Fault:
    row: str
    verdict: Verdict
    symptom: str
    reason: str
    metric: Metric | None = None  # None if the row fails, or computes something else
    ratio: float = 1  # of that metric, the bad end's over the good end's
    passes: int = 0  # So many processes must get a row right that failed at the bad end.


@dataclass(frozen=True)
class Reading:
    """What one comparison says of one fault."""

    row: str
    leaning: Leaning
    shows_fault: bool = False  # by the ordinary verdict, whatever the size
    reason: str = ""
    ratio: float | None = None
    low: float | None = None
    high: float | None = None


def faults_in(comparison: Comparison) -> list[Fault]:
    return [_fault(row, comparison) for row in comparison.rows if _got_worse(row)]


def read(fault: Fault, comparison: Comparison) -> Reading:
    """`comparison` is of interleaved rounds, with a good driver as the old one."""
    row = next((row for row in comparison.rows if row.name == fault.row), None)
    if row and _got_worse(row) and _symptom(row, comparison) == fault.symptom:
        shows_fault = True
    elif row and row.verdict in ("broken", "changed", "missing", "incomparable", "fixed"):
        return Reading(fault.row, "unfit", reason=row.reason or row.verdict)
    else:
        shows_fault = False
    if fault.metric:
        return _by_size(fault, comparison, shows_fault)
    if row and shows_fault:
        return Reading(fault.row, "bad", shows_fault, row.reason)
    # A crash at exit or a lost capability is a row only where it happens.
    passes = len(_results(fault.row, comparison.new.processes) if row else comparison.new.processes)
    return Reading(fault.row, "good" if passes >= fault.passes else "unknown")


def _by_size(fault: Fault, comparison: Comparison, shows_fault: bool) -> Reading:
    ratio, low, high = _ratios(fault, comparison)
    if not (0 < low <= high < math.inf):
        return Reading(fault.row, "unknown", ratio=ratio if math.isfinite(ratio) else None)
    # 0 is the good end, and 1 the bad one.
    least, most = (math.log(bound, fault.ratio) for bound in (low, high))
    leaning: Leaning = "unknown"
    if least > 1 / 2:
        leaning = "bad"
    elif most < 1 / 2:
        leaning = "good"
    elif least > 1 / 4 and most < 3 / 4:
        leaning = "partway"
    return Reading(fault.row, leaning, shows_fault, "", ratio, low, high)


def _ratios(fault: Fault, comparison: Comparison) -> list[float]:
    """The ratio of the fault's metric, and the ends of its interval."""
    pairing = comparison.pairing
    times = paired_table([*pairing.old, *pairing.new], [fault.row])
    tables = {"median": times, **{measure.metric: measure.table for measure in metrics.measures(times)}}
    if fault.metric not in tables:
        return [math.nan] * 3
    rows = len(comparison.rows)
    return estimate(tables[fault.metric], pairing, rows, expected=fault.metric == "mean").ratios[0]


def _got_worse(row: RowComparison) -> bool:
    return row.exit_code == 1 and not row.still_failing


def _fault(row: RowComparison, comparison: Comparison) -> Fault:
    found = row.name, row.verdict, _symptom(row, comparison), row.reason
    if row.metric and row.metric_ratio:
        return Fault(*found, row.metric, row.metric_ratio)
    results = _results(total_of(row.name) or row.name, comparison.new.processes)
    failures = sum(not result.ok for result in results)
    # As if one more process had passed, since a few failures do not show that it always fails.
    pass_rate = 1 - failures / (len(results) + 1)
    return Fault(*found, passes=math.ceil(math.log(_MISSED_FAILURE, pass_rate)) if failures else 2)


def _symptom(row: RowComparison, comparison: Comparison) -> str:
    """Tells the fault that is sought from that of a commit which happens to be broken."""
    if row.verdict in ("slower", "heavier"):
        return "cost"
    results = _results(total_of(row.name) or row.name, comparison.new.processes)
    failure = next((result for result in results if not result.ok), None)
    if not failure:
        return row.verdict
    if failure.status == "skipped":
        return "skip"
    return next((name for name, sign in _SYMPTOMS.items() if sign.search(failure.message)), "wrong answer")


def _results(name: str, processes: list[Process]) -> list[Row]:
    return [process.rows[name] for process in processes if name in process.rows]
