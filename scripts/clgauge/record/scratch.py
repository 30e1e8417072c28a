"""The temporary folder, in which a driver that cannot write fails through no fault of its own."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

from clgauge.errors import InputError

# More than a compiler writes for one program.
_TRIAL_FILES, _TRIAL_FILE_BYTES = 32, 2**20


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
            f"cannot write in {scratch if chosen_by else tempfile.gettempdir()}: {error.strerror}; "
            f"make room there, or set {chosen_by or 'TMPDIR'} to another folder"
        ) from error
