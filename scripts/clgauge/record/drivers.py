"""From the user's name for a driver to the environment in which the ICD loader loads that driver alone."""

import os
import platform
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from clgauge.errors import InputError

SYSTEM = "system"  # names whatever is installed
LOADER_VARIABLES = ("OCL_ICD_VENDORS", "OCL_ICD_FILENAMES")

VENDORS = Path("etc/OpenCL/vendors")
_MAX_ICD_BYTES = 8192


class WrongDriver(InputError):
    """The loader fell back on another driver than the one that was named."""


@dataclass(frozen=True)
class Driver:
    path: Path  # as the user named it, but absolute
    libraries: list[str]  # as the loader gets them: paths, or names for the dynamic linker to find
    is_prefix: bool = False

    def environment(self, inherited: Mapping[str, str]) -> dict[str, str]:
        """Refers to nothing temporary, so it serves a reproduce command too."""
        # ocl-icd reads the first variable alone. Khronos's loader adds the second to the first, if that is
        # a folder, whose name some versions want to end in a slash.
        if len(self.libraries) == 1:
            environment = dict.fromkeys(LOADER_VARIABLES, self.libraries[0])
        else:
            folder = self.path / VENDORS if self.is_prefix else self.path
            environment = {"OCL_ICD_VENDORS": f"{folder}/", "OCL_ICD_FILENAMES": ""}
        # A driver in a prefix may need that prefix's C++ library, which is newer than the system's.
        folders = [str(folder) for prefix in self._prefixes() for folder in _library_folders(prefix)]
        if folders:
            search_path = filter(None, [*folders, inherited.get("LD_LIBRARY_PATH")])
            environment["LD_LIBRARY_PATH"] = os.pathsep.join(search_path)
        return environment

    def confirm(self, loaded: Path) -> None:
        """Refuses a process that loaded another driver: loaders say nothing when they fall back."""
        named = any((loaded.parent / library).resolve() == loaded.resolve() for library in self.libraries)
        # A copied or unpacked prefix may still name a library of the original, or of the system.
        if not named or (self.is_prefix and not loaded.resolve().is_relative_to(self.path.resolve())):
            raise WrongDriver(f"asked for the driver {self.path}, but bench loaded {loaded}")

    def _prefixes(self) -> list[Path]:
        places = [self.path, *map(Path, self.libraries)]
        folders = (folder for place in places if place.is_absolute() for folder in (place, *place.parents))
        below_root = (folder for folder in folders if folder != folder.parent)
        return list(dict.fromkeys(folder for folder in below_root if (folder / VENDORS).is_dir()))


def _library_folders(prefix: Path) -> list[Path]:
    """`lib`, and where an unpacked Debian or RPM package, or a build that imitates one, has its libraries."""
    names = ("lib", "lib64", f"lib/{platform.machine()}-linux-gnu")
    found = (prefix / top / name for top in ("", "usr") for name in names)
    return list(dict.fromkeys([prefix / "lib", *filter(Path.is_dir, found)]))


def _within(prefix: Path, library: str) -> str:
    """An unpacked package's .icd file may name its library by the path that it would have if installed."""
    moved = prefix / library.lstrip("/")
    return str(moved) if library.startswith("/") and moved.is_file() else library


def find_driver(name: str) -> Driver | None:
    """`name` is an .icd file, a folder of them, a library or a prefix. The system's needs no `Driver`."""
    if name == SYSTEM:
        return None
    path = Path(name).absolute()
    if path.is_file():
        return Driver(path, [library_named_in(path) if path.suffix.lower() == ".icd" else str(path)])
    if not path.is_dir():
        raise InputError(
            f"{name}: no such driver; give an .icd file, a folder of them, a library, a prefix or {SYSTEM}"
        )
    is_prefix = (path / VENDORS).is_dir()
    files = sorted((path / VENDORS if is_prefix else path).glob("*.icd"))
    if not files:
        raise InputError(f"{name}: no .icd file in this folder or in its {VENDORS}")
    libraries = [library_named_in(file) for file in files]
    return Driver(path, [_within(path, each) if is_prefix else each for each in libraries], is_prefix)


def system_libraries(environment: Mapping[str, str]) -> list[str]:
    """What a loader would load in this environment."""
    folder = Path(environment.get("OPENCL_VENDOR_PATH") or "/" / VENDORS)
    vendors = Path(environment.get("OCL_ICD_VENDORS") or folder)
    libraries = environment.get("OCL_ICD_FILENAMES", "").split(os.pathsep)
    if vendors.is_dir():
        # In the folder's own order, as ocl-icd reads it. conda's loader also follows this link.
        files = [*vendors.glob("*.icd"), *vendors.glob("ocl-icd-system/*.icd")]
    elif vendors.suffix == ".icd":
        files = [folder / vendors, vendors]
    else:
        files, libraries = [], [*libraries, "" if vendors == folder else str(vendors)]
    for file in files:
        with suppress(OSError, InputError):  # A loader passes over such a file too.
            libraries.append(library_named_in(file))
    return list(dict.fromkeys(filter(None, libraries)))


def library_named_in(icd: Path) -> str:
    with icd.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        library = file.read(_MAX_ICD_BYTES).strip()
    if not library or not library.isprintable():
        raise InputError(
            f"{icd}: an .icd file holds one line of UTF-8 text, the name of the driver's library"
        )
    return library
