"""What the results given to `plot` or `report` amount to: one run, old against new, or histories."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from clgauge.errors import InputError
from clgauge.lists import grouped
from clgauge.model.comparison import Comparison, compare
from clgauge.model.gate import Gate
from clgauge.model.history import DeviceHistory, history
from clgauge.present.notes import policy_notes
from clgauge.results.anonymous import anonymize
from clgauge.results.differences import mixed_settings
from clgauge.results.process import Process, row_names
from clgauge.results.reading import read_process, read_results
from clgauge.results.setups import Setup, by_model, by_setup
from clgauge.results.sides import refuse_overlap

MOST_DRIVERS = 5  # the newest, whose rates are read and drawn side by side

Subject = Setup | Comparison | DeviceHistory
Sides = tuple[list[Process], list[Process]]


@dataclass
class Study:
    subjects: list[Subject]
    inputs: list[Path]
    notes: list[str] = field(default_factory=list)


def read_study(paths: Sequence[Path], gate: Gate, across_devices: bool, anonymous: bool = False) -> Study:
    # A folder may hold a long history, of which only the latest drivers need their counters.
    found = {path.resolve(): read_results(path, fields=anonymous or not path.is_dir()) for path in paths}
    processes = list({each.path.resolve(): each for part in found.values() for each in part}.values())
    if not any(process.rows for process in processes):
        raise InputError(f"{', '.join(map(str, paths[:3]))}: the results hold no rows")
    study = Study([], [process.path for process in processes])
    if anonymous:
        anonymize(process for part in found.values() for process in part)
    if sides := _sides(list(found.values()), processes):
        try:
            study.subjects = [_compared(*sides, gate, across_devices)]
        except InputError as error:
            study.notes.append(f"Not taken as old against new: {error}.")
    if not study.subjects:
        histories = history([process for process in processes if process.rows], gate)
        study.subjects = [_simplest(found, gate) for found in histories]
    for subject in study.subjects:
        if isinstance(subject, Setup) and (mixed := mixed_settings(subject.processes)):
            study.notes.append(
                f"The processes of {_name(subject)} are pooled although they differ in: {', '.join(mixed)}."
            )
        for setup in setups_of(subject)[-MOST_DRIVERS:]:
            _read_counters(setup)
    if not isinstance(study.subjects[0], Comparison):  # which has its own notes
        study.notes += policy_notes(gate.idle_rules(row_names(processes)))
    for process in processes if gate.only else []:
        _keep_rows(process, gate)
    return study


def setups_of(subject: Subject) -> list[Setup]:
    """Oldest first."""
    if isinstance(subject, Setup):
        return [subject]
    return [subject.old, subject.new] if isinstance(subject, Comparison) else subject.setups


def title_of(subject: Subject) -> str:
    """Such as `Acme G1, driver 1.0 → 2.0`. Files that name no device or driver go by their paths."""
    setups = setups_of(subject)
    first, last = setups[0], setups[-1]
    if len(setups) == 1:
        return _name(first)
    if first.device == last.device and first.label and last.label:
        return f"{first.title} → {last.label}"
    return f"{_name(first)} → {_name(last)}"


def _name(setup: Setup) -> str:
    if setup.device or setup.label:
        return setup.title
    return Path(os.path.commonpath([process.path.absolute() for process in setup.processes])).name


def _read_counters(setup: Setup) -> None:
    for process in setup.processes:
        if any(row.fields is None for row in process.rows.values()):
            process.rows = read_process(process.path).rows


def _keep_rows(process: Process, gate: Gate) -> None:
    """For figures and tables. The verdicts came first, since they learn from all rows."""
    process.rows = {name: row for name, row in process.rows.items() if gate.judges(name)}
    selected = list(filter(gate.judges, process.texts("clgauge.rows")))
    process.context = {**process.context, "clgauge.rows": selected}


def _sides(given: list[list[Process]], processes: list[Process]) -> Sides | None:
    """Old and new: the two sides that `clgauge ab` recorded, or two arguments that are not one run."""
    runs = grouped(processes, lambda process: process.text("clgauge.run"))
    if len(given) == 2:
        one_run = len(runs) == 1 and "" not in runs and len(by_setup(processes)) == 1
        return None if one_run else (given[0], given[1])
    old, new = (f"{processes[0].text('clgauge.ab')}-{side}" for side in ("old", "new"))
    return (runs[old], runs[new]) if runs.keys() == {old, new} else None


def _compared(old: list[Process], new: list[Process], gate: Gate, across_devices: bool) -> Comparison:
    refuse_overlap(old, new)
    result = compare(old, new, gate, across_devices)
    if len(by_model(old + new)) > 1:
        return result
    # A driver may rename its device.
    return replace(result, old=replace(result.old, device=result.new.device))


def _simplest(found: DeviceHistory, gate: Gate) -> Subject:
    """A history of one driver is a run, and a history of two is a comparison."""
    match found.setups:
        case [only]:
            return only
        case [old, new] if not set(row_names(old.processes)).isdisjoint(row_names(new.processes)):
            result = compare(old.processes, new.processes, gate, across_devices=True)
            return replace(result, old=old, new=new)
    return found
