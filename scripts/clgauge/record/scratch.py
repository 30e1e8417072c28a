"""The temporary folder, in which a driver that cannot write fails through no fault of its own."""

import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from clgauge.errors import InputError

# More than a compiler writes for one program.
_TRIAL_FILES, _TRIAL_FILE_BYTES = 32, 2**20


def folder_for_code() -> str:
    """PoCL loads its kernels as libraries, and aborts if their folder is on a `noexec` mount."""
    usual = tempfile.gettempdir()
    if sys.platform == "linux":
        # benchmarks/platform/linux/system_parts.cpp tries the same ones.
        for folder in (usual, *map(os.environ.get, ("XDG_RUNTIME_DIR", "XDG_CACHE_HOME", "HOME"))):
            if folder and os.access(folder, os.W_OK) and not os.statvfs(folder).f_flag & os.ST_NOEXEC:
                return folder
    return usual


def refuse_if_full(scratch: Path, chosen_by: str = "") -> None:
    """Tries to write: free blocks say nothing of inodes or quotas, and what failed has deleted its files."""
    try:
        with ExitStack() as files:
            for _ in range(_TRIAL_FILES):
                file = files.enter_context(tempfile.TemporaryFile(dir=scratch))
                file.write(bytes(_TRIAL_FILE_BYTES))
                file.flush()
    except OSError as error:
        raise InputError(
            f"cannot write in {scratch if chosen_by else folder_for_code()}: {error.strerror}; "
            f"make room there, or set {chosen_by or 'TMPDIR'} to another folder"
        ) from error
