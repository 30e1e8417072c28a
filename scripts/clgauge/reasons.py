"""The words that say why a row has its verdict. The model picks among them, and holds none itself."""

from collections.abc import Iterable, Mapping, Sequence

from clgauge.lists import joined, listed
from clgauge.units import format_change, format_time

# What became of a row.
NEVER_MEASURED = "selected, but not in the results"
CUT_SHORT = "a process that selected it ended without it, as after a crash"
NO_BASELINE = "this row has no baseline there"
FAILED_OUTSIDE_ROWS = "bench failed outside any row"
ONLY_CHECKED = "checked, and not timed"


def failure(status: str, message: str, *, still: bool, share: tuple[int, int], hosts: set[str]) -> str:
    """`share` counts the processes with this status, and all that hold the row."""
    among = f" in {share[0]} of {share[1]} processes" if share[0] < share[1] else ""
    where = f" {on(hosts)}" if hosts else ""
    return f"{'still' if still else 'now'} {status}{among}{where}: {message}"


def on(machines: set[str]) -> str:
    return f"on {listed(machines)}"


def still_skipped(message: str) -> str:
    return f"still skipped: {message}"


def was(status: str, message: str) -> str:
    return f"was {status}: {message}"


def wrong_timer(fault: str, *, mended: bool) -> str:
    return f"the device's timer {'was' if mended else 'is now'} wrong: {fault}"


def other_output(old: str, new: str | None) -> str:
    return f"the output's digest {f'went from {old} to {new}' if new else 'was stable and now varies'}"


def earlier_output(digest: str | None) -> str:
    return f"back to {digest}"


# What its measures show.
NEVER_TOGETHER = "never measured on both sides together"
NEVER_SETTLED = "its time never settled in some processes"
BASELINE_DISAGREES = "the baseline disagrees with itself: the row is slower than one of its runs"
UNPROVEN_RECOVERY = "back where it was, although the step is too noisy to prove"
_GROWN: Mapping[str, str] = {
    "mean": "stalls or slow processes raised the mean",
    "cpu_time": "processor time grew",
    "host_memory_bytes": "host memory grew, counted from 512 KiB",
    "instructions": "instructions grew",
}


def growth(ratios: Iterable[tuple[str, float]]) -> str:
    return joined(*(f"{_GROWN[metric]}: {format_change(ratio)}" for metric, ratio in ratios))


def unproven_growth(ratios: Iterable[tuple[str, float]]) -> str:
    return f"it looks as if {growth(ratios)}"


def two_modes(modes: Sequence[tuple[float, int]]) -> str:
    """Each mode is a time in nanoseconds, and a number of processes."""
    named = " and ".join(f"{format_time(time_ns)} in {count}" for time_ns, count in modes)
    return f"two modes: {named} of {sum(count for _, count in modes)} processes"


def accepted(by_policy: str, own: str) -> str:
    return f"{by_policy} ({own})" if own else by_policy


# The parts of a user's program.
PROGRAM_FAILED = "the program failed"
NO_LONGER_LAUNCHED = "no longer launched; the program may have fallen back to the host"
NO_LONGER_CALLED = "the program no longer does this"
MINOR_PART = "a minor part of the program, judged only in its total"


def adds_little(share: float, *, is_kernel: bool) -> str:
    return f"adds at most {share:.1%} to {'all kernels' if is_kernel else 'the total'}"
