"""The command that `compare` prints, run by a shell against the real `bench`."""

import json

import pytest

from in_process import command
from programs import execute, strict_json


@pytest.mark.parametrize(
    "flags",
    [
        ["--benchmark_filter=^launch/roundtrip/"],
        ["--benchmark_filter=^count/tuned/wall", "--sizes=1000,10000", "--trials=3"],
    ],
)
def test_the_command_measures_that_row_alone_and_as_before(bench, tmp_path, kernel_cache, flags):
    old = bench(*flags)
    document = strict_json(old.path)
    name = document["benchmarks"][0]["name"]
    document["benchmarks"][0]["error_occurred"] = True
    (tmp_path / "new.json").write_text(json.dumps(document))

    line = command("compare", old.path, tmp_path / "new.json", "--format=json").rows[name]["reproduce"]
    done = execute(
        "sh", "-c", f'{line} --benchmark_out=again.json --kernel_cache="$0"', kernel_cache, cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr
    again = strict_json(tmp_path / "again.json")
    assert [row["name"] for row in again["benchmarks"]] == [name]
    assert again["context"]["opencl.device_id"] == old.context["opencl.device_id"]
    assert {flag for flag in flags if flag.startswith("--trials")} <= {*again["context"]["clgauge.arguments"]}
