"""Printing the machines that fall behind their siblings."""

from collections.abc import Sequence
from dataclasses import replace

from clgauge.lists import grouped, listed
from clgauge.model.hosts import Fleet, Host
from clgauge.model.verdicts import WORST_EXIT_FIRST, RowComparison
from clgauge.present.comparison import row_record, write_findings
from clgauge.present.data import Case, Record, print_csv, print_json, print_junit
from clgauge.present.document import Document, document_for
from clgauge.present.formats import Format
from clgauge.present.headline import percent_over
from clgauge.present.movements import movements
from clgauge.results.setups import machine
from clgauge.units import counted, format_change

_COLUMNS = ("host", "device_id", "device", "version", "verdict", "ratio")
_FOR_DOUBT = "Add a run to the folder on each unclear machine and on a sibling, with the same bench and rows."
_FOR_A_LONER = (
    "No other machine has this device and driver. See that it got the driver that it should have. "
    "If it did, add a sibling's run, or leave its files out."
)


def print_hosts(
    fleets: Sequence[Fleet], notes: Sequence[str], format: Format, *, everything: bool = False
) -> None:
    hosts = [(fleet, host) for fleet in fleets for host in fleet.hosts]
    records = [_record(fleet, host) for fleet, host in hosts]
    match format:
        case Format.json:
            print_json({"hosts": records, "without_siblings": _loners(fleets), "notes": notes})
        case Format.csv:
            print_csv(_COLUMNS, records, notes)
        case Format.junit:
            cases = [
                Case(fleet.setup.title, f"{host.name} {host.device_id}", host.exit_code, _finding(host))
                for fleet, host in hosts
            ]
            print_junit("hosts", cases, notes)
        case _:
            document = document_for(format)
            for fleet in sorted(fleets, key=lambda fleet: WORST_EXIT_FIRST.index(fleet.hosts[0].exit_code)):
                _write(document, fleet, everything)
            document.section("Notes", notes)


def _headline(fleet: Fleet) -> str:
    machines = counted(len(fleet.hosts), "machine")
    if fleet.hosts[0].exit_code:
        groups = grouped(fleet.hosts, lambda host: host.verdict)
        # Who is in order matters where they are the few.
        if 2 * len(groups.get("ok", [])) > len(fleet.hosts):
            del groups["ok"]
        named = (
            f"{verdict}: {listed({_label(one, fleet) for one in hosts})}" for verdict, hosts in groups.items()
        )
        return f"Of {machines}, {'; '.join(named)}."
    rows = (row for host in fleet.hosts for row in host.rows if not row.control and row.verdict != "accepted")
    if not (bounds := [row.at_most for row in rows if row.at_most]):
        return f"Pass: of {machines}, none fails a row. No time was judged."
    bound = percent_over(max(bounds))
    return f"Pass: of {machines}, none is more than {bound}% slower than its siblings in any row."


def _label(host: Host, fleet: Fleet) -> str:
    """The cards of one node share its name."""
    is_shared = sum(other.name == host.name for other in fleet.hosts) > 1
    return str(machine(host.processes[0])) if is_shared else host.name


def _write(document: Document, fleet: Fleet, everything: bool) -> None:
    behind = [host for host in fleet.hosts if host.against or host.exit_code]
    document.title(_headline(fleet), fleet.hosts[0].exit_code)
    document.lines([fleet.setup.title])
    for host in fleet.hosts if everything else behind:
        document.heading(f"{host.name}: {_finding(host)}", host.exit_code)
        document.lines([f"device {host.device_id}"] if host.device_id else [])
        document.lines(
            [f"{one.label}: {one.new} here, {one.old} on its siblings" for one in host.differences]
        )
        against = [_with_reason(row) for row in host.against]
        write_findings(document, against, movements(host.rows), everything, sides=("here", "siblings"))
    if any(host.verdict == "unclear" for host in fleet.hosts):
        advice = _FOR_A_LONER if len(fleet.hosts) == 1 else _FOR_DOUBT
        document.section("What to do next", [advice])


def _with_reason(row: RowComparison) -> RowComparison:
    """A machine's rows stand under no heading that names their verdict."""
    return replace(row, reason=row.reason or "not measured here") if row.verdict == "missing" else row


def _finding(host: Host) -> str:
    failing = [row for row in host.rows if row.exit_code]
    if host.exit_code and not failing:
        return f"{host.verdict}, for no row was measured on both it and a sibling"
    rows = f" in {counted(len(failing), 'row')}" if failing else ""
    return host.verdict + rows + (f"; the median row is {format_change(host.ratio)}" if host.ratio else "")


def _loners(fleets: Sequence[Fleet]) -> list[str]:
    setups = (fleet.setup for fleet in fleets if len(fleet.hosts) == 1)
    return [f"{machine(setup.processes[0]).host}: {setup.title}" for setup in setups]


def _record(fleet: Fleet, host: Host) -> Record:
    return {
        "host": host.name,
        "device_id": host.device_id,
        "device": fleet.setup.device,
        "version": fleet.setup.label,
        "verdict": host.verdict,
        "ratio": host.ratio,
        "differences": [
            {"label": one.label, "here": one.new, "siblings": one.old} for one in host.differences
        ],
        "rows": [row_record(row, host.processes) for row in host.against],
    }
