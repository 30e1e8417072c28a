"""Old against new: the verdicts, and what a reader needs to know beside them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from clgauge import reasons
from clgauge.lists import grouped, joined
from clgauge.model import stats
from clgauge.model.gate import DEFAULT_GATE, Gate
from clgauge.model.judging import Judge
from clgauge.model.outcomes import Side
from clgauge.model.table import Table, adjusted_table, paired_table
from clgauge.model.verdicts import WORST_FIRST, RowComparison, Verdict, deciding, worst_exit_code, worst_first
from clgauge.policy import Rule
from clgauge.results import footprint
from clgauge.results.capabilities import losses
from clgauge.results.differences import Difference, differences
from clgauge.results.pairing import Pairing, pair, seats
from clgauge.results.process import Process, expected_names
from clgauge.results.setups import Setup, run
from clgauge.results.sides import two_setups
from clgauge.results.summary import RowSummary

# What fails the gate, though no one row does.
Objection = Literal["same driver", "machines left out", "no baseline"]
OBJECTION_EXIT_CODES: dict[Objection, int] = {"same driver": 1, "machines left out": 3, "no baseline": 3}


@dataclass(frozen=True)
class Comparison:
    old: Setup
    new: Setup
    rows: list[RowComparison]  # worst first
    gate: Gate
    pairing: Pairing
    differences: list[Difference]
    host_ratio: float | None  # the canaries' new time over their old, where times were adjusted for it
    idle_rules: list[Rule]

    @property
    def threshold(self) -> float:
        return self.gate.threshold

    @property
    def interleaved(self) -> bool:
        return self.pairing.by == "round"

    @property
    def same_driver(self) -> bool:
        return self.old.is_same_driver(self.new)

    @property
    def objections(self) -> list[Objection]:
        rows = deciding(self.rows)
        judged = sum(row.is_evidence for row in rows)
        needs_new_driver = bool(self.gate.policy and self.gate.policy.require_new_driver)
        found: dict[Objection, bool] = {
            "same driver": needs_new_driver and self.same_driver,
            "machines left out": bool(self.pairing.left_out),
            "no baseline": judged < max(sum(row.verdict == "new" for row in rows), 1),
        }
        return [objection for objection, holds in found.items() if holds]

    @property
    def exit_code(self) -> int:
        codes = (OBJECTION_EXIT_CODES[objection] for objection in self.objections)
        return worst_exit_code(self.rows[0].exit_code, *codes)

    @property
    def counts(self) -> dict[Verdict, int]:
        counts = Counter(row.verdict for row in self.rows)
        return {verdict: counts[verdict] for verdict in WORST_FIRST if counts[verdict]}

    @property
    def unclear_rows(self) -> list[str]:
        """The rows that more processes could settle, the worst first."""
        rows = (row for row in self.rows if row.verdict == "unclear" and (row.ratio or row.exit_code))
        return [row.name for row in rows if not row.control]


def compare(
    old: Sequence[Process], new: Sequence[Process], gate: Gate = DEFAULT_GATE, across_devices: bool = False
) -> Comparison:
    before, after = two_setups(old, new, across_devices)
    pairing = pair(old, new)
    names = list(dict.fromkeys([*expected_names([*old, *new], new), *losses(old, new)]))
    table = (paired_table if pairing.by == "round" else adjusted_table)([*old, *new], names)
    rows = sorted(_rows(table, gate, pairing, Side(old), Side(new)), key=worst_first)
    host_ratio, idle_rules = _host_ratio(table, pairing), gate.idle_rules(table.columns)
    return Comparison(before, after, rows, gate, pairing, differences(old, new), host_ratio, idle_rules)


def _rows(table: Table, gate: Gate, pairing: Pairing, old: Side, new: Side) -> Iterator[RowComparison]:
    """An average could hide a slower machine, or a quicker run of the baseline, so each is asked."""
    fleet = pairing.blocks if pairing.by == "machine" and len(pairing.blocks) > 1 else []
    judge = Judge.of(table, gate, questions=1 + len(fleet))
    seat = seats([*pairing.old, *pairing.new])
    machines = {
        str(seat(block[1][0])): judge.rows(Pairing("machine", [block]), *map(Side, block)) for block in fleet
    }
    against_one_run = map(replace(judge, measures=[]).measured, _each_baseline_run(pairing))
    doubted = {name for rows in against_one_run for name, row in rows.items() if row.exit_code == 1}
    for name, row in judge.rows(pairing, old, new).items():
        row = _with_worst_machines(row, {label: rows[name] for label, rows in machines.items()})
        looks_no_slower = row.at_most and row.verdict in ("same", "faster", "unclear")
        if name in doubted and looks_no_slower and not row.control:
            row = row.in_doubt("baseline", reasons.BASELINE_DISAGREES)
        yield _with_footprint(row, old.rows.get(name), new.rows.get(name))


def _with_worst_machines(overall: RowComparison, own: dict[str, RowComparison]) -> RowComparison:
    """The fleet's verdict, unless a few machines fare worse than that."""
    if not own or overall.verdict in ("broken", "changed", "incomparable", "missing"):
        return overall
    if overall.at_most:  # Other machines have a baseline, so the row is not new to the fleet.
        lacking = (label for label, row in own.items() if row.verdict == "new")
        own = own | {label: own[label].in_doubt("no baseline", reasons.NO_BASELINE) for label in lacking}
    worst = min(own.values(), key=worst_first)
    if not worst.exit_code:
        bounds = [row.at_most for row in (overall, *own.values()) if row.at_most]
        return replace(overall, at_most=max(bounds, default=None))
    labels = tuple(label for label, row in own.items() if row.exit_code == worst.exit_code)
    if overall.exit_code == 1 and (worst.exit_code == 3 or len(labels) > len(own) / 2):
        return overall
    reason = joined(reasons.on(set(labels)), worst.reason)
    return replace(worst, reason=reason, machines=labels)


def _with_footprint(row: RowComparison, old: RowSummary | None, new: RowSummary | None) -> RowComparison:
    """Its changes are part of the reason if the row's time moved, or may have."""
    if not (row.ratio and old and new and (changes := footprint.changed_sizes(old, new))):
        return row
    held = row.verdict in ("same", "unclear") and not row.exit_code
    reason = row.reason if held else joined(row.reason, *footprint.described(changes))
    return replace(row, footprint=changes, reason=reason)


def _each_baseline_run(pairing: Pairing) -> Iterator[Pairing]:
    for old, new in pairing.blocks if pairing.by != "round" else []:
        if len(runs := grouped(old, run)) > 1:
            yield from (Pairing(pairing.by, [(one_run, new)]) for one_run in runs.values())


def _host_ratio(table: Table, pairing: Pairing) -> float | None:
    if not table.adjustment:
        return None
    levels = table.adjustment.levels[..., table.adjustment.leading]
    old, new = (stats.mean(levels[table.lines(side)]) for side in (pairing.old, pairing.new))
    moves = (new - old)[np.isfinite(new - old)]
    return float(np.exp(np.median(moves))) if len(moves) else None
