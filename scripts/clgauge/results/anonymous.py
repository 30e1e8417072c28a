"""Results without host names, device ids or paths. Stand-ins take their places, so verdicts stay the same."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from clgauge.results.process import Process
from clgauge.results.setups import PCI_ADDRESS, machine

# What the model reads, and what names only a model of device or a row. A host may well be called `gpu`.
_KEPT = re.compile(
    r"date|clgauge\.(rows|revision\..*|canar.*|format)"
    r"|opencl\.(device_(name|type)|driver_version|platform_.*|extensions|features|limits)"
)
_KEPT_FIELDS = ("name", "run_name", "item_unit", "cache", "limit", "digest", "headline", "turns")
# A name of a file, from its root or with its ending; and not `GB/s`, nor a row's name.
_PATH = re.compile(
    r"(?:(?<![\w./)\]])|(?<=-I))(?:\$HOME|~\w*|\.{1,2}|[A-Za-z]:|\\)?[/\\][^\s'\",;:()]+"
    r"|(?<![^\s'\",;:()=])[^\s'\",;:()=]*[/\\][^\s'\",;:()]*\.[A-Za-z]\w*"
)
# In these, a slash is always part of a path, which may hold spaces.
_SETTINGS = re.compile(r"env\..*|clgauge\.(arguments|driver)")
_SETTING = re.compile(r"(--\w+=)?(.*[/\\].*)", re.DOTALL)
# Such as the other cards in CUDA_VISIBLE_DEVICES.
_DEVICE_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|" + PCI_ADDRESS.pattern, re.IGNORECASE)
_ASSIGNED_NAME = re.compile(r"(?:^| )([A-Za-z_]\w*)=")


def anonymize(processes: Iterable[Process]) -> None:
    """In place. Each process's `path` becomes a stand-in too, so its file cannot be read again."""
    stand_ins, everyone = _StandIns(), list(processes)
    identities = list(map(stand_ins.identity_of, everyone))  # first, since one may mention another's host
    for process, identity in zip(everyone, identities, strict=True):
        context = {key: stand_ins.of_key(key, value) for key, value in process.context.items()}
        process.context = context | identity
        process.path = Path("/", *(stand_ins.of("name", part) for part in process.path.resolve().parts[1:]))
        for row in process.rows.values():
            row.message, row.timer_fault = stand_ins.within([row.message, row.timer_fault])
            row.fields = {
                key: value if key in _KEPT_FIELDS else stand_ins.within(value)
                for key, value in (row.fields or {}).items()
            }


class _StandIns:
    def __init__(self) -> None:
        self._numbers: dict[str, dict[str, int]] = defaultdict(dict)
        self._private: dict[str, str] = {}  # words and their stand-ins
        self._cleaned: dict[str, str] = {}

    def of(self, kind: str, text: str) -> str:
        return f"{kind}-{self._numbers[kind].setdefault(text, len(self._numbers[kind]) + 1)}"

    def identity_of(self, process: Process) -> dict[str, str]:
        """The context's keys that name the machine, with their stand-ins."""
        (host, device), boot = machine(process), process.text("os.boot_id")
        kind = process.text("opencl.device_type")
        card = process.text("opencl.compute_units") if PCI_ADDRESS.fullmatch(device) else ""
        found = {
            "host_name": self.of("host", host),
            "opencl.device_id": device and self.of("device", device + card),
            "os.boot_id": self.of("boot", boot),
            "clgauge.device": kind,
            "executable": re.split(r"[/\\]", process.text("executable"))[-1],
        }
        self._private |= dict.fromkeys((host, host.partition(".")[0]), found["host_name"])
        if kind != "cpu":  # whose id is the processor's model
            self._private[device] = found["opencl.device_id"]
        return {key: value for key, value in found.items() if process.text(key)}

    def of_key(self, key: str, value: Any) -> Any:
        if key == "clgauge.environment":  # a shell's words, in whose quotes a path could hide
            return " ".join(f"{name}=hidden" for name in _ASSIGNED_NAME.findall(str(value)))
        if key == "clgauge.command":
            return self.of("command", str(value))
        if _SETTINGS.fullmatch(key):
            value = list(map(self._setting, value)) if isinstance(value, list) else self._setting(value)
        return value if _KEPT.fullmatch(key) else self.within(value)

    def within(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self.within, value))
        if isinstance(value, dict):
            return {key: self.within(item) for key, item in value.items()}
        if isinstance(value, str) and value not in self._cleaned:
            self._cleaned[value] = self._clean(value)
        return self._cleaned[value] if isinstance(value, str) else value

    def _setting(self, value: Any) -> Any:
        if not (isinstance(value, str) and (match := _SETTING.fullmatch(value))):
            return value
        if len(match[2]) > 1:  # A message may quote it.
            self._private[match[2]] = self.of("path", match[2])
        return (match[1] or "") + self.of("path", match[2])

    def _clean(self, text: str) -> str:
        present = (word for word in self._private if word and word.lower() in text.lower())
        for word in sorted(present, key=len, reverse=True):
            whole_word = rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])"
            text = re.sub(whole_word, self._private[word], text, flags=re.IGNORECASE)
        text = _DEVICE_ID.sub(lambda match: self.of("device", match[0]), text)
        return _PATH.sub(lambda match: self.of("path", match[0]), text)
