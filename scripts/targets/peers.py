"""Prints the kernels' speed against other libraries', and the suite's spread, time and memory.

python scripts/targets/peers.py build/bench_peers      # or build/bench, which has few of the peers
python scripts/targets/peers.py build/bench_peers --algorithms-only
"""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import typer
from scorecard import is_gpu, print_heading, print_row, run_bench, run_timed

from clgauge.results.process import Process
from clgauge.units import format_time

ODD_SIZES = (1_000_003, 50_000_017)
SIZES = sorted((2**10, 2**16, 2**20, 2**24, 2**26, *ODD_SIZES))


@dataclass
class Match:
    ours: str
    peer: str
    n: int
    factor: float


def gpu_matches(sizes: list[int]) -> Iterator[Match]:
    yield from (Match("count/tuned/wall", "count/boost/wall", n, 5 if n <= 2**24 else 2) for n in sizes)
    yield from (Match("count/tuned/wall", "count/thrust/wall", n, 2) for n in sizes if 2**16 <= n <= 2**20)
    for clock in ("wall", "device"):
        yield from (Match(f"count/tuned/{clock}", f"count/cub/{clock}", n, 1) for n in sizes)
    large = [n for n in sizes if n >= 2**24]
    yield from (Match("vector_add/tuned/device", "vector_add/thrust/device", n, 1) for n in large)
    yield from (Match("vector_add/tuned/wall", "vector_add/boost/wall", n, 1.2) for n in large)
    yield from (Match("pi/tuned/wall", "pi/thrust/wall", n, 3.5) for n in (*ODD_SIZES, 2**32))


def cpu_matches(sizes: list[int]) -> Iterator[Match]:
    yield from (Match("count/tuned/wall", "count/boost/wall", n, 2 if n <= 2**16 else 1) for n in sizes)
    yield from (Match("vector_add/tuned/wall", "vector_add/boost/wall", n, 1.3) for n in sizes if n >= 2**24)
    yield from (Match("pi/tuned/wall", "pi/plain/wall", n, 3) for n in (*ODD_SIZES, 2**26))


def algorithm_matches(gpu: bool) -> Iterator[Match]:
    """A factor of 0 sets no target."""

    def match(name: str, peer: str, n: int, factor: float) -> Match:
        return Match(f"algorithm/{name}/wall", f"algorithm/{name}_{peer}/wall", n, factor)

    for side in (4096, 3001):
        yield match("matrix_product", "clblast", side**2, 1.5 if gpu else 1)
        if gpu:
            yield match("matrix_product", "cublas", side**2, 0.75)
    for name in ("scan", "sort") if gpu else ():
        yield from (match(name, "boost", 2**24, 2), match(name, "cub", 2**24, 0))


def row_names(matches: list[Match]) -> list[str]:
    return list(
        dict.fromkeys(f"{stem}/n:{match.n}" for match in matches for stem in (match.ours, match.peer))
    )


def rows_flag(names: list[str]) -> str:
    return f"--benchmark_filter=^({'|'.join(names)})$"


def counter(process: Process, name: str, field: str) -> float:
    return float((process.rows[name].fields or {}).get(field, 0))


def score_matches(process: Process, matches: list[Match]) -> None:
    print_heading(process, "Work", "Against", "Ours", "Theirs", "Speed-up")
    for match in matches:
        ours, peer = (process.rows.get(f"{stem}/n:{match.n}") for stem in (match.ours, match.peer))
        if not (ours and peer):
            continue
        ratio, share = peer.time_ns / ours.time_ns, counter(process, ours.name, "share_of_peak")
        may_be_at_peak = is_gpu(process) and match.peer == "count/boost/wall" and match.n > 2**24
        print_row(
            f"`{match.ours}` at {match.n:,}",
            match.peer.split("/")[1],
            format_time(ours.time_ns),
            format_time(peer.time_ns),
            f"{ratio:.2f}x" + (f", {share:.0%} of peak" if share else ""),
            target=f"{match.factor}x" * bool(match.factor) + " or 95% of peak" * may_be_at_peak,
            met=ratio >= match.factor or (may_be_at_peak and share >= 1 / 1.05),
        )


def score_algorithms(bench: Path, flags: list[str], gpu: bool, repetitions: int) -> None:
    """At sizes that are given, so that no row does only a portion. On a CPU, one trial takes seconds."""
    matches = list(algorithm_matches(gpu))
    sizes = ",".join(map(str, sorted({match.n for match in matches})))
    turns = [f"--benchmark_repetitions={repetitions}", "--benchmark_enable_random_interleaving"]
    rows = [rows_flag(row_names(matches)), f"--sizes={sizes}"]
    score_matches(run_bench(bench, *flags, *rows, *(turns if gpu else ["--trials=1"]))[0], matches)


def score_kernels(bench: Path, flags: list[str], gpu: bool) -> None:
    sizes = [*SIZES, 2**28] if gpu else SIZES
    matches = list(gpu_matches(sizes) if gpu else cpu_matches(sizes))
    long_pi, add, copy = (
        f"pi/tuned/wall/n:{2**32}",
        f"vector_add/tuned/device/n:{sizes[-1]}",
        f"transfer/copy/device/n:{sizes[-1]}",
    )
    process, _ = run_bench(
        bench,
        *flags,
        rows_flag([*row_names(matches), long_pi, add, copy]),
        f"--sizes={','.join(map(str, [*sizes, 2**32]))}",
        "--benchmark_enable_random_interleaving",
    )

    score_matches(process, matches)

    print_heading(process, "Figure", "Measured")
    error = counter(process, long_pi, "error")
    print_row("Error of `pi/tuned` at 2^32 terms", f"{error:.1e}", target="1e-12", met=error <= 1e-12)
    of_copy = counter(process, add, "bytes_per_second") / counter(process, copy, "bytes_per_second")
    print_row("`vector_add/tuned` over the driver's copy", f"{of_copy:.1%}", target="97%", met=of_copy > 0.97)


def score_engine(bench: Path, flags: list[str]) -> None:
    """In many short turns, because a launch's time wanders by more than the difference."""
    names = ["launch/roundtrip/wall", "launch/bare_loop/wall"]
    turns = ["--benchmark_repetitions=30", "--benchmark_enable_random_interleaving"]
    ours, bare = map(run_bench(bench, *flags, rows_flag(names), *turns)[0].rows.get, names)
    if ours and bare:
        added = ours.time_ns / bare.time_ns - 1
        print_row("What the engine adds to a roundtrip", f"{added:.1%}", target="2%", met=added < 0.02)


def score_spread(bench: Path, flags: list[str], gpu: bool, processes: int) -> None:
    large = 2**28 if gpu else 2**26
    limits = {
        "launch/roundtrip/wall": 0.02,
        "launch/start_to_end/device": 0.02,
        "launch/batch/wall": 0.02,
        f"count/tuned/device/n:{large}": 0.003,
        f"vector_add/tuned/device/n:{large}": 0.003,
        f"pi/tuned/device/n:{2**32 if gpu else large}": 0.003,
    }
    samples = [run_bench(bench, *flags, rows_flag(list(limits)))[0] for _ in range(processes)]
    for name, limit in limits.items():
        times = [sample.rows[name].time_ns for sample in samples]
        spread = statistics.stdev(times) / statistics.mean(times)
        target = f"{limit:.1%}" if gpu else ""
        print_row(f"Spread of `{name}`", f"{spread:.2%}", target=target, met=spread <= limit)


def score_memory(bench: Path, flags: list[str]) -> None:
    """In the host's memory, which on a CPU device holds the buffers too."""

    def peak(*more: str) -> int:
        return run_bench(bench, *flags, "--benchmark_dry_run", *more)[1].peak_bytes

    n = 2**26
    rows = "--benchmark_filter=^(count|vector_add)/(tuned|boost)"
    share = (peak(rows) - peak(rows, "--sizes=1")) / (12 * n)  # less the driver's own
    print_row("Peak memory over the largest row's data", f"{share:.2f}x", target="1.5x", met=share < 1.5)
    row = [f"--sizes={2**22}", "--benchmark_filter=vector_add/tuned/wall"]
    growth = peak(*row, "--benchmark_repetitions=100") / peak(*row) - 1
    print_row("Its growth over 100 repetitions", f"{growth:+.1%}", target="flat, 5%", met=growth < 0.05)


def score_seconds(label: str, seconds: float, limit: float) -> None:
    print_row(label, f"{seconds:.1f} s", target=f"{limit} s", met=seconds <= limit)


def main(
    bench: Path,
    device: str = "",
    repetitions: int = 3,
    processes: int = 8,
    default_run: bool = False,
    algorithms_only: bool = False,
) -> None:
    flags = [f"--device={device}"] if device else []
    gpu = is_gpu(run_bench(bench, *flags, rows_flag(["launch/roundtrip/wall"]))[0])
    score_algorithms(bench, flags, gpu, repetitions)
    if algorithms_only:
        return
    counts = [run_bench(bench, *flags, "--benchmark_filter=count/(boost|tuned|host)") for _ in range(3)]
    score_kernels(bench, [*flags, f"--benchmark_repetitions={repetitions}"], gpu)
    score_engine(bench, flags)
    score_spread(bench, flags, gpu, processes)
    if not gpu:
        score_memory(bench, flags)
    score_seconds(
        "`bench --benchmark_filter=count`", statistics.median(usage.seconds for _, usage in counts), 5
    )
    suite = run_bench(bench, *flags, "--benchmark_filter=-/(thrust|cub|cuda_.*|bare_loop)/")[1]
    score_seconds("`bench`, the whole suite", suite.seconds, 30 if gpu else 90)
    if default_run:
        with tempfile.TemporaryDirectory() as folder:
            run = run_timed(sys.executable, "-m", "clgauge", "run", "--out", folder, "--", *flags)
        score_seconds("`clgauge run`", run.seconds, 150 if gpu else 300)


if __name__ == "__main__":
    typer.run(main)
