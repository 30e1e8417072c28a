"""The sentences that go with a comparison."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from clgauge.model.comparison import Comparison, Objection, RowComparison
from clgauge.model.program import grown_deviations
from clgauge.model.table import Kind
from clgauge.model.verdicts import LARGE_CHANGE, timing_verdict
from clgauge.policy import Rule
from clgauge.present.movements import movements
from clgauge.results.differences import listed, mixed_settings
from clgauge.results.setups import boot, machine, run
from clgauge.units import counted, format_change, format_interval

KINDS = {
    Kind.KERNEL: "long kernels",
    Kind.SHORT: "rows under 100 µs",
    Kind.HOST: "long rows on the host's clock",
}
_LEAST_CERTAIN = 2
_ALL_BUT_ROUNDING = 0.995


def headline(comparison: Comparison) -> str:
    rows = [row for row in comparison.rows if not row.control] or comparison.rows
    exit_code = comparison.exit_code
    if exit_code == 0:
        sentences = [_passed(rows), _least_certain([row for row in rows if row.verdict != "accepted"])]
    else:
        deciding = [row for row in rows if row.exit_code == exit_code]
        sentences = [_failed(comparison, deciding), _least_certain(deciding if exit_code == 3 else [])]
    sentences.insert(1, _program(comparison))
    if comparison.same_driver and "same driver" not in comparison.objections:
        hashes = comparison.old.driver_hash, comparison.new.driver_hash
        subject = "The driver" if hashes[0] and hashes[0] == hashes[1] else "The driver's version"
        sentences.append(f"{subject} is the same on both sides.")
    return " ".join(filter(None, sentences))


def objection(comparison: Comparison, which: Objection) -> str:
    match which:
        case "same driver":
            return "the driver is the same on both sides, and the policy requires a new one"
        case "machines left out":
            machines = listed(set(map(str, comparison.pairing.left_out)))
            return f"not judged, for being on one side only: {machines}"
        case "no baseline":
            return "too few rows have a time on both sides"


def percent_over(ratio: float) -> int:
    """Rounded up, so that a claim made with it holds."""
    return max(math.floor(100 * (ratio - 1)) + 1, 1)


def _passed(rows: Sequence[RowComparison]) -> str:
    counts = Counter(row.verdict for row in rows)
    bounds = [row.at_most for row in rows if row.at_most and row.verdict != "accepted"]
    remarks = {
        "judged": len(bounds),
        "accepted by the policy": counts["accepted"],
        "faster": counts["faster"],
        "fixed": counts["fixed"],
        "new, with no baseline": counts["new"],
    }
    tally = ", ".join(f"{number} {words}" for words, number in remarks.items() if number)
    if not bounds:
        return f"Pass: {tally}."
    other = "other " * bool(counts["accepted"])
    return f"Pass: no {other}row is more than {percent_over(max(bounds))}% slower ({tally})."


def _failed(comparison: Comparison, rows: Sequence[RowComparison]) -> str:
    def wording(row: RowComparison) -> str:
        if row.doubt == "too few":
            return "with too few processes"
        if row.doubt == "baseline":
            return "on which the baseline disagrees with itself"
        if row.doubt:
            return f"not shown to be less than {100 * comparison.gate.limits(row.name).tolerance:g}% slower"
        return "failing on both sides" if row.still_failing else row.verdict

    found = ", ".join(f"{number} {words}" for words, number in Counter(map(wording, rows)).items())
    causes = "; ".join(each.cause for each in movements(comparison.rows) if each.rows[0].exit_code == 1)
    parts = [
        found
        and f"of {counted(len(comparison.rows), 'row')}, {found}{causes and f' (likely cause: {causes})'}",
        *(objection(comparison, which) for which in comparison.objections),
    ]
    verdict = "Cannot tell" if comparison.exit_code == 3 else "Regression" if rows else "Fail"
    return f"{verdict}: {'; '.join(filter(None, parts))}."


def _program(comparison: Comparison) -> str:
    if not (change := comparison.program):
        return ""
    size = format_change(change.ratio).lstrip("+-")
    verdict = timing_verdict(change.ratio, change.low, change.high, comparison.threshold)
    how = f"are {size} {verdict}" if verdict in ("slower", "faster") else "show no clear change"
    part = f", in {change.covered:.0%} of their time" if change.covered < _ALL_BUT_ROUNDING else ""
    return f"Your program's kernels {how} overall ({format_interval((change.low, change.high))}{part})."


def _least_certain(rows: Sequence[RowComparison]) -> str:
    bounds = sorted(((row.at_most, row.name) for row in rows if row.at_most), reverse=True)
    named = (f"{name} (at most {format_change(bound)})" for bound, name in bounds[:_LEAST_CERTAIN])
    return f"Least certain: {', '.join(named)}." if bounds else ""


def sensitivity(rows: Sequence[RowComparison]) -> str:
    judged = [(row.kind, row.detectable) for row in rows if row.detectable and not row.control]
    if not judged:
        return "No change in time could have been detected: that takes more processes a side."
    typical = (
        f"{format_change(statistics.median(ratios))} in {words}"
        for wanted, words in KINDS.items()
        if (ratios := [ratio for kind, ratio in judged if kind == wanted])
    )
    worst = format_change(max(ratio for _, ratio in judged))
    return f"Smallest change detectable, 9 times in 10: typically {', '.join(typical)}; at worst {worst}."


def notes(comparison: Comparison) -> list[str]:
    return [
        *policy_notes(comparison.idle_rules),
        *_driver_notes(comparison),
        *_rounding_notes(comparison),
        *_control_notes(comparison.rows),
        *_pooling_notes(comparison),
        *(_drift_notes(comparison) if any(row.interval for row in comparison.rows) else []),
    ]


def policy_notes(idle_rules: Iterable[Rule]) -> Iterator[str]:
    for rule in idle_rules:
        fault = f"expired on {rule.until}, and is ignored" if rule.expired else "matches no row"
        yield f"The policy's rule for {rule.match.pattern}, in line {rule.line}, {fault}."


def _driver_notes(comparison: Comparison) -> Iterator[str]:
    old, new = comparison.old, comparison.new
    if comparison.same_driver:
        if changed := ", ".join(difference.label for difference in comparison.differences):
            yield f"The driver is the same on both sides; what changed is: {changed}."
    elif old.driver_hash == new.driver_hash and (parts := old.other_parts(new)):
        yield f"The driver's own library is the same on both sides, but not: {', '.join(parts)}."
    elif old.version and (old.platform, old.version) == (new.platform, new.version):
        yield f"These are two builds of {old.version}: {old.driver_hash[:12]} and {new.driver_hash[:12]}."


def _rounding_notes(comparison: Comparison) -> Iterator[str]:
    if grown := grown_deviations(comparison.old.processes, comparison.new.processes):
        name, old, new = grown[0]
        yield (
            f"The output of {counted(len(grown), 'row')} is further from the expected one, within what "
            f"is allowed. The furthest is {name}: by {new:.2g} of a typical value, where it was {old:.2g}."
        )


def _control_notes(rows: Sequence[RowComparison]) -> Iterator[str]:
    controls = [row for row in rows if row.control and row.ratio]
    moved = False
    for verdict in ("slower", "faster"):
        if ratios := [row.ratio for row in controls if row.ratio and row.verdict == verdict]:
            moved = True
            yield (
                f"The host control rows moved too ({len(ratios)} of {len(controls)} {verdict}, typically "
                f"{format_change(statistics.median(ratios))}). They use no OpenCL, so the machine changed."
            )
    typical = statistics.median([row.ratio for row in controls if row.ratio] or [1])
    if not moved and abs(typical - 1) > LARGE_CHANGE:
        yield (
            f"The host control rows may have moved too (typically {format_change(typical)}, none clearly). "
            "They use no OpenCL, so the machine may have changed."
        )


def _pooling_notes(comparison: Comparison) -> Iterator[str]:
    pairing = comparison.pairing
    if pairing.by == "machine" and len(pairing.blocks) > 1:
        yield f"Each machine is compared with itself ({len(pairing.blocks)} on both sides)."
    if pairing.by == "nothing":
        yield "No host is on both sides, so a change may be the machine's and not the driver's."
    for side, setup in (("old", comparison.old), ("new", comparison.new)):
        if pairing.by != "round" and (mixed := mixed_settings(setup.processes)):  # A round's sides agree.
            yield f"The {side} processes are pooled although they differ in: {', '.join(mixed)}."


def _drift_notes(comparison: Comparison) -> Iterator[str]:
    blocks = comparison.pairing.blocks
    if comparison.interleaved:
        yield f"Interleaved over {counted(len(blocks), 'round')}, so drift between runs cancels."
        return
    if comparison.host_ratio:
        yield (
            f"Changes are adjusted for canaries that moved by {format_change(comparison.host_ratio)}. "
            "The old and new times are as measured."
        )
    else:
        yield "The files have no canaries in common, so the host's noise stays in and widens the intervals."
    units = {"machines or cards": machine, "boots": boot, "runs": run}
    for words, unit in units.items():
        if unit is run or any(len(set(map(unit, old + new))) > 1 for old, new in blocks):
            replicates = max(len(set(map(unit, old))) for old, _ in blocks)
            shown = f", as the baseline's {replicates} {words} show it" * (replicates > 1)
            yield f"The intervals allow for drift between {words}{shown}."
            return
