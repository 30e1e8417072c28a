"""Finding the driver among what a build has installed."""

import mmap
from pathlib import Path

from clgauge.errors import InputError
from clgauge.output import write_whole
from clgauge.record.drivers import VENDORS, Driver, library_named_in

_ENTRY_POINT = b"clIcdGetPlatformIDsKHR"
_LOADER = "libOpenCL."  # It names the entry point too.


def register_driver(prefix: Path) -> Driver:
    """Leaves one .icd file in the prefix's `etc/OpenCL/vendors`, so that other commands take the prefix."""
    named = {_located(library_named_in(icd), prefix) for icd in prefix.rglob("*.icd") if icd.is_file()}
    libraries = named or {path for path in prefix.rglob("*.so*") if _is_driver(path)}
    if not libraries:
        raise InputError("the build installed no driver in $CLGAUGE_PREFIX")
    if len({library.resolve() for library in libraries}) > 1:
        raise InputError(f"the build installed several drivers: {', '.join(sorted(map(str, libraries)))}")
    library = min(libraries)
    if not (library.is_file() and library.resolve().is_relative_to(prefix)):
        raise InputError(f"the build's driver {library} is no file inside $CLGAUGE_PREFIX")
    icd = min((prefix / VENDORS).glob("*.icd"), default=prefix / VENDORS / "driver.icd")
    write_whole(icd, f"{library}\n".encode(errors="surrogateescape"))
    return Driver(prefix, [str(library)], is_prefix=True)


def _located(library: str, prefix: Path) -> Path:
    """Given a bare name, the dynamic linker might find the system's library of that name."""
    return next((path for path in prefix.rglob("*") if path.name == library), prefix / library)


def _is_driver(path: Path) -> bool:
    if path.name.startswith(_LOADER) or not path.is_file() or not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(_ENTRY_POINT) >= 0
