"""Choosing rows of bench, and what a failed one looks like."""

import re

ROUNDTRIP = "launch/roundtrip/wall"
BRIEF = ["--trials=2", "--benchmark_min_time=0"]
SMALL = ["--sizes=100003", *BRIEF]


def only(*rows):
    return f"--benchmark_filter=^({'|'.join(rows)})(/|$)"


def assert_all_failed(done, cause="wrong answer"):
    assert done.returncode == 1, done.stdout + done.stderr
    assert done.having("error_occurred") == set(done.rows) - done.having("skipped")
    for name in done.having("error_occurred"):
        entry = done.rows[name]
        assert re.search(cause, entry["error_message"]), name
        assert entry["real_time"] == 0
        assert not {"median_ns", "bytes_per_second", "items_per_second"} & set(entry)
    assert not re.search(
        r"\d [nµum]s\b", re.sub(r"(start|end|timer of|gives|took) [\d.]+ [num]s", "", done.stdout)
    )
