"""Printing the histories of devices."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from clgauge.lists import grouped, listed
from clgauge.model.changes import Change
from clgauge.model.history import DeviceHistory
from clgauge.present.data import Case, Record, print_csv, print_json, print_junit, setup_record, with_bounds
from clgauge.present.document import Document, document_for, shortened
from clgauge.present.formats import Format
from clgauge.results.differences import differences, mixed_settings
from clgauge.results.names import EXIT_ROW, is_control
from clgauge.results.pairing import pair
from clgauge.results.revisions import revisions
from clgauge.results.setups import has_unordered_versions
from clgauge.results.summary import summarize
from clgauge.units import counted, format_change

_COLUMNS = (
    *("device", "platform", "name", "version", "build", "since", "verdict"),
    *("ratio", "low", "high", "gradual", "recovered", "undone_in", "reason"),
)
_MOST_LABELS = 10


def print_history(
    histories: Sequence[DeviceHistory], remarks: Sequence[str], format: Format, *, everything: bool = False
) -> None:
    records = [_record(device, change) for device in histories for change in device.changes]
    match format:
        case Format.json:
            unclear = [_record(device, change) for device in histories for change in device.suspects]
            devices = list(map(_device_record, histories))
            print_json({"changes": records, "unclear": unclear, "devices": devices, "notes": remarks})
        case Format.csv:
            print_csv(_COLUMNS, map(with_bounds, records), remarks)
        case Format.junit:
            print_junit("history", list(map(_as_case, histories)), remarks)
        case _:
            document = document_for(format)
            for device in histories:
                _write(document, device, everything)
            document.section("Policy", remarks)


def headline(device: DeviceHistory) -> str:
    gaps = (f"{counted(len(rows), 'row')} {gap}" for gap, rows in _unexplained_gaps(device).items())
    lacking = " and ".join(gaps)
    return _changes_in_brief(device) + (f" The newest build has {lacking}." if lacking else "")


def _unexplained_gaps(device: DeviceHistory) -> dict[str, set[str]]:
    """No change accounts for these, as when a row has failed in every build."""
    changed = {one.name for one in device.changes if one.verdict in ("broken", "missing", "accepted")}
    rows = {name for name in device.rows if not is_control(name)} - changed - {EXIT_ROW}
    newest = summarize(device.setups[-1].processes)
    failing = {name for name in rows & newest.keys() if newest[name].having("failed")}
    gaps = {"failing": failing, "not measured": rows - newest.keys()}
    return {gap: names for gap, names in gaps.items() if names}


def _changes_in_brief(device: DeviceHistory) -> str:
    if not device.changes:
        return "No clear change found." if device.suspects else "No change found."
    changed, worse = ({change.name for change in found} for found in (device.changes, device.outstanding))
    still = f"{len(worse)} still worse" if worse else "none is still worse"
    return f"{counted(len(changed), 'row')} changed; {still} in the newest build."


def notes(device: DeviceHistory, *, with_differences: bool = True) -> Iterator[str]:
    if len(device.setups) == 1:
        yield "These results name only one driver build, so there is nothing to compare."
    elif has_unordered_versions(setup.version for setup in device.setups):
        yield "These version numbers need not rise, so the builds are in the order of their first results."
    for gap, rows in _unexplained_gaps(device).items():
        yield f"{gap.capitalize()} in the newest build: {listed(rows)}."
    changed_in = {change.version for change in device.changes}
    for old, new in pairwise(device.setups):
        before, after = revisions(old.processes), revisions(new.processes)
        if revised := {family for family in after if len(after[family] | before.get(family, set())) > 1}:
            yield f"At {new.label} the benchmarks of {listed(revised)} changed, so that step is left out."
        if new.label not in changed_in:
            continue
        paired_by = pair(old.processes, new.processes).by
        if paired_by == "nothing":
            yield f"{new.label} and {old.label} have no host in common, so a change may be the machine's."
        if paired_by != "round" and (mixed := mixed_settings(new.processes)):
            yield f"The processes of {new.label} are pooled although they differ in: {', '.join(mixed)}."
        if with_differences and (others := differences(old.processes, new.processes)):
            yield f"Also changed at {new.label}: {'; '.join(map(str, others))}."


def _write(document: Document, device: DeviceHistory, everything: bool) -> None:
    document.title(device.title, 1 if device.outstanding else 0)
    labels = [setup.label or "unknown" for setup in device.setups]
    drivers = ", ".join(labels) if len(labels) <= _MOST_LABELS else f"{labels[0]} to {labels[-1]}"
    document.lines([headline(device), f"{counted(len(labels), 'driver build')}: {drivers}"])
    for version, changes in grouped(device.changes, lambda change: change.version).items():
        groups = grouped(changes, _wording)
        document.heading(
            f"{version}: " + ", ".join(f"{len(found)} {words}" for words, found in groups.items())
        )
        parts = [shortened(found, everything) for found in groups.values()]
        shown = [change for part in parts for change in part]
        cells = [
            (change.name, _story(change), format_change(change.ratio)) for change in shown if change.ratio
        ]
        document.table(("row", "verdict", "change"), cells, text_columns=2)
        document.explained([(one.name, f"{_story(one)}; {one.reason}") for one in shown if not one.ratio])
        document.omitted(len(changes) - len(shown))
    if suspects := shortened(device.suspects, everything):
        document.heading(f"Unclear, but possibly much slower ({len(device.suspects)})")
        cells = [(change.name, change.version, format_change(change.ratio or 1)) for change in suspects]
        document.table(("row", "driver", "change"), cells, text_columns=2)
        document.omitted(len(device.suspects) - len(suspects))
    document.section("Notes", list(notes(device)))


def _wording(change: Change) -> str:
    wording = "recovered" if change.recovered and change.verdict != "fixed" else change.verdict
    return f"{wording} (control)" if change.control else wording


def _story(change: Change) -> str:
    drift = change.gradual and f"by drift since {change.since}"
    doubt = change.ratio and not change.interval and "(by its level)"
    end = change.undone_in and f"until {change.undone_in}"
    return " ".join(str(part) for part in (_wording(change), drift, doubt, end) if part)


def _record(device: DeviceHistory, change: Change) -> Record:
    """`build` tells apart the builds of one version, as `since` and `undone_in` do."""
    setup = device.builds[change.version]
    return {
        **vars(change),
        "version": setup.version,
        "build": setup.label,
        "driver_hash": setup.driver_hash,
        "control": change.control,
        "device": device.device,
        "platform": device.platform,
    }


def _device_record(device: DeviceHistory) -> Record:
    drivers = list(map(setup_record, device.setups))
    return {
        "device": device.device,
        "platform": device.platform,
        "drivers": drivers,
        "notes": list(notes(device)),
    }


def _as_case(device: DeviceHistory) -> Case:
    names = dict.fromkeys(change.name for change in device.outstanding)
    return Case("history", device.title, 1 if names else 0, headline(device), ", ".join(names))
