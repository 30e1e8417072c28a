"""What a reader needs to know beside the verdicts."""

import statistics
from collections.abc import Iterable, Iterator, Sequence

from clgauge.model.comparison import Comparison
from clgauge.model.table import Kind
from clgauge.model.verdicts import LARGE_CHANGE, RowComparison
from clgauge.policy import Rule
from clgauge.present.captured import rounding_notes
from clgauge.results.differences import mixed_settings
from clgauge.results.setups import Setup, boot, machine, processor, run
from clgauge.units import counted, format_change

KINDS = {
    Kind.KERNEL: "long kernels",
    Kind.SHORT: "rows under 100 µs",
    Kind.HOST: "long rows on the host's clock",
}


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
        *rounding_notes(comparison),
        *_far_off_notes(comparison),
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


def _far_off_notes(comparison: Comparison) -> Iterator[str]:
    judged, old = {row.name for row in comparison.rows}, _far_off(comparison.old)
    for (name, function), finding in _far_off(comparison.new).items():
        if name in judged and (name, function) not in old:
            yield f"Newly far off in {name}, though OpenCL sets no bound: {finding}."


def _far_off(setup: Setup) -> dict[tuple[str, str], str]:
    """By row and function. A row has a line for each function, which starts with its call."""
    rows = (row for process in setup.processes for row in process.rows.values())
    return {(row.name, line.partition("(")[0]): line for row in rows for line in row.far_off.splitlines()}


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
    units = {"models of processor": processor, "machines or cards": machine, "boots": boot, "runs": run}
    for words, unit in units.items():
        if unit is run or any(len(set(map(unit, old + new))) > 1 for old, new in blocks):
            replicates = max(len(set(map(unit, old))) for old, _ in blocks)
            shown = f", as the baseline's {replicates} {words} show it" * (replicates > 1)
            yield f"The intervals allow for drift between {words}{shown}."
            return
