"""Made-up rows in every shape that `bench` writes, about as many as a default run has."""

from synthetic import entry

MEMORY_PEAK, FP32_PEAK = 4e12, 60e12
PEAKS = {"clgauge.peak.memory": MEMORY_PEAK, "clgauge.peak.fp32": FP32_PEAK}
CACHE_BYTES = 2**26


def moving(name, size, bytes_per_second=MEMORY_PEAK, overhead_ns=0, **fields):
    """A row that moves `size` bytes through device memory."""
    time_ns = overhead_ns + 1e9 * size / bytes_per_second
    cache = "warm" if size <= CACHE_BYTES else "exceeded"
    fields = {"cache": cache, "limit": "memory", **fields}
    return entry(name, time_ns, bytes_per_second=1e9 * size / time_ns, **fields)


def computing(name, per_second, unit="FLOP", **fields):
    return entry(name, 1e6, items_per_second=per_second, item_unit=unit, **fields)


def staircase():
    for power in range(12, 30):
        load_ns = 20 if power < 18 else 150 if power < 26 else 400
        yield computing(f"memory/latency/device/bytes:{2**power}", 1e9 / load_ns, "load")


def roofline():
    for flops in (1, 4, 16, 64, 256, 1024):
        rate = 0.95 * min(FP32_PEAK, MEMORY_PEAK * flops / 8)
        name = f"compute/roofline/device/flops_per_element:{flops}"
        yield computing(name, rate, bytes_per_second=rate * 8 / flops)


def _sweeps():
    variants = {"boost/wall": (0.6, 80e3), "tuned/wall": (0.98, 15e3), "tuned/device": (0.99, 4e3)}
    for family in ("count", "vector_add", "ndrange"):
        for n in (2**power for power in range(10, 29, 3)):
            yield moving(f"{family}/host/wall/n:{n}", 4 * n, 1e10, 50, cache=None, limit=None)
            for variant, (share, overhead_ns) in variants.items():
                yield moving(f"{family}/{variant}/n:{n}", 4 * n, share * MEMORY_PEAK, overhead_ns)
    kinds = [
        f"{way}_{memory}" for way in ("read", "write") for memory in ("pageable", "pinned", "pinned_async")
    ]
    for index, kind in enumerate([*kinds, "map", "unmap", "copy", "fill"]):
        for n in (1, 2**10, 2**20, 2**28):
            yield moving(f"transfer/{kind}/wall/n:{n}", 4 * n, 8e9 * (1 + index), 9e3, cache=None, limit=None)
    for index, variant in enumerate(("one_group", "plain", "tuned")):
        for n in (2**16, 2**24, 2**32):
            time_ns = 2e4 + n / 30**index
            yield entry(
                f"pi/{variant}/wall/n:{n}", time_ns, items_per_second=1e9 * n / time_ns, item_unit="term"
            )


def _others():
    for index, variant in enumerate(("enqueue", "batch", "roundtrip", "event", "rebuild_binary", "context")):
        yield entry(f"launch/{variant}/wall", 900 * 7**index)
    for arguments in (0, 4, 16):
        yield entry(f"launch/arguments/wall/arguments:{arguments}", 9e3 + 70 * arguments)
    for index, variant in enumerate(("binary", "source_cached", "source_cold", "large")):
        yield entry(f"build/{variant}/wall", 4e5 * 12**index)
    for index, variant in enumerate(("copy", "scale", "add", "triad", "dot")):
        yield moving(f"memory/{variant}/device/n:{2**28}", 2**31, MEMORY_PEAK * (1 - index / 40))
    for step in (1, 4, 16):
        yield moving(f"memory/read/device/width:{step}/n:{2**28}", 2**30, MEMORY_PEAK * (0.8 + step / 80))
        yield moving(f"memory/strided/device/stride:{step}", 2**28, MEMORY_PEAK / step)
        for index, kind in enumerate(("fp32", "fp64", "int8", "int32")):
            rate = FP32_PEAK * (0.9 + step / 160) / (1 + index)
            fields = {"limit": kind} if kind.startswith("fp") else {"unit": "op"}
            yield computing(f"compute/{kind}/device/width:{step}", rate, **fields)


def by_name(*entries):
    return {each["name"]: each for each in entries}


def suite():
    return by_name(*_sweeps(), *_others(), *staircase(), *roofline())


def slowed(rows, part_of_name, factor):
    """The rows, with those whose names hold this text taking `factor` times as long."""

    def slow(row):
        rates = {key: row[key] / factor for key in row if key.endswith("_per_second")}
        return row | rates | {"real_time": row["real_time"] * factor}

    return {name: slow(row) if part_of_name in name else row for name, row in rows.items()}
