"""The folder in which builds and unfinished searches outlast the command."""

import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from clgauge.errors import InputError


def cache_folder(named: Path | None) -> Path:
    folder = named or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clgauge/bisect"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot keep builds in {folder}: {error.strerror}; give --cache") from error
    return folder.resolve()


def key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=repr).encode()).hexdigest()[:16]


@contextmanager
def exclusive(folder: Path, refusal: str) -> Iterator[None]:
    """The lock ends with the process, however that ends."""
    if sys.platform == "win32":
        raise InputError("bisect needs Linux")
    import fcntl

    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(refusal) from None
        yield
