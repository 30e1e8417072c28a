"""Printing the machines that fall behind their siblings."""

from collections.abc import Sequence

from clgauge.model.differences import listed
from clgauge.model.hosts import Fleet, Host
from clgauge.model.setups import grouped, machine
from clgauge.options import Format
from clgauge.present.comparison import row_record, write_rows
from clgauge.present.data import Case, Record, print_csv, print_json, print_junit
from clgauge.present.document import Document, document_for
from clgauge.units import counted, format_change

_COLUMNS = ("host", "device_id", "device", "version", "verdict", "ratio")


def print_hosts(fleets: Sequence[Fleet], format: Format, *, everything: bool = False) -> None:
    hosts = [(fleet, host) for fleet in fleets for host in fleet.hosts]
    records = [_record(fleet, host) for fleet, host in hosts]
    match format:
        case Format.json:
            print_json({"hosts": records, "without_siblings": _loners(fleets)})
        case Format.csv:
            print_csv(_COLUMNS, records)
        case Format.junit:
            cases = [
                Case(fleet.setup.title, f"{host.name} {host.device_id}", host.exit_code, _finding(host))
                for fleet, host in hosts
            ]
            print_junit("hosts", cases)
        case _:
            document = document_for(format)
            for fleet in fleets:
                if fleet.hosts:
                    _write(document, fleet, everything)
            if loners := _loners(fleets):
                document.heading("Not judged, for want of a sibling")
                document.lines(loners)


def _write(document: Document, fleet: Fleet, everything: bool) -> None:
    behind = [host for host in fleet.hosts if host.exit_code]
    verdicts = grouped(behind, lambda host: host.verdict)
    found = "; ".join(
        f"{verdict}: {listed({one.name for one in hosts})}" for verdict, hosts in verdicts.items()
    )
    machines = counted(len(fleet.hosts), "machine")
    document.title(f"Of {machines}, {found or 'none is slower than its siblings'}.", fleet.hosts[0].exit_code)
    document.lines([fleet.setup.title])
    for host in fleet.hosts if everything else behind:
        document.heading(f"{host.name}: {_finding(host)}", host.exit_code)
        document.lines([f"device {host.device_id}"] if host.device_id else [])
        document.lines(
            [f"{one.label}: {one.new} here, {one.old} on its siblings" for one in host.differences]
        )
        write_rows(document, host.rows, everything, sides=("here", "siblings"))
    if "unclear" in verdicts:
        document.heading("To settle what is unclear")
        document.lines(["Record more processes on every machine, with the same bench."])


def _finding(host: Host) -> str:
    rows = f" in {counted(len(host.rows), 'row')}" if host.rows else ""
    return host.verdict + rows + (f"; the median row is {format_change(host.ratio)}" if host.ratio else "")


def _loners(fleets: Sequence[Fleet]) -> list[str]:
    setups = (fleet.setup for fleet in fleets if not fleet.hosts)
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
        "rows": list(map(row_record, host.rows)),
    }
