"""Made-up rows in every shape that `bench` writes, and the figures that they give."""

from clgauge.model.gate import Gate
from clgauge.present.figures.choose import choose_charts
from clgauge.present.study import read_study
from synthetic import entry, write_run

MEMORY_PEAK, FP32_PEAK = 4e12, 60e12
PEAKS = {"clgauge.peak.memory": MEMORY_PEAK, "clgauge.peak.fp32": FP32_PEAK, "clgauge.peak.fp64": 30e12}
CACHE_BYTES = 2**26
SIZES = (2**10, 2**16, 2**20, 2**24, 2**28)


def moving(name, size, bytes_per_second=MEMORY_PEAK, overhead_ns=0, **fields):
    """A row that moves `size` bytes through device memory."""
    time_ns = overhead_ns + 1e9 * size / bytes_per_second
    fields = {"cache": "warm" if size <= CACHE_BYTES else "exceeded", "limit": "memory", **fields}
    return entry(name, time_ns, bytes_per_second=1e9 * size / time_ns, **fields)


def computing(name, per_second, unit="FLOP", **fields):
    return entry(name, 1e6, items_per_second=per_second, item_unit=unit, **fields)


def count():
    variants = {"boost/wall": (0.6, 80e3), "tuned/wall": (0.98, 15e3), "tuned/device": (0.99, 4e3)}
    for n in SIZES:
        yield moving(f"count/host/wall/n:{n}", 4 * n, 1e10, 50, limit=None)
        for variant, (share, overhead_ns) in variants.items():
            yield moving(f"count/{variant}/n:{n}", 4 * n, share * MEMORY_PEAK, overhead_ns)


def transfer():
    for index, kind in enumerate(("pageable", "pageable_async", "pinned", "pinned_async")):
        for way in ("read", "write"):
            for n in (1, 2**25) if "async" in kind else (1, 2**18, 2**25):
                name = f"transfer/{way}_{kind}/wall/n:{n}"
                yield moving(name, 4 * n, 8e9 * (1 + index), 9e3, cache=None, limit=None)


def pi():
    yield computing(f"pi/one_group/wall/n:{2**20}", 3e9, "term")
    for n in (2**16, 2**24, 2**32):
        yield computing(f"pi/tuned/wall/n:{n}", 1e3 * n, "term", limit="fp64")


def launch():
    for index, variant in enumerate(("enqueue", "roundtrip", "rebuild_binary", "create_context")):
        yield entry(f"launch/{variant}/wall", 900 * 20**index, description=f"What {variant} measures.")
    yield computing("launch/batch/wall", 2e5, "launch")
    yield computing("launch/event_chain/wall", 1e5, "launch")


def memory():
    for index, variant in enumerate(("copy", "triad", "dot")):
        yield moving(f"memory/{variant}/device/n:{2**28}", 2**31, MEMORY_PEAK * (1 - index / 40))
    yield moving(f"memory/image/device/n:{2**20}", 2**22)
    yield moving(f"memory/local/device/width:4/n:{2**33}", 2**35, 10 * MEMORY_PEAK, cache=None, limit=None)
    for power in range(13, 29, 3):
        load_ns = 20 if power < 18 else 150 if power < 26 else 400
        yield computing(f"memory/latency/device/bytes:{2**power}", 1e9 / load_ns, "load")


def compute():
    for kind in ("fp32", "fp64"):
        yield computing(f"compute/{kind}/device/width:4/n:{2**36}", PEAKS[f"clgauge.peak.{kind}"], limit=kind)
    for flops in (2, 16, 128, 512):
        rate = 0.95 * min(FP32_PEAK, MEMORY_PEAK * flops / 4)
        yield computing(
            f"compute/roofline/device/flops:{flops}/n:{2**28}", rate, bytes_per_second=rate * 4 / flops
        )


def by_name(*entries):
    """Of two entries with one name, the later."""
    return {each["name"]: each for each in entries}


def suite():
    return by_name(*count(), *transfer(), *pi(), *launch(), *memory(), *compute())


def slowed(rows, part_of_name, factor):
    """The rows, with those whose names hold this text taking `factor` times as long."""

    def slow(row):
        rates = {key: row[key] / factor for key in row if key.endswith("_per_second")}
        return row | rates | {"real_time": row["real_time"] * factor}

    return {name: slow(row) if part_of_name in name else row for name, row in rows.items()}


def write_drivers(folder, *runs, **options):
    """One run for each of the drivers 5.8, 5.9, 5.10, ..."""
    return [
        write_run(
            folder / f"5.{8 + day}", rows, version=f"5.{8 + day}", day=day, **{"context": PEAKS, **options}
        )
        for day, rows in enumerate(runs)
    ]


def charts_of(*paths, across_devices=False):
    return {chart.name: chart for chart in choose_charts(read_study(paths, Gate(), across_devices))}
