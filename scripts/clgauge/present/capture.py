"""What a capture holds, for the console and for its own README."""

from collections.abc import Iterator

from clgauge.record.capture import Capture
from clgauge.units import counted, format_rate

PRIVACY = (
    "It holds the program's kernel code and the data in its buffers and images, which may be yours. "
    "Only you can read it. Look through it before you pass it on."
)
_SHOWN = 10


def summary(capture: Capture, everything: bool) -> Iterator[str]:
    """The kernels with the greatest shares, and all that need a remark or are left out."""
    size = format_rate(capture.size_bytes).removesuffix("/s")
    yield f"Captured {counted(len(capture.kernels), 'kernel')}, in {size}. Shares of the time on the device:"
    shown = [
        kernel for at, kernel in enumerate(capture.kernels) if everything or at < _SHOWN or kernel.remarks
    ]
    for kernel in shown:
        yield f"{kernel.share:7.1%}  {'; '.join([kernel.label, *kernel.remarks])}"
    if rest := len(capture.kernels) - len(shown):
        yield f"{'':9}and {rest} more"
    if capture.left_out:
        yield f"{counted(len(capture.left_out), 'kernel')} cannot be replayed:"
    for name, reason, share in capture.left_out:
        yield f"{share:7.1%}  {name}: {reason}"
    if capture.reached_limit:
        yield "The capture stopped at its size limit. Give the program a smaller input, or raise --limit."
    if capture.ending:
        yield f"The program {capture.ending}. The capture holds what it had launched until then."


def readme(capture: Capture) -> str:
    replay = "`bench --kernel=THIS_FOLDER` replays it. Each .json file is a kernel to edit or delete."
    lines = ["This folder was made by `clgauge capture`.", PRIVACY, replay, "", *summary(capture, True)]
    return "\n".join(lines) + "\n"
