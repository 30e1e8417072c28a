"""`clgauge plot`, and the input and output that it shares with `clgauge report`."""

import pytest
from PIL import Image

from in_process import command
from synthetic import entry, write_file, write_run

ROWS = {"launch/roundtrip/wall": 12e3, "launch/enqueue/wall": 4e3}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_real_results_give_time_and_bandwidth_against_size(bench, tmp_path):
    result = bench("--benchmark_filter=count/(tuned|host)", "--sizes=1Ki,64Ki,1Mi")
    done = command("plot", result.path, "-o", "my plots")
    assert (done.exit_code, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [
        f"my plots/count-{what}-by-size.png" for what in ("time", "bandwidth")
    ]
    for path in done.stdout.splitlines():
        with Image.open(tmp_path / path) as image:
            assert image.format == "PNG"
            assert (0x00, 0x72, 0xB2) in {colour for _, colour in image.convert("RGB").getcolors(2**20)}


def test_svg_whatever_the_users_matplotlib_settings(clgauge, tmp_path):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nbackend: QtAgg\nsvg.fonttype: path\n")
    assert clgauge("plot", write_run(tmp_path / "run", ROWS, noise=0), "--format", "svg").returncode == 0
    assert ">12 µs</text>" in (tmp_path / "plots/launch-time-bars.svg").read_text("utf-8")


def test_names_cannot_leave_the_folder_or_collide(tmp_path):
    families = ["..", "..\\..\\x", "Sort", "sort", "-rf", "名" * 300]
    rows = [entry(f"{family}/a/wall", 5) for family in families]
    done = command("plot", write_file(tmp_path / "in.json", rows), "-o", "deep/out", "--format", "svg")
    written = list(tmp_path.rglob("*.svg"))
    assert done.exit_code == 0
    assert {path.parent for path in written} == {tmp_path / "deep/out"}
    assert len({path.name.lower() for path in written}) == len(families)


def test_two_arguments_that_cannot_be_compared_say_so(tmp_path):
    done = command("plot", write_run(tmp_path / "a", ROWS), write_run(tmp_path / "b", {"other": 5}))
    assert done.exit_code == 0
    assert "Not taken as old against new" in done.stderr
    assert "no row in common" in done.stderr


@pytest.mark.parametrize(
    ("name", "content", "out", "cause"),
    [
        ("plot", '{"benchmarks": [', "out", "truncated"),
        ("plot", '{"benchmarks": []}', "out", "no rows"),
        ("plot", None, "in.json", "not a folder"),
        ("report", None, "in.json", "choose another name"),
        ("report", None, ".", "Is a directory"),
    ],
)
def test_bad_input_or_output_is_one_line_and_loses_nothing(tmp_path, name, content, out, cause):
    results = write_file(tmp_path / "in.json", [entry("a", 5)])
    if content:
        results.write_text(content)
    before = results.read_bytes()
    assert cause in command(name, "in.json", "-o", out).refusal
    assert (list(tmp_path.iterdir()), results.read_bytes()) == ([results], before)
