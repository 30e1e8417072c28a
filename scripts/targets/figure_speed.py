#!/usr/bin/env python3
"""Times `clgauge plot` and `clgauge report` against their targets.

Give it one process of the whole suite, as `bench --benchmark_out=suite.json` writes it. Copies of that
with a little noise stand for default runs under 1, 2 and 10 drivers, which would take hours to record.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MOST_SECONDS, MOST_MEGABYTES = 10, 5
PROCESSES = 20


def write_run(suite: Path, folder: Path, driver: int) -> Path:
    """Every tenth row is half as slow again under every other driver."""
    folder.mkdir(parents=True)
    for process in range(PROCESSES):
        result = json.loads(suite.read_bytes())
        result["context"] |= {"opencl.driver_version": f"1.{driver}", "clgauge.run": folder.name}
        for index, row in enumerate(result["benchmarks"]):
            factor = random.lognormvariate(0, 0.01) * (1.5 if index % 10 == 0 and driver % 2 else 1)
            row |= {key: row[key] * factor for key in row if key.endswith(("_ns", "_time"))}
            row["turns"] = [[time_ns * factor, *canaries] for time_ns, *canaries in row.get("turns", [])]
            row |= {key: row[key] / factor for key in row if key.endswith("_per_second")}
        (folder / f"{process}.json").write_text(json.dumps(result))
    return folder


def seconds(*arguments: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "clgauge", *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def meets_targets(title: str, results: list[Path], out: Path) -> bool:
    page = out / "report.html"
    plot, report = seconds("plot", *results, "-o", out), seconds("report", *results, "-o", page)
    megabytes, figures = page.stat().st_size / 1e6, len(list(out.glob("*.png")))
    met = max(plot, report) <= MOST_SECONDS and megabytes < MOST_MEGABYTES
    print(
        f"{title:<12} {figures:3} figures  plot {plot:4.1f} s  report {report:4.1f} s  "
        f"page {megabytes:.2f} MB  {'met' if met else 'MISSED'}"
    )
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, metavar="SUITE.json")
    suite = parser.parse_args().suite
    random.seed(1)
    with tempfile.TemporaryDirectory() as scratch:
        runs = [write_run(suite, Path(scratch, f"run{driver}"), driver) for driver in range(10)]
        cases = {"one run": runs[:1], "two runs": runs[:2], "ten drivers": runs}
        met = [meets_targets(title, results, Path(scratch, title)) for title, results in cases.items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
