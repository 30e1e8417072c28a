"""Writing files, so that nothing is lost."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from clgauge.errors import InputError


def refuse_to_overwrite(path: Path, inputs: Iterable[Path]) -> None:
    if path.suffix.lower() == ".json" or (path.exists() and any(map(path.samefile, inputs))):
        raise InputError(
            f"{path} is named like a result file, or is one of those being read; choose another name"
        )


def write_whole(path: Path, content: bytes) -> None:
    """A full disk, or a driver that hangs the machine, leaves the new file whole or the earlier as it was."""
    partial = path.parent / f".{secrets.token_hex(8)}.partial"  # the nodes of a fleet may share the folder
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
            path.write_bytes(content)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        cause = f"{error.filename} is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write {path}: {cause}") from error
