"""Which figures a set of results gives, and what is in them."""

import pytest

from clgauge.model.gate import Gate
from clgauge.present.figures.ticks import format_bytes, format_count
from clgauge.present.study import read_study
from synthetic import entry, failed, skipped, write_file, write_run
from synthetic_suite import (
    FP32_PEAK,
    MEMORY_PEAK,
    SIZES,
    by_name,
    charts_of,
    compute,
    count,
    launch,
    slowed,
    suite,
    write_drivers,
)

COUNT = by_name(*count())


@pytest.fixture(scope="module")
def one_run(tmp_path_factory):
    return charts_of(*write_drivers(tmp_path_factory.mktemp("run"), suite()))


def line_of(chart, label, clock="wall"):
    (line,) = (line for line in chart.lines if (line.label, line.clock) == (label, clock))
    return line


def test_each_family_gets_its_figures(one_run):
    assert set(one_run) == {
        *("count-time-by-size", "count-bandwidth-by-size", "pi-time-by-size", "pi-term-rate-by-size"),
        *(f"transfer-{way}-{what}-by-size" for way in ("read", "write") for what in ("time", "bandwidth")),
        *("launch-time-bars", "launch-time-per-launch-bars", "compute-roofline", "compute-flop-rate-bars"),
        *("memory-bandwidth-bars", "memory-time-per-load-by-working-set"),
    }


def test_a_sweep_has_log_axes_a_line_a_variant_and_the_peak(one_run):
    chart = one_run["count-bandwidth-by-size"]
    assert chart.x.logarithmic and chart.y.logarithmic
    assert chart.x.labels == ["1Ki", "64Ki", "1Mi", "16Mi", "256Mi"]
    assert chart.labels == ["boost", "tuned", "host"] == one_run["count-time-by-size"].labels
    (roof,) = chart.roofs
    assert {y for _, y in roof.corners} == {MEMORY_PEAK}
    assert "4 TB/s" in roof.text
    expected = [COUNT[f"count/boost/wall/n:{n}"]["bytes_per_second"] for n in SIZES]
    assert [point.y.typical for point in line_of(chart, "boost").points] == pytest.approx(expected)


def test_the_band_is_the_range_over_processes(tmp_path):
    for index, time in enumerate((100, 400, 200)):
        rows = [entry(f"a/b/wall/n:{n}", time * n, bytes_per_second=1e9 / time) for n in (1, 100)]
        write_file(tmp_path / f"{index}.json", rows)
    charts = charts_of(tmp_path)
    assert charts["a-time-by-size"].lines[0].points[0].y == pytest.approx((200, 100, 400))
    assert charts["a-bandwidth-by-size"].lines[0].points[0].y == pytest.approx((5e6, 2.5e6, 1e7))


def test_cached_rows_do_not_pass_for_memory_bandwidth(one_run):
    points = line_of(one_run["count-bandwidth-by-size"], "tuned").points
    assert [point.in_cache for point in points] == [True, True, True, True, False]
    assert not any(point.in_cache for point in line_of(one_run["count-time-by-size"], "tuned").points)
    assert [bar.text for bar in one_run["memory-bandwidth-bars"].bars if bar.in_cache] == ["4 TB/s, warm"]


def test_local_memory_does_not_flatten_the_other_bars(one_run):
    scale = one_run["memory-bandwidth-bars"].scale
    assert not scale.logarithmic
    assert MEMORY_PEAK < scale.limits[1] < 1.5 * MEMORY_PEAK


def test_launch_costs_are_bars_cheapest_first(one_run):
    assert list(one_run["launch-time-bars"].rows) == [
        "enqueue",
        "roundtrip",
        "rebuild_binary",
        "create_context",
    ]
    per_launch = [bar.value.typical for bar in one_run["launch-time-per-launch-bars"].bars]
    assert per_launch == pytest.approx([5e3, 10e3])


def test_the_staircase_shows_the_time_of_one_load(one_run):
    chart = one_run["memory-time-per-load-by-working-set"]
    assert [point.y.typical for point in chart.lines[0].points] == pytest.approx([20, 20, 150, 150, 150, 400])
    assert chart.x.labels[::5] == ["8 KiB", "256 MiB"]


def test_the_roofs_meet_at_the_ridge(one_run):
    chart = one_run["compute-roofline"]
    slope, level = chart.roofs
    assert slope.corners[-1] == level.corners[0] == (FP32_PEAK / MEMORY_PEAK, FP32_PEAK)
    assert [point.x for point in chart.lines[0].points] == pytest.approx([0.5, 4, 32, 128])


def test_a_roofline_of_a_narrow_range_is_logarithmic_too(tmp_path):
    rows = {name: row for name, row in by_name(*compute()).items() if "flops:2/" not in name}
    assert charts_of(*write_drivers(tmp_path, rows))["compute-roofline"].y.logarithmic


def test_a_peak_in_flops_is_not_drawn_over_a_rate_in_terms(one_run):
    assert one_run["pi-term-rate-by-size"].roofs == []


def test_a_row_is_not_drawn_as_its_own_peak(one_run):
    assert one_run["compute-flop-rate-bars"].peaks == []


def test_a_row_of_one_size_joins_its_familys_sweep(one_run):
    assert [point.x for point in line_of(one_run["pi-time-by-size"], "one_group").points] == [2**20]


def test_failed_and_skipped_rows_keep_their_places_and_have_no_value(tmp_path):
    roofline = f"compute/roofline/device/flops:16/n:{2**28}"
    problems = failed("count/tuned/wall/n:65536"), failed(roofline), skipped("launch/svm/wall", "no SVM")
    charts = charts_of(write_run(tmp_path, by_name(*count(), *compute(), *launch(), *problems)))
    for name in ("count-time-by-size", "count-bandwidth-by-size"):
        assert line_of(charts[name], "tuned").points[1][:3] == (65536, None, "failed")
        assert charts[name].notes == ["Failed: tuned/wall/n:64Ki: wrong answer"]
    assert charts["compute-roofline"].lines[0].points[1][:3] == (pytest.approx(4), None, "failed")
    (bar,) = charts["launch-time-bars"].rows["svm"]
    assert (bar.value, bar.text) == (None, "skipped: no SVM")


def test_a_sweep_that_was_skipped_at_every_point_has_no_figure(tmp_path):
    never = (skipped(f"builtin/half/wall/edges:{edges}", "no halves") for edges in (0, 1))
    charts = charts_of(write_run(tmp_path, by_name(*count(), *never)))
    assert {name.split("-")[0] for name in charts} == {"count"}


def test_a_failure_in_one_process_of_many_is_a_failure(tmp_path):
    write_run(tmp_path, COUNT)
    write_file(tmp_path / "bad.json", [failed("count/tuned/wall/n:1024")])
    assert line_of(charts_of(tmp_path)["count-time-by-size"], "tuned").points[0].status == "failed"


@pytest.mark.parametrize("as_one_folder", [False, True])
def test_two_runs_give_ratios_and_a_line_for_each_driver(tmp_path, as_one_folder):
    runs = write_drivers(tmp_path, COUNT, slowed(COUNT, "boost/wall/n:1048576", 3))
    charts = charts_of(*([tmp_path] if as_one_folder else runs))
    worst = next(iter(charts["ratios"].rows.values()))
    assert (worst.name, worst.verdict) == ("count/boost/wall/n:1048576", "slower")
    assert worst.interval[0] < 3 < worst.interval[1]
    old, new = charts["count-time-by-size"].panels["boost"]
    assert (old.label, new.label) == ("old: 5.8", "new: 5.9")
    assert new.points[2].y.typical / old.points[2].y.typical == pytest.approx(3, rel=0.03)


def test_the_first_argument_is_old_whatever_its_version(tmp_path):
    early, late = write_drivers(tmp_path, COUNT, slowed(COUNT, "boost", 3))
    assert charts_of(late, early)["ratios"].rows["count/boost/wall/n:1024"].verdict == "faster"


def test_the_folder_of_an_interleaved_recording_keeps_its_sides(tmp_path):
    for side, version in (("old", "9"), ("new", "1")):
        write_run(tmp_path / f"id-{side}", COUNT, version=version, context={"clgauge.ab": "id"})
    assert charts_of(tmp_path)["ratios"].subtitle == "Acme G1, driver 9 → 1"


def test_one_driver_under_two_settings_is_not_pooled_silently(tmp_path):
    for threads in ("1", "8"):
        write_run(tmp_path / threads, COUNT, context={"env.POCL_MAX_PTHREAD_COUNT": threads})
    (note,) = read_study([tmp_path], Gate(), False).notes
    assert "POCL_MAX_PTHREAD_COUNT" in note


def test_a_long_comparison_starts_with_what_changed_and_shows_every_row(tmp_path):
    charts = charts_of(*write_drivers(tmp_path, suite(), slowed(suite(), "launch/roundtrip", 2)))
    assert list(next(iter(charts.values())).rows) == ["launch/roundtrip/wall"]
    families = [chart for name, chart in charts.items() if name.endswith("-ratios")]
    assert sorted(row.name for chart in families for row in chart.rows.values()) == sorted(suite())


def test_a_history_marks_the_first_bad_and_the_recovering_driver(tmp_path):
    name = "launch/roundtrip/wall"
    write_drivers(tmp_path, *({name: time} for time in (800, 800, 1200, 1200, 800, 800)))
    charts = charts_of(tmp_path)
    for chart in (charts["history-launch-roundtrip-wall"], charts["launch-history"]):
        (track,) = chart.tracks.values()
        marks = [(chart.versions[at], change.verdict) for at, change in track.changes]
        assert marks == [("5.10", "slower"), ("5.12", "faster")]
    assert "the newest 5 of 6 drivers" in charts["launch-time-bars"].subtitle


def test_two_devices_are_kept_apart_unless_asked(tmp_path):
    other = {"opencl.device_name": "Other X", "opencl.device_id": "GPU-2"}
    runs = write_run(tmp_path / "a", COUNT), write_run(tmp_path / "b", COUNT, context=other)
    assert {name.partition("-count")[0] for name in charts_of(*runs)} == {"acme-g1", "other-x"}
    assert "ratios" in charts_of(*runs, across_devices=True)


def test_two_platforms_on_one_device_are_named(tmp_path):
    write_run(tmp_path / "a", COUNT)
    write_run(tmp_path / "b", COUNT, version="9", context={"opencl.platform_name": "Zeta CL"})
    assert charts_of(tmp_path)["count-time-by-size"].labels == ["Acme OpenCL 1.0", "Zeta CL 9"]


def test_each_of_a_users_kernels_has_a_figure(tmp_path):
    steps = {"build/wall": 5e7, "launch/wall": 2e4, "execution/device": 1e4}
    rows = {f"kernel/{name}/{step}": time for name in ("blur", "saxpy") for step, time in steps.items()}
    charts = charts_of(write_run(tmp_path, rows))
    assert list(charts) == ["kernel-blur-time-bars", "kernel-saxpy-time-bars"]
    assert list(charts["kernel-blur-time-bars"].rows) == list(reversed(steps))


def test_rows_of_another_program_are_sorted_by_their_numbers(tmp_path):
    names = [f"BM_sort<{kind}>/{n}/real_time" for kind in ("int", "float") for n in (8, 64, 512)]
    names += ["BM_copy/1024/2", "BM_copy/4096/2", "BM_one", "BM_other/7"]
    charts = charts_of(write_file(tmp_path / "other.json", [entry(name, 5) for name in names], {}))
    assert charts["bm_sort-time-by-argument-1"].labels == ["<float>", "<int>"]
    assert charts["bm_copy-time-by-argument-1"].labels == ["BM_copy/*/2"]
    assert list(charts["benchmarks-time-bars"].rows) == ["BM_one", "BM_other/7"]


@pytest.mark.parametrize(
    ("value", "text"), [(100, "100"), (1000, "1k"), (65536, "64Ki"), (1_000_003, "1,000,003"), (0, "0")]
)
def test_sizes_are_exact(value, text):
    assert format_count(value) == text


def test_working_sets_are_in_bytes():
    assert [format_bytes(size) for size in (512, 49152, 2**30)] == ["512 B", "48 KiB", "1 GiB"]
