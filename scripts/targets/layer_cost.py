"""What the layer adds to a call and to real programs, and whether its memory grows.

    python scripts/targets/layer_cost.py --python VENV/bin/python

That Python needs opencv-python-headless, pyopencl and pyvkfft; ffmpeg and hashcat are taken from the PATH. A
program that does not run is reported as such. Runs with and without the layer alternate, with warm caches.
"""

import hashlib
import math
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from scipy import stats
from scorecard import print_row

from clgauge.record.drivers import SYSTEM, Driver, find_driver
from clgauge.record.layer import find_layer, watch
from clgauge.record.program import Finished, run_program

_OPENCV = """
import cv2, numpy
image = cv2.UMat(numpy.random.default_rng(1).integers(0, 256, (480, 640, 3), numpy.uint8))
for _ in range(40):
    gray = cv2.cvtColor(cv2.GaussianBlur(image, (5, 5), 1), cv2.COLOR_BGR2GRAY)
    edges = cv2.Sobel(cv2.resize(gray, (320, 240)), cv2.CV_8U, 1, 0)
    cv2.threshold(edges, 9, 255, cv2.THRESH_BINARY)[1].get()
"""
_PYVKFFT = """
import numpy, pyopencl, pyopencl.array
from pyvkfft.fft import fftn, ifftn
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
values = pyopencl.array.to_device(queue, numpy.ones((256, 256), numpy.complex64))
for _ in range(200):
    ifftn(fftn(values, values), values)
values.get()
"""
_FFMPEG = (
    "ffmpeg -nostdin -init_hw_device opencl=cl -filter_hw_device cl -f lavfi -i testsrc2=s=320x240:d=1 -vf "
    "format=yuv420p,hwupload,unsharp_opencl,avgblur_opencl,sobel_opencl,hwdownload,format=yuv420p -f null -"
)
# A fixed search, since `hashcat -b` runs for a fixed time.
_HASHCAT = (
    "hashcat -m 0 -a 3 -O -D 1,2 --force --potfile-disable --restore-disable --logfile-disable "
    f"{hashlib.md5(b'zqxjk', usedforsecurity=False).hexdigest()} ?l?l?l?l?l"
)
_LEAST_PAIRS = 4


class Trials:
    def __init__(self, driver: Driver | None, scratch: Path, seconds: float) -> None:
        self._driver, self._scratch, self._seconds = driver, scratch, seconds
        self.calls = self.launches = 0  # in the latest run under the layer

    def run(self, command: list[str], watched: bool) -> Finished:
        settings = {"OPENCV_OPENCL_DEVICE": os.environ.get("OPENCV_OPENCL_DEVICE", ":ALL:")}
        if watched:
            run = watch(command, self._driver, self._scratch, settings)
            self.calls, self.launches = (
                sum(tally.count for tally in each.values()) for each in (run.seen.calls, run.seen.kernels)
            )
            return run
        loading = self._driver.environment(os.environ) if self._driver else {}
        return run_program(command, {**os.environ, **settings, **loading}, self._scratch, None, quiet=True)

    def pairs(self, measure: Callable[[bool], dict[str, float]]) -> Iterator[list[dict[str, float]]]:
        """Without the layer and with it, measured in random order."""
        deadline, done = time.monotonic() + self._seconds, 0
        while done < _LEAST_PAIRS or time.monotonic() < deadline:
            found = {watched: measure(watched) for watched in random.sample([False, True], 2)}
            done += 1
            yield [found[False], found[True]]

    def sample(self, launches: int, watched: bool) -> dict[str, float]:
        """What the sample program says of itself."""
        program, said = find_layer().with_name("sample_program"), self._scratch / "said"
        words = ["sh", "-c", f'exec "$0" cost=1 launches={launches} >"$1"', str(program), str(said)]
        if ending := self.run(words, watched).ending:
            raise SystemExit(f"{program} {ending}; build with -DCLGAUGE_TESTS=ON")
        return {name: float(value) for name, value in map(str.split, said.read_text().splitlines())}


def calls_and_memory(trials: Trials) -> None:
    trials.sample(10, watched=False)
    pairs = list(trials.pairs(lambda watched: trials.sample(50_000, watched)))
    for call in ("clSetKernelArg", "clEnqueueNDRangeKernel"):
        added = statistics.median(watched[call] - alone[call] for alone, watched in pairs)
        alone_ns = statistics.median(alone[call] for alone, _ in pairs)
        cells = f"{alone_ns:.0f} ns", f"{added:+.0f} ns", f"median of {len(pairs)} pairs"
        print_row(f"`{call}`", *cells, target="under 1 µs", met=added < 1000)
    alone, watched = (
        trials.sample(500_000, side)["memory"] - statistics.median(pair[side]["memory"] for pair in pairs)
        for side in (False, True)
    )
    cells = f"{alone:+.0f} KiB", f"{watched - alone:+.0f} KiB", "from 50,000 to 500,000 launches"
    print_row("growth in memory", *cells, target="none (under 1 MiB)", met=watched - alone < 1024)


def real_program(trials: Trials, name: str, command: list[str]) -> None:
    if (ending := trials.run(command, watched=True).ending) or not trials.launches:
        print_row(name, "", "", ending or "launched no kernel", target="under 3%", met=False)
        return
    pairs = list(trials.pairs(lambda watched: {"wall": trials.run(command, watched).wall_ns}))
    logs = [math.log(watched["wall"] / alone["wall"]) for alone, watched in pairs]
    change, margin = statistics.fmean(logs), stats.t.ppf(0.975, len(logs) - 1) * stats.sem(logs)
    print_row(
        name,
        f"{statistics.median(alone['wall'] for alone, _ in pairs) / 1e9:.2f} s",
        f"{math.expm1(change):+.1%} ± {margin:.1%}",
        f"{len(pairs)} pairs, 95%; {trials.calls} calls, {trials.launches} launches",
        target="under 3%",
        met=math.expm1(change) < 0.03,
    )


def main(
    driver: str = SYSTEM,
    python: Annotated[str, typer.Option(help="The Python that has OpenCV and pyvkfft.")] = sys.executable,
    seconds: Annotated[float, typer.Option(help="For each program.")] = 35,
    only: Annotated[list[str] | None, typer.Option(help="calls, ffmpeg, opencv, pyvkfft or hashcat.")] = None,
) -> None:
    programs = {
        "ffmpeg": ["sh", "-c", _FFMPEG],
        "opencv": [python, "-c", _OPENCV],
        "pyvkfft": [python, "-c", _PYVKFFT],
        "hashcat": ["sh", "-fc", _HASHCAT],
    }
    print(f"| What | Alone | Added | Method | Target | Met |\n{'|---' * 6}|")
    with tempfile.TemporaryDirectory() as scratch:
        chosen = find_driver(driver)
        if not only or "calls" in only:
            calls_and_memory(Trials(chosen, Path(scratch), seconds / 4))
        for name, command in programs.items():
            if not only or name in only:
                real_program(Trials(chosen, Path(scratch), seconds), name, command)


if __name__ == "__main__":
    typer.run(main)
