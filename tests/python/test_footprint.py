"""A change in a kernel's memory or binary size is shown beside its slower row."""

import json

import pytest

from clgauge.present.formats import Format
from synthetic import entry

ROW = "algorithm/live_values/device/n:1024"


def row(time_ns, private=0, local=1024, binary=10_000):
    sizes = {"private_memory_bytes": private, "local_memory_bytes": local, "binary_bytes": binary}
    return {ROW: entry(ROW, time_ns, **sizes)}


def judged(done):
    [record] = json.loads(done.stdout)["rows"]
    return record


@pytest.mark.parametrize("format", list(Format))
def test_every_format_names_what_changed_and_nothing_else(compare, format):
    done = compare(row(1e6), row(2e6, private=1536, binary=14_000), f"--format={format.value}")

    text = " ".join(done.stdout.split())
    assert done.exit_code == 1
    assert "private memory went from 0 to 1,536 bytes; binary size went from 10,000 to 14,000 bytes" in text
    assert "local memory" not in text


def test_a_change_alone_is_no_regression_but_is_in_the_json(compare):
    record = judged(compare(row(1e6), row(1e6, local=2048), "--format=json"))

    assert (record["exit_code"], record["reason"]) == (0, "")
    assert record["footprint"] == {"local_memory_bytes": [1024, 2048]}


@pytest.mark.parametrize(
    "old", [row(1e6, binary=10_100), {ROW: 1e6}, row(1e6, private="0", local=None, binary=-1)]
)
def test_a_small_change_in_a_binary_or_a_side_without_sizes_says_nothing(compare, old):
    record = judged(compare(old, row(2e6), "--format=json"))

    assert (record["verdict"], record["reason"], record["footprint"]) == ("slower", "", None)
