"""`clgauge report --anonymous`."""

import base64
import re

import pytest

from clgauge.model.gate import Gate
from clgauge.present.study import read_study
from clgauge.results.anonymous import anonymize
from clgauge.results.reading import read_results
from in_process import command
from synthetic import failed, write_file, write_run
from synthetic_suite import by_name

PRIVATE = ("secret", "kestrel", "example.org", "5d1c")


def private_context(host):
    return {
        "host_name": f"{host}.example.org",
        "opencl.device_id": "GPU-5d1c-77",
        "clgauge.device": "GPU-5d1c-77",
        "executable": "/home/secret/build/bench",
        "clgauge.label": f"on {host}",
        "clgauge.arguments": ["--kernel=my secret/blur", "--build_options=-I/secret -DX=1", "--sizes=8"],
        "clgauge.environment": f"OCL_ICD_VENDORS='/opt/a secret/{host}.so'",
        "env.LD_LIBRARY_PATH": f"$HOME/secret dir/{host}",
        "env.CUDA_VISIBLE_DEVICES": "GPU-5d1c-77",
        "notes": [f"C:\\Users\\secret\\{host}", {"where": host.upper()}],
    }


def all_text(page):
    text = page.read_text("utf-8")
    images = re.findall(r"base64,([^\"]+)", text)
    shown = [re.sub(r"base64,[^\"]+", "", text), *(base64.b64decode(image).decode() for image in images)]
    return " ".join(shown).lower()


@pytest.fixture
def sides(tmp_path):
    rows = {"a/b/wall": 100, "a/c/wall": 100}
    broken = by_name(failed("a/c/wall", "/tmp/secret/k.cl:3: error on kestrel2"))
    return (
        write_run(tmp_path / "secret-old", rows, processes=2, context=private_context("kestrel1")),
        write_run(tmp_path / "secret-new", rows | broken, version="2.0", context=private_context("kestrel2")),
    )


def test_neither_the_page_nor_its_figures_name_a_host_a_device_or_a_path(tmp_path, sides):
    plain, anonymous = tmp_path / "plain.html", tmp_path / "anonymous.html"
    command("report", *sides, "-o", plain)
    command("report", *sides, "--anonymous", "-o", anonymous)

    assert [word for word in PRIVATE if word in all_text(plain)] == list(PRIVATE)
    assert [word for word in (*PRIVATE, tmp_path.name) if word in all_text(anonymous)] == []
    assert all(part in all_text(anonymous) for part in ("host-2", "acme g1", "--sizes=8", "--device=gpu"))


def test_the_verdicts_stay_and_the_inputs_are_still_guarded(sides):
    plain, anonymous = (read_study(sides, Gate(), False, hides) for hides in (False, True))

    assert anonymous.inputs == plain.inputs
    assert [(row.name, row.verdict, row.interval) for row in anonymous.subjects[0].rows] == [
        (row.name, row.verdict, row.interval) for row in plain.subjects[0].rows
    ]


@pytest.mark.parametrize(
    ("message", "cleaned"),
    [
        ("in /home/ann/k.cl:3: no", "in path-1:3: no"),
        ("'$HOME/x' and ~/y and ../z", "'path-1' and path-2 and path-3"),
        ("with -I/opt/x, from work/k.cl", "with -Ipath-1, from path-2"),
        ("launch/svm/wall gave 3 GB/s, and x / 2", "launch/svm/wall gave 3 GB/s, and x / 2"),
        ("on GPU-0a1b2c3d-0000-1111-2222-33334444aaaa, 0000:c1:00.0", "on GPU-device-1, device-2"),
        ("lost on vm, in svm", "lost on host-1, in svm"),
    ],
)
def test_messages_keep_all_but_names_and_paths(tmp_path, message, cleaned):
    [process] = read_results(write_file(tmp_path / "a.json", [failed("a", message)], {"host_name": "vm"}))
    anonymize([process])
    assert process.rows["a"].message == cleaned
