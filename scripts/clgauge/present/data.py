"""Output for programs: JSON, CSV and JUnit XML."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple
from xml.etree import ElementTree

from clgauge.results.setups import Setup
from clgauge.safe_text import printable, spreadsheet

Record = Mapping[str, Any]

_OUTCOMES = {1: "failure", 3: "error", None: "skipped"}


class Case(NamedTuple):
    group: str
    name: str
    exit_code: int | None  # None if nothing was measured
    message: str
    details: str = ""


def setup_record(setup: Setup) -> Record:
    names = ("device", "platform", "version", "driver_hash")
    return {**{name: getattr(setup, name) for name in names}, "processes": len(setup.processes)}


def print_json(document: Record) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def print_csv(columns: Sequence[str], records: Iterable[Record], remarks: Iterable[str] = ()) -> None:
    """Remarks go to standard error."""
    for remark in remarks:
        print(printable(remark), file=sys.stderr)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(spreadsheet, columns))
    for record in records:
        cells = map(record.get, columns)
        writer.writerow(spreadsheet(cell) if isinstance(cell, str) else cell for cell in cells)


def with_bounds(record: Record) -> Record:
    """For CSV, in which its `interval` is the columns `low` and `high`."""
    low, high = record["interval"] or (None, None)
    return {**record, "low": low, "high": high}


def print_junit(name: str, cases: Sequence[Case], remarks: Sequence[str]) -> None:
    def add(parent: ElementTree.Element, tag: str, **attributes: str) -> ElementTree.Element:
        # XML has no way to write most control characters.
        return ElementTree.SubElement(parent, tag, {key: printable(text) for key, text in attributes.items()})

    outcomes = [_OUTCOMES.get(case.exit_code) for case in cases]
    totals = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    counts = {total: str(outcomes.count(outcome)) for total, outcome in totals.items()}
    root = ElementTree.Element("testsuites")
    suite = add(root, "testsuite", name=name, tests=str(len(cases)), **counts)
    for case, outcome in zip(cases, outcomes, strict=True):
        element = add(suite, "testcase", classname=case.group, name=case.name)
        if outcome:
            add(element, outcome, message=case.message).text = printable(case.details)
        else:
            add(element, "system-out").text = printable(case.message)
    if remarks:
        add(suite, "system-out").text = "\n".join(map(printable, remarks))
    ElementTree.indent(root)
    print(ElementTree.tostring(root, encoding="us-ascii", xml_declaration=True).decode())
