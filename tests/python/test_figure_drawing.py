"""What the figures look like: nothing overlaps or is cut off, and users' text stays text."""

import math
import re
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from clgauge.present.figures.canvas import render, styled
from synthetic import entry, failed, skipped, write_file, write_run
from synthetic_suite import by_name, charts_of, compute, count, launch, slowed, suite, transfer, write_drivers

LONG = "a_name_that_goes_on_" * 12


def texts_in(chart):
    """As an SVG holds them, which must be well-formed XML."""
    image = ElementTree.fromstring(render(chart, "svg"))
    return ["".join(element.itertext()) for element in image.iterfind(".//{*}text")]


def layout_faults(chart):
    with styled():
        figure = chart.draw()
        renderer = FigureCanvasAgg(figure).get_renderer()
        figure.draw_without_rendering()
        shown = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
        boxes = [
            (text.get_text(), text.get_window_extent(renderer).padded(-1)) for text in dict.fromkeys(shown)
        ]
    cut = [text for text, box in boxes if figure.bbox.count_contains(box.corners()) < 4]
    return cut + [(a, b) for (a, first), (b, second) in combinations(boxes, 2) if first.overlaps(second)]


def troubled():
    problems = failed("count/tuned/wall/n:65536", LONG), skipped("launch/svm/wall", LONG)
    return by_name(*count(), *launch(), *problems, entry(f"launch/{LONG}/wall", 5))


@pytest.mark.parametrize(
    "runs",
    [
        pytest.param([suite() | troubled()], id="one run"),
        pytest.param([by_name(*count(), *compute()), slowed(troubled(), "boost", 3)], id="two runs"),
        pytest.param(
            [slowed(troubled(), "boost/wall/n:1024", 1 + step // 20) for step in range(40)], id="history"
        ),
    ],
)
def test_no_text_overlaps_or_is_cut_off(tmp_path, runs):
    charts = charts_of(*write_drivers(tmp_path, *runs, processes=3))
    assert {name: faults for name, chart in charts.items() if (faults := layout_faults(chart))} == {}


def test_a_line_is_broken_where_a_row_failed_and_the_failure_is_marked(tmp_path):
    chart = charts_of(write_run(tmp_path, troubled()))["count-time-by-size"]
    (axes,) = chart.draw().axes
    gaps = [x for line in axes.lines for x, y in line.get_xydata() if math.isnan(y)]
    assert gaps == [65536] == [line.get_xdata()[0] for line in axes.lines if line.get_marker() == "x"]
    assert "failed" in texts_in(chart)


def test_no_line_bridges_a_size_that_only_its_neighbours_measured(tmp_path):
    chart = charts_of(write_run(tmp_path, by_name(*transfer())))["transfer-read-time-by-size"]
    (axes,) = chart.draw().axes
    drawn = [line.get_ydata() for line in axes.lines if line.get_marker() != "None"]
    assert [any(map(math.isnan, values)) for values in drawn] == [False, False, True, True]


def test_the_largest_size_has_its_values_written_out(tmp_path):
    texts = texts_in(charts_of(write_run(tmp_path, by_name(*count()), noise=0))["count-bandwidth-by-size"])
    assert {"3.72 TB/s  tuned", "3.9 TB/s  tuned, device", "10 GB/s  host"} <= set(texts)


@pytest.mark.parametrize("text", [r"$\frac{a$ $b$", "_hidden", "<script>&amp;", "größe 数", "{0}%s"])
def test_names_and_messages_stay_text(tmp_path, text):
    rows = by_name(*(entry(f"f/{text}/wall/n:{n}", n) for n in (1, 100)), failed("f/bad/wall", text))
    charts = charts_of(write_run(tmp_path, rows, context={"opencl.device_name": text}))
    assert {text, f"{text}, driver 1.0, 5 processes, wall clock"} <= set(texts_in(charts["f-time-by-size"]))
    assert f"failed: {text}" in texts_in(charts["f-time-bars"])


def test_control_characters_are_shown_as_escapes(tmp_path):
    (chart,) = charts_of(write_run(tmp_path, {"a\x1b[2J\u202e\ud800": 5})).values()
    assert r"a\x1b[2J\u202e\ud800" in texts_in(chart)


def test_a_lone_surrogate_in_a_unit_is_shown_as_an_escape(tmp_path):
    (chart,) = charts_of(
        write_run(tmp_path, {"a": entry("a", 5, items_per_second=5, item_unit="\ud800")})
    ).values()
    assert r"5 \ud800/s" in texts_in(chart)


def test_an_interval_that_runs_off_the_axis_ends_in_arrows(tmp_path):
    rows = {"a/steady/wall": 1e6, "a/wild/wall": 1e6}
    chart = charts_of(*write_drivers(tmp_path, rows, rows))["ratios"]
    assert "runs off the axis" not in texts_in(chart)

    wild = replace(chart.rows["a/wild/wall"], interval=(0.01, 100))
    chart = replace(chart, rows=chart.rows | {wild.name: wild})
    (axes,) = chart.draw().axes
    arrows = {line.get_marker(): line.get_xdata()[0] for line in axes.lines}
    assert (arrows["<"], arrows[">"]) == axes.get_xlim()
    assert "runs off the axis" in texts_in(chart)


def test_a_history_has_the_time_of_one_load_and_none_of_a_check(tmp_path):
    load = entry("a/latency/device", 1e6, items_per_second=1e9 / 176, item_unit="load")
    rows = by_name(load, entry("a/check/wall", 5, check_only=True))
    charts = charts_of(*write_drivers(tmp_path, rows, rows, by_name(load), noise=0))
    assert "176 ns/load → 176 ns/load" in texts_in(charts["a-history"])
    assert not any("check" in text for chart in charts.values() for text in texts_in(chart))


def test_old_against_new_draws_no_row_that_is_only_checked(tmp_path):
    rows = by_name(entry("a/timed/wall", 5), entry("a/check/wall", 5, check_only=True))
    charts = charts_of(*write_drivers(tmp_path, rows, rows))
    assert not any("check" in text for chart in charts.values() for text in texts_in(chart))


def test_the_same_results_give_the_same_bytes(tmp_path):
    (chart,) = charts_of(write_run(tmp_path, {"a": 5})).values()
    assert render(chart, "svg") == render(chart, "svg")


extremes = st.sampled_from([0, -1, 1e-11, 1, 1, 3, 1e3, 1e17, 1e300, math.nan])
parts = st.sampled_from(
    ["a", "A", "..", "", "wall", "device", "0", "-1", "2", "n:1", "n:4096", "n:0", "$x^$"]
)
counters = st.fixed_dictionaries(
    {},
    optional={
        "bytes_per_second": extremes,
        "items_per_second": extremes,
        "item_unit": st.sampled_from(["FLOP", "load", 7, "\ud800"]),
        "limit": st.just("memory"),
        "skipped": st.booleans(),
    },
)
entries = st.builds(
    lambda name, time, fields: entry(name, time, **fields),
    st.lists(parts, min_size=1, max_size=3).map(lambda name: "/".join(["f", *name])),
    extremes,
    counters,
)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(entries, min_size=1, max_size=6), min_size=1, max_size=3), extremes)
def test_any_results_give_figures_under_safe_names(tmp_path_factory, files, peak):
    folder = tmp_path_factory.mktemp("any")
    for version, rows in enumerate(files):
        context = {"opencl.driver_version": str(version), "clgauge.peak.memory": peak}
        write_file(folder / f"{version}.json", rows, context)
    charts = charts_of(folder)
    assert charts
    for name, chart in charts.items():
        assert re.fullmatch(r"[a-z0-9_][a-z0-9_+-]*(\.\d+)?", name)
        assert chart.title in texts_in(chart)
