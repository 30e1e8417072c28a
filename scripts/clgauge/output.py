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
        raise InputError(f"cannot write {path}: {why_not(error)}") from error


def claim_private_folder(folder: Path) -> bool:
    """For the user's code and data. It must be new or empty; returns whether it is new."""
    is_new = not folder.exists()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"{folder} is not empty, and clgauge replaces nothing: name a new folder")
        folder.chmod(0o700)
    except OSError as error:
        raise InputError(f"cannot write into {folder}: {why_not(error)}") from error
    return is_new


def why_not(error: OSError) -> str:
    """Making a folder fails with "File exists" where a file is in its way."""
    return f"{error.filename} is not a folder" if isinstance(error, FileExistsError) else str(error.strerror)
