"""The folder for the vendor."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from clgauge.output import claim_private_folder
from clgauge.record.explain.kernels import Kernel
from clgauge.record.explain.reproducer.set_up import SetUp
from clgauge.safe_text import file_name


@contextmanager
def new_folder(named: Path | None, row: str) -> Iterator[Path]:
    """It may come to hold the user's code and data, so it is private. If we fail, it is left as it was."""
    stem = f"repro-{file_name(row)}"
    numbered = (Path(f"{stem}-{number}" if number > 1 else stem) for number in count(1))
    folder = named or next(path for path in numbered if not path.exists())
    is_new = claim_private_folder(folder)
    try:
        yield folder
    except BaseException:
        for name in ("code", "data", "binaries"):
            shutil.rmtree(folder / name, ignore_errors=True)
        for name in ("repro.c", "README.md", "old.txt", "new.txt"):
            (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            if is_new:
                folder.rmdir()
        raise


def add_kernels(folder: Path, kernels: Sequence[Kernel], set_ups: Mapping[str, SetUp]) -> None:
    for kernel in kernels:
        copies = {name: kernel.workload.parent / name for name in set_ups[kernel.label].files}
        for side, compiled in kernel.compiled.items():
            if compiled.binary:
                copies[f"binaries/{side}/{file_name(kernel.label)}.bin"] = compiled.binary
        for name, source in copies.items():
            (folder / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            shutil.copyfile(source, folder / name)
