"""From the layer's records of launches to workload files."""

import json
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from clgauge.record.layer import Seen

SIZE_LIMIT = "size limit"  # in the layer's reason

_RANGES = ("global", "local", "offset")
_LISTS = ("link", "link_options", "parameters", "args", "memory", "expect", "varies", "allow")
_STORED_FILE = re.compile(r"(?:code|data)/[0-9a-f]{32}\.\w+")
_LONGEST_LABEL, _LONGEST_LINE = 100, 90

# Each key's values. Those that start with # are the layer's remarks, and no keys of a workload file.
Record = dict[str, list[str]]


class Kernel(NamedTuple):
    label: str
    name: str
    path: Path
    share: float  # of the program's time on the device
    remarks: list[str]


class LeftOut(NamedTuple):
    name: str
    reason: str
    share: float


def write_workloads(folder: Path, seen: Seen, only: Sequence[str]) -> tuple[list[Kernel], list[LeftOut]]:
    launches = _launches(folder / "records")
    refusals = dict(refusal.split(" ", 1) for refusal in seen.refusals)
    total_ns = sum(tally.ns for tally in seen.kernels.values()) or 1
    kernels: list[Kernel] = []
    left_out = []
    for entry, tally in seen.kernels.items():
        key, _, name = entry.partition(" ")
        share = tally.ns / total_ns
        if key not in launches and (not only or name in only):
            unsaved = "its object was not seen" if key == "unseen" else "no launch of it was seen to end"
            left_out.append(LeftOut(name, refusals.get(key, unsaved), share))
        for record in _worth_keeping(launches.get(key, [])):
            label = _free_label(name, {kernel.label.casefold() for kernel in kernels})
            path = folder / f"{label}.json"
            write_private(path, _readable(_workload(record, label, share)))
            kernels.append(Kernel(label, name, path, share, _remarks(record, refusals.get(key, ""))))
            share = 0
    if seen.overflowed:
        left_out.append(LeftOut("further kernels", "there are too many to tell apart", 0))
    tidy(folder, kernels)
    return sorted(kernels, key=lambda kernel: -kernel.share), sorted(left_out, key=lambda one: -one.share)


def write_private(path: Path, text: str) -> None:
    with open(path, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)


def _launches(records: Path) -> dict[str, list[Record]]:
    """By the kernel's key, and the one with the most work-items first."""
    found = defaultdict(list)
    for path in sorted(records.glob("launch-*"), key=lambda path: -int(path.name.rpartition("-")[2])):
        texts, record = path.read_bytes().decode(errors="replace").split("\0"), defaultdict(list)
        for key, value in zip(texts[:-1:2], texts[1::2], strict=True):
            record[key].append(value)
        found[path.name.split("-")[1]].append(dict(record))
    return found


def _worth_keeping(launches: list[Record]) -> list[Record]:
    """The largest stands for the kernel's time. If it shows no answer, as in a search that finds nothing,
    then so does a smaller one that has an answer."""
    telling = [record for record in launches if "#writes" in record][:1]
    return launches[:1] + [record for record in telling if record is not launches[0]]


def _free_label(name: str, taken: set[str]) -> str:
    stem = re.sub(r"\W", "_", name, flags=re.ASCII)[:_LONGEST_LABEL]
    labels = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
    return next(label for label in labels if label.casefold() not in taken)


def _workload(record: Record, label: str, share: float) -> dict[str, Any]:
    workload: dict[str, Any] = {"kernel_label": label}
    for key, values in record.items():
        if key in _RANGES:
            workload[key] = list(map(int, values))
        elif not key.startswith("#") and (any(values) or key != "parameters"):
            workload[key] = values if key in _LISTS else values[0]
    return workload | {"device_share": float(f"{share:.4g}")}


def _readable(workload: dict[str, Any]) -> str:
    """A line for each key, or for each of its items where they are long."""

    def value_text(value: object) -> str:
        text = json.dumps(value)
        return text if len(text) < _LONGEST_LINE else json.dumps(value, indent=2).replace("\n", "\n  ")

    return "{\n" + ",\n".join(f'  "{key}": {value_text(value)}' for key, value in workload.items()) + "\n}\n"


def _remarks(record: Record, refusal: str) -> list[str]:
    varying = record.get("varies", [])
    remarks = {
        f"varies by itself, so argument {', '.join(varying)} is unchecked": varying,
        "varies by itself, within rounding or in order": "#wavers" in record and not varying,
        "changed no memory, so only stray writes are checked": "#writes" not in record and not varying,
        "came as a binary, so it replays only on this driver: clear the program's kernel cache, "
        "and capture again": record["kernel"][0].endswith(".bin"),
        f"a larger launch was not saved: {refusal}": SIZE_LIMIT in refusal,
    }
    return [remark for remark, holds in remarks.items() if holds]


def tidy(folder: Path, kernels: Sequence[Kernel]) -> None:
    """Takes away what the layer wrote, but for the files that these kernels name."""
    shutil.rmtree(folder / "records")
    named = {folder / name for kernel in kernels for name in _STORED_FILE.findall(kernel.path.read_text())}
    for path in {*folder.glob("code/*"), *folder.glob("data/*")} - named:
        if _STORED_FILE.fullmatch(path.relative_to(folder).as_posix()):  # The program may have been here too.
            path.unlink()
