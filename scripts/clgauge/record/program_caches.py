"""A program that loads its kernels from its own cache shows no source, so the known caches are hidden."""

from collections.abc import Mapping
from pathlib import Path

_SWITCHES = {"OPENCV_OPENCL_CACHE_ENABLE": "0", "PYOPENCL_NO_CACHE": "1"}
_WITHOUT_A_SWITCH = {"hashcat": "kernels", "darktable": "cached_*kernels*"}  # in the user's cache folder


def without_program_caches(inherited: Mapping[str, str], scratch: Path) -> dict[str, str]:
    """What to add to the environment. The user's caches stay as they are, and a driver's stays in use."""
    caches = Path(inherited.get("XDG_CACHE_HOME") or Path(inherited.get("HOME", "")) / ".cache").absolute()
    hidden = {name for name, kernels in _WITHOUT_A_SWITCH.items() if any((caches / name).glob(kernels))}
    if not hidden:
        return _SWITCHES
    stand_in = scratch / "caches"
    stand_in.mkdir()
    for entry in caches.iterdir():
        if entry.name not in hidden:
            (stand_in / entry.name).symlink_to(entry)
    return {**_SWITCHES, "XDG_CACHE_HOME": str(stand_in)}
