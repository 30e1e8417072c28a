"""The command that `compare` prints, run by a shell against the real `bench`."""

import json
import os
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clgauge.record.privacy import recorded_value
from clgauge.results.reproduce import assignment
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


def value_in_a_shell(name, recorded, env):
    return execute("sh", "-c", f"{assignment(name, recorded)} printenv {name}", env=env).stdout[:-1]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(
            [
                "/home/an n",
                "/home/an n2",
                "/",
                ":",
                " ",
                "'",
                '"',
                "\\",
                "\n",
                "~",
                "$PATH",
                "$HOMER",
                "$(id)",
                "`id`",
                "${PATH:+:$PATH}",
            ]
        )
    ).map("".join)
)
def test_a_recorded_setting_comes_back_as_it_was_and_its_text_stays_text(value):
    with patch.dict(os.environ, HOME="/home/an n"):
        recorded = recorded_value("SETTING", value)
        assert value_in_a_shell("SETTING", recorded, {}) == value
    assert "/home/an n/" not in recorded


@pytest.mark.parametrize(("there", "expected"), [("/theirs", "/opt/lib:/theirs"), ("", "/opt/lib")])
def test_a_search_path_goes_on_with_that_of_whoever_reproduces(monkeypatch, there, expected):
    monkeypatch.setenv("SEARCH", "/mine")
    recorded = recorded_value("SEARCH", "/opt/lib:/mine")

    assert value_in_a_shell("SEARCH", recorded, {"SEARCH": there}) == expected


def test_a_secret_comes_from_the_environment_of_whoever_reproduces():
    assert (
        value_in_a_shell("API_TOKEN", recorded_value("API_TOKEN", "mine"), {"API_TOKEN": "theirs"})
        == "theirs"
    )
