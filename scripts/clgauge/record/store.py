"""Result files on disk: never overwritten, and whole or absent."""

import json
import secrets
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from clgauge.errors import InputError
from clgauge.output import why_not, write_whole
from clgauge.safe_text import file_name

_DEFAULT_ROOT = Path("results")


def new_run_id() -> str:
    """Sorts by time. Its random part keeps apart the tasks of a fleet that start in the same second."""
    return f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(5)}"


class Store:
    """One run's files, in `out` or else in a new folder named after the device and the driver."""

    def __init__(self, run_id: str, out: Path | None) -> None:
        self.run_id = run_id
        self.folder = out
        self.file_bytes: list[int] = []

    def prepare(self) -> None:
        """An unwritable folder is better refused now than after the first minute of measuring."""
        root = self.folder or _DEFAULT_ROOT
        try:
            root.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=root, prefix=".").close()
        except OSError as error:
            raise InputError(f"cannot record into {root}: {why_not(error)}") from error

    def add(self, context: Mapping[str, Any], entries: list[dict[str, Any]]) -> Path:
        self.folder = self.folder or self._default_folder(context)
        path = self.folder / f"{self.run_id}-{len(self.file_bytes) + 1:03}.json"
        rows = ",\n".join(map(_compact, entries))
        content = f'{{"context":{_compact(context)},\n"benchmarks":[\n{rows}\n]}}\n'.encode()
        self.file_bytes.append(len(content))
        write_whole(path, content)
        return path

    def _default_folder(self, context: Mapping[str, Any]) -> Path:
        device, version = (file_name(context[f"opencl.{key}"]) for key in ("device_name", "driver_version"))
        label = context.get("clgauge.label")
        return _DEFAULT_ROOT / device / version / (self.run_id + (f"-{file_name(label)}" if label else ""))


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
