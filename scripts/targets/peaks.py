"""Prints the peaks of inline PTX against the same instructions through CUDA, and the rank of memory/read.

python scripts/targets/peaks.py build/bench_peers --device nvidia
"""

from pathlib import Path

import typer
from scorecard import print_heading, print_row, run_bench

from clgauge.results.process import Process

INSTRUCTIONS = "^compute/(cuda_)?(fp16|int_dot|tensor_)"
# The rows that stream through memory, at their largest default size.
STREAMS = (
    r"^(memory/(copy|triad|dot|read|write|image)|(count|vector_add)/tuned|transfer/copy)/device/.*n:[0-9]{9}"
)


def rates(process: Process, field: str) -> dict[str, float]:
    """By row, of those that were measured."""
    return {
        name: float(rate) for name, row in process.rows.items() if (rate := (row.fields or {}).get(field))
    }


def score_instructions(process: Process) -> None:
    operations = rates(process, "items_per_second")
    print_heading(process, "Row", "OpenCL", "CUDA", "Ratio")
    for name, ours in operations.items():
        if "/cuda_" in name:
            continue
        theirs = operations[name.replace("compute/", "compute/cuda_").replace("/width:4", "")]
        figures = [f"{rate / 1e12:,.1f} Top/s" for rate in (ours, theirs)]
        print_row(f"`{name}`", *figures, f"{ours / theirs:.1%}", target="97%", met=ours >= 0.97 * theirs)


def score_read(process: Process) -> None:
    bandwidths = rates(process, "bytes_per_second")
    read = max(rate for name, rate in bandwidths.items() if name.startswith("memory/read/"))
    print_heading(process, "Row", "Bandwidth", "Of `memory/read`")
    for name, rate in bandwidths.items():
        print_row(
            f"`{name}`", f"{rate / 1e9:,.0f} GB/s", f"{rate / read:.1%}", target="100%", met=rate <= read
        )


def main(bench: Path, device: str = "", repetitions: int = 3) -> None:
    flags = [f"--benchmark_repetitions={repetitions}", "--benchmark_enable_random_interleaving"]
    flags += [f"--device={device}"] if device else []
    score_instructions(run_bench(bench, *flags, f"--benchmark_filter={INSTRUCTIONS}")[0])
    score_read(run_bench(bench, *flags, f"--benchmark_filter={STREAMS}")[0])


if __name__ == "__main__":
    typer.run(main)
