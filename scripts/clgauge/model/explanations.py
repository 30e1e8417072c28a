"""The sentences that go with a comparison."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

from clgauge.model.allowances import Kind
from clgauge.model.differences import Difference, listed, mixed_settings
from clgauge.model.estimates import Estimates
from clgauge.model.judging import RowComparison
from clgauge.model.pairing import Pairing, boot
from clgauge.model.reproduce import flags_for
from clgauge.model.setups import Setup, machine
from clgauge.model.verdicts import LARGE_CHANGE
from clgauge.results.names import family
from clgauge.results.reading import Process
from clgauge.units import counted, format_change

_KINDS = {
    Kind.KERNEL: "long kernels",
    Kind.SHORT: "rows under 100 µs",
    Kind.HOST: "long rows on the host's clock",
}


def headline(rows: Sequence[RowComparison]) -> str:
    """`rows` come worst first."""
    left_out = sum(row.verdict == "missing" and not row.selected for row in rows)
    exit_code, total = rows[0].exit_code, counted(len(rows) - left_out, "row")
    counts = Counter(row.verdict for row in rows if row.exit_code == exit_code and not row.control)
    if exit_code == 0:
        remarks = {
            "faster": counts["faster"],
            "fixed": counts["fixed"],
            "failing on both sides": sum(row.still_failing for row in rows),
            "more only in the old results": left_out,
        }
        caveat = "" if any(row.interval for row in rows) else ", but the processes are too few to judge times"
        rest = "".join(f"; {number} {words}" for words, number in remarks.items() if number)
        return f"No regression found in {total}{caveat}{rest}."
    wording = {"unclear": f"unclear, but possibly over {LARGE_CHANGE:.0%} slower"}
    found = ", ".join(f"{number} {wording.get(verdict, verdict)}" for verdict, number in counts.items())
    return f"{'Regression' if exit_code == 1 else 'Cannot tell'}: of {total}, {found}."


def sensitivity(rows: Sequence[RowComparison]) -> str:
    judged = [(row.kind, row.detectable) for row in rows if row.detectable and not row.control]
    if not judged:
        return "No change in time could have been detected: that takes at least two processes a side."
    typical = (
        f"{format_change(statistics.median(ratios))} in {words}"
        for wanted, words in _KINDS.items()
        if (ratios := [ratio for kind, ratio in judged if kind == wanted])
    )
    worst = format_change(max(ratio for _, ratio in judged))
    return f"Smallest change detectable, 9 times in 10: typically {', '.join(typical)}; at worst {worst}."


def advice(rows: Sequence[RowComparison], interleaved: bool, recorded: Process) -> list[str]:
    undecided = [row for row in rows if row.exit_code == 3]
    lines = []
    if families := {family(row.name) for row in undecided if row.verdict == "incomparable"}:
        lines.append(
            f"The benchmarks of {listed(families)} changed: record both drivers with the same bench."
        )
    if suspects := [row for row in undecided if row.verdict == "unclear"]:
        which = f"-- {flags_for([row.name for row in suspects], recorded)}"
        if interleaved:
            lines.append(f"To settle it, run `clgauge ab` again on these rows alone: `{which}`.")
        elif all(row.interval is None for row in suspects):
            lines.append("To settle it, record several processes a side, as `clgauge run` does.")
        else:
            lines.append(
                "To settle it, interleave the drivers with `clgauge ab`, or add runs of each to its folder, "
                f"from several boots if the upgrade needs one: `clgauge run --out FOLDER {which}`."
            )
    return lines


def driver_notes(old: Setup, new: Setup, others: Sequence[Difference]) -> Iterator[str]:
    if not old.version or (old.platform, old.version) != (new.platform, new.version):
        return
    if old.driver_hash and new.driver_hash and old.driver_hash != new.driver_hash:
        yield f"These are two builds of {old.version}: {old.driver_hash[:12]} and {new.driver_hash[:12]}."
        return
    subject = "The driver" if old.driver_hash and new.driver_hash else "The driver's version"
    changed = ", ".join(difference.label for difference in others)
    yield f"{subject} is the same on both sides" + (f"; what changed is: {changed}." if changed else ".")


def control_notes(rows: Sequence[RowComparison]) -> Iterator[str]:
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


def restlessness_notes(estimates: Estimates) -> Iterator[str]:
    if move := max(estimates.restlessness.tolist(), key=abs, default=0):
        yield (
            f"The machine was restless, and its control rows moved by {format_change(math.exp(move))}. "
            "The intervals of rows that wait on the host allow for that."
        )


def output_notes(unsettled: set[str]) -> Iterator[str]:
    if unsettled:
        yield f"The output was stable and now varies, so it could not be compared: {listed(unsettled)}."


def pooling_notes(old: Setup, new: Setup, pairing: Pairing) -> Iterator[str]:
    paired = {*pairing.old, *pairing.new}
    everything = [*old.processes, *new.processes]
    left_out = {" ".join(machine(process)).strip() for process in everything if process not in paired}
    if pairing.by == "machine" and (left_out or len(pairing.blocks) > 1):
        yield f"Each machine is compared with itself ({len(pairing.blocks)} on both sides)."
        if left_out:
            yield f"On one side only, so their times are left out: {listed(left_out)}."
    if pairing.by == "nothing":
        yield "No host is on both sides, so a change may be the machine's and not the driver's."
    for side, setup in (("old", old), ("new", new)):
        if pairing.by != "round" and (mixed := mixed_settings(setup.processes)):  # A round's sides agree.
            yield f"The {side} processes are pooled although they differ in: {', '.join(mixed)}."


def drift_note(pairing: Pairing, baseline_runs: int) -> str:
    if pairing.by == "round":
        return f"Interleaved over {counted(len(pairing.blocks), 'round')}, so drift between runs cancels."
    if baseline_runs > 1:
        units = "boots" if pairing.rebooted else "runs"
        return f"The intervals include the drift between the baseline's {baseline_runs} {units}."
    if pairing.rebooted:
        cards = " and cards" if pairing.gap == "card" else ""
        return (
            f"The sides are from different boots{cards}, so the intervals allow for much drift. "
            "A baseline from several boots replaces it with a measurement."
        )
    known = all(map(boot, pairing.old + pairing.new))
    return "The intervals allow for drift within one boot" + ("." if known else ": the files name no other.")
