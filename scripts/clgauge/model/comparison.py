"""Old against new: the verdicts, and what a reader needs to know beside them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from clgauge.errors import InputError
from clgauge.model import explanations
from clgauge.model.differences import Difference, differences, listed
from clgauge.model.judging import Judge, RowComparison
from clgauge.model.pairing import pair
from clgauge.model.setups import Setup, by_model, by_setup
from clgauge.model.verdicts import DEFAULT_THRESHOLD, WORST_FIRST, Verdict
from clgauge.results.names import is_control
from clgauge.results.reading import Process, row_names

__all__ = ["Comparison", "RowComparison", "compare"]


@dataclass(frozen=True)
class Comparison:
    old: Setup
    new: Setup
    rows: list[RowComparison]  # worst first
    threshold: float
    interleaved: bool
    differences: list[Difference]
    notes: list[str]

    @property
    def exit_code(self) -> int:
        return self.rows[0].exit_code

    @property
    def counts(self) -> dict[Verdict, int]:
        counts = Counter(row.verdict for row in self.rows)
        return {verdict: counts[verdict] for verdict in WORST_FIRST if counts[verdict]}

    @property
    def headline(self) -> str:
        return explanations.headline(self.rows)

    @property
    def sensitivity(self) -> str:
        return explanations.sensitivity(self.rows)

    @property
    def advice(self) -> list[str]:
        """What to record, to settle the rows that exit 3."""
        return explanations.advice(self.rows, self.interleaved, self.new.processes[0])

    @property
    def unclear_rows(self) -> list[str]:
        """The rows that more processes could settle, starting with the likeliest to be slower."""

        def evidence(row: RowComparison) -> float:
            if not (row.ratio and row.detectable):
                return math.inf
            return math.log(row.ratio) / math.log(row.detectable)

        rows = (row for row in self.rows if row.verdict == "unclear" and row.ratio and not row.control)
        return [row.name for row in sorted(rows, key=evidence, reverse=True)]


def compare(
    old: Sequence[Process],
    new: Sequence[Process],
    *,
    threshold: float = DEFAULT_THRESHOLD,
    across_devices: bool = False,
) -> Comparison:
    before, after = _only_setup(old, "old"), _only_setup(new, "new")
    if before.device and after.device and len(by_model([*old, *new])) > 1 and not across_devices:
        raise InputError(
            f"these are different devices, {before.device} and {after.device}; "
            "--across-devices compares them anyway"
        )
    old_names, new_names = set(row_names(old)), set(row_names(new))
    if not (common := old_names & new_names):
        raise InputError("the old and the new results have no row in common")
    if all(map(is_control, common)) and not all(map(is_control, old_names | new_names)):
        raise InputError(
            "the old and the new results have no row in common but controls, which use no driver"
        )
    pairing = pair(old, new)
    judge = Judge(old, new, pairing, threshold)
    rows, others = judge.rows(), differences(old, new)
    notes = [
        *explanations.driver_notes(before, after, others),
        *explanations.control_notes(rows),
        *explanations.restlessness_notes(judge.estimates),
        *explanations.output_notes(judge.unsettled_outputs()),
        *explanations.pooling_notes(before, after, pairing),
    ]
    if any(row.interval for row in rows):
        notes.append(explanations.drift_note(pairing, judge.estimates.baseline_runs))
    return Comparison(before, after, rows, threshold, pairing.by == "round", others, notes)


def _only_setup(processes: Sequence[Process], side: str) -> Setup:
    setups = by_setup(processes)
    if len(setups) == 1:
        return setups[0]
    devices = {setup.device or "unknown" for setup in setups}
    drivers = {setup.label or "unknown" for setup in setups}
    mix = f"devices ({listed(devices)})" if len(devices) > 1 else f"drivers ({listed(drivers)})"
    first, second = (setup.processes[0].path for setup in setups[:2])
    raise InputError(
        f"the {side} results mix {mix}, as in {first} and {second}; "
        "name a folder of one, or use clgauge history"
    )
