"""The one reader of result files: Google Benchmark JSON in, one `Process` a file out."""

import gc
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson

from clgauge.errors import InputError
from clgauge.results.entries import read_rows
from clgauge.results.process import Process

MAX_FILE_BYTES = 64 * 2**20
MAX_ENTRIES = 250_000  # in one file, where each repetition of a row is one
MAX_ROWS = 20_000  # of different names, in all files
# Before 1.5, Google Benchmark wrote these as the C library spells them, and a Windows path as it is.
_C_SPECIAL_FLOAT = re.compile(r'(?<=": )-?(?:nan|inf)\b')
_EXECUTABLE = re.compile(r'"executable": "[^"]*')


def read_results(*paths: Path, fields: bool = True) -> list[Process]:
    """Every result in these files and folders; a copy of a file is no further evidence, and is left out.

    `fields=False` leaves out `Row.fields`, to save memory.
    """
    files = {file.resolve(): file for path in paths for file in _result_files(path)}
    processes, names = dict[int, Process](), set[str]()
    with _without_collector():
        for file in files.values():
            process = read_process(file, fields=fields)
            processes.setdefault(process.fingerprint, process)
            names.update(process.rows)
            if len(names) > MAX_ROWS:
                raise _refusal(file, f"it brings the results past the limit of {MAX_ROWS:,} different rows")
    return list(processes.values())


def read_process(path: Path, *, fields: bool = True) -> Process:
    try:
        document = _parse(path)
        rows = read_rows(document["benchmarks"], fields)
    except ValueError as error:
        raise _refusal(path, str(error)) from error
    context = document.get("context")
    process = Process(path, context if isinstance(context, dict) else {}, rows)
    if (version := process.text("clgauge.format")) not in ("", "1"):
        raise _refusal(path, f"it is in result format {version}, which takes a newer clgauge")
    return process


@contextmanager
def _without_collector() -> Iterator[None]:
    """JSON makes no cycles, and looking for them among all the rows read so far would double the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # or the next collections would look among them after all
        gc.enable()


def _refusal(path: Path, cause: str) -> InputError:
    return InputError(f"{path}: {cause}")


def _result_files(path: Path) -> list[Path]:
    if not path.exists():
        raise _refusal(path, "no such file or folder")
    files = sorted(_walk(path)) if path.is_dir() else [path]
    if not files:
        raise _refusal(path, "the folder holds no .json files")
    return files


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise _refusal(Path(error.filename), error.strerror or "cannot be listed")

    visited = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        real = Path(parent).resolve()
        if real in visited:  # a link that leads back
            folders.clear()
            continue
        visited.add(real)
        folders[:] = [name for name in folders if not name.startswith(".")]
        files = (Path(parent, name) for name in names if not name.startswith("."))
        yield from (file for file in files if file.suffix.lower() == ".json" and file.is_file())


def _parse(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ValueError(error.strerror) from error
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB for one result file")
    try:
        document = _load_json(data)
    except UnicodeDecodeError as error:
        raise ValueError(f"not UTF-8 or UTF-16 text (at byte {error.start})") from error
    except RecursionError as error:
        raise ValueError("not a result file: its JSON is nested too deeply") from error
    except json.JSONDecodeError as error:
        raise ValueError(_json_fault(error)) from error
    if not isinstance(document, dict) or not isinstance(document.get("benchmarks"), list):
        raise ValueError('not Google Benchmark JSON: it has no "benchmarks" array')
    if (entries := len(document["benchmarks"])) > MAX_ENTRIES:
        raise ValueError(
            f"it has {entries:,} rows and repetitions, past the limit of {MAX_ENTRIES:,} for one file"
        )
    return document


def _load_json(data: bytes) -> Any:
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(data)  # five times as quick, for what is strictly JSON
    # Google Benchmark writes NaN, and leaves control characters unescaped.
    try:
        return json.loads(data, strict=False)
    except json.JSONDecodeError as error:
        text = _EXECUTABLE.sub(lambda match: match[0].replace("\\", "/"), error.doc)
        return json.loads(_C_SPECIAL_FLOAT.sub("NaN", text), strict=False)


def _json_fault(error: json.JSONDecodeError) -> str:
    text = error.doc.strip()
    if not text:
        return "the file is empty"
    if text.startswith("{") and error.msg != "Extra data" and text.count("{") > text.count("}"):
        return "the JSON is truncated, as when the program that wrote it crashed"
    return f"not valid JSON: {error.msg} (line {error.lineno}, column {error.colno})"
