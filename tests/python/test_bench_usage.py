"""bench's flags, exit codes and result file."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path
from random import Random

import pytest

from programs import BENCH, environment, execute, faulty, only_driver, pocl_library, strict_json

ROUNDTRIP = "launch/roundtrip/wall"
ONE_ROW = f"--benchmark_filter=^{ROUNDTRIP}$"


def listed(bench, *flags):
    return bench("--benchmark_list_tests", *flags).stdout.splitlines()


def test_row_names_follow_one_pattern_and_are_the_same_on_every_run(bench):
    names = listed(bench)

    assert names == listed(bench)
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(r"\w+/\w+/(wall|device)(/\w+:\w+)*", name) for name in names)
    assert {name.split("/")[0] for name in listed(bench, "--benchmark_filter=count")} == {"count"}


def test_sizes_take_the_place_of_the_defaults(bench):
    names = listed(bench, "--benchmark_filter=count/host", "--sizes=1000,64Ki,1e6")
    assert names == [f"count/host/wall/n:{n}" for n in (1000, 65536, 1000000)]


def test_any_size_gives_right_answers(bench):
    rows = "--benchmark_filter=^(pi|count|vector_add)/(tuned|boost)/wall"
    done = bench(rows, f"--sizes=1,100003,{2**24 + 1}", "--benchmark_dry_run")

    assert (done.returncode, len(done.having("median_ns"))) == (0, 15), done.stdout


def test_count_in_a_gpus_shape_reads_each_element_once(bench):
    random = Random(1)
    sizes = {4095, 4096, 4097, *(random.randrange(1, 2 ** random.randint(2, 20)) for _ in range(30))}
    flags = ["--benchmark_filter=count/tuned/wall", f"--sizes={','.join(map(str, sizes))}"]
    done = bench("--shape=gpu", "--benchmark_dry_run", *flags)

    assert (done.returncode, len(done.having("median_ns"))) == (0, len(sizes)), done.stdout


def test_a_term_of_pi_counts_as_six_operations_of_its_peak(bench):
    done = bench("--benchmark_filter=pi/(tuned|fp32)/wall", "--sizes=1e6")

    assert {row["limit"] for row in done.rows.values()} == {"fp64", "fp32"}
    for row in done.rows.values():
        peak = done.context[f"clgauge.peak.{row['limit']}"]
        assert row["share_of_peak"] == pytest.approx(6 * row["items_per_second"] / peak)
    assert "A percentage is of the peak" in done.stdout
    assert "Warm data" not in done.stdout


def test_a_peak_is_the_best_rate_of_any_row_and_is_printed(bench, tmp_path):
    # The row that was made to reach the peak is slowed, so that another beats it.
    rows = ["compute/fp32/device/width:16/n:10000000", "pi/fp32/wall/n:10000000"]
    (tmp_path / "rows").write_text("\n".join(rows))

    done = bench(
        "--rows=rows", "--sizes=1e7", env=faulty("delay", kernel="multiply_add", microseconds=50_000)
    )

    slowed, best = (done.rows[name]["share_of_peak"] for name in rows)
    assert slowed < best == 1
    assert re.search(rf"fp32: [\d.]+ .FLOP/s in {rows[1]}; before it, from", done.stdout)


def test_no_peak_is_claimed_without_a_row_that_was_made_to_reach_it(bench, tmp_path):
    (tmp_path / "rows").write_text("pi/fp32/wall/n:1000")
    assert not bench("--rows=rows", "--sizes=1000").having("share_of_peak")


def test_a_row_and_its_context(bench):
    done = bench("--benchmark_filter=^count/(tuned|host)/", "--sizes=10007", "--trials=100")

    assert done.returncode == 0
    assert len(done.rows) == 3
    assert len({entry["count"] for entry in done.rows.values()}) == 1
    for entry in done.rows.values():
        assert entry["iterations"] == 100
        assert 0 < entry["min_ns"] <= entry["median_ns"] == entry["real_time"] <= entry["p99_ns"]
        assert entry["bytes_per_second"] == pytest.approx(4 * 10007 / entry["median_ns"] * 1e9)
        assert entry["count"] == pytest.approx(10007 / 25, rel=0.2)
    assert done.context["clgauge.format"] == "1"
    assert done.context["clgauge.rows"] == list(done.rows)
    assert done.context["opencl.driver_library"].startswith("libpocl")
    assert done.context["opencl.driver_version"] in "".join(done.stdout.splitlines()[:3])
    assert max(map(len, done.stdout.splitlines())) <= 80


def test_the_device_id_outlasts_the_driver_and_the_hash_does_not(bench):
    plain, wrapped = (bench(ONE_ROW, env=env).context for env in ({}, faulty()))

    assert plain["opencl.driver_version"] == wrapped["opencl.driver_version"]
    assert plain["opencl.device_id"] == wrapped["opencl.device_id"]
    assert plain["opencl.driver_hash"] != wrapped["opencl.driver_hash"]


def test_only_named_variables_are_recorded(bench):
    done = bench(ONE_ROW, env={"POCL_MAX_PTHREAD_COUNT": "1", "MY_TOKEN": "private-text"})

    assert done.context["env.POCL_MAX_PTHREAD_COUNT"] == "1"
    assert "private-text" not in done.path.read_text()


def test_results_hold_no_path_of_the_users_home(bench, write, tmp_path):
    kernel = write("work/k.cl", "kernel void k(global int* out) { *out = 1; }")
    flags = [
        kernel,
        "--global=1",
        "--arg=int[1]",
        f"--build_options=-I{tmp_path}",
        "--benchmark_filter=/launch/",
    ]

    done = bench(*flags, env={"HOME": str(tmp_path), "POCL_EXTRA_BUILD_FLAGS": f"-I{tmp_path}/work"})

    assert "--kernel=$HOME/work/k.cl" in done.context["clgauge.arguments"]
    assert str(tmp_path) not in done.path.read_text()


@pytest.mark.parametrize("flag", ["--list_devices", "--device=absent", ONE_ROW])
def test_a_drivers_escape_codes_never_reach_the_terminal(bench, flag):
    done = bench(flag, env=faulty("escape_codes"))

    assert "Portable Computing Language" in done.stdout + done.stderr
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()


def test_bench_starts_with_a_loader_of_opencl_1_2():
    versions = re.findall(r"@OPENCL_([\d.]+)", execute("nm", "--dynamic", BENCH, check=True).stdout)
    assert max(versions) == "1.2"


@pytest.mark.parametrize("budget", ["0.01", "0.01s", "0", "7x"])
def test_min_time_in_every_spelling(bench, budget):
    done = bench(ONE_ROW, f"--benchmark_min_time={budget}")

    assert done.returncode == 0
    assert budget != "7x" or done.rows[ROUNDTRIP]["iterations"] == 7


def test_the_budget_is_of_wall_time_on_the_device_clock_too(bench):
    slow = faulty("delay", kernel="empty", microseconds=2000)
    done = bench("--benchmark_filter=queued_to_start", "--benchmark_min_time=0.02", env=slow)

    [entry] = done.rows.values()
    assert entry["iterations"] <= 0.02 / 0.002 + 3


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--benchmark_filter=no_such_row", "matches no row"),
        ("--benchmark_filter=(", "no regular expression"),
        ("--no_such_flag", "--no_such_flag"),
        ("--device=99", "matches no device"),
        ("--device=gpu", "matches no device"),
        ("--sizes=0", "0"),
        ("--sizes=-5", "-5"),
        ("--sizes=1.5", "1.5"),
        ("--sizes=1e30", "1e30"),
        ("--trials=0", "no number of trials"),
        ("--benchmark_min_time=nan", "no time"),
        ("--rows=absent", "absent"),
    ],
)
def test_bad_usage_exits_2_and_keeps_an_existing_file(bench, tmp_path, flag, cause):
    (tmp_path / "kept.json").write_text("earlier results")

    done = bench(flag, "--benchmark_out=kept.json")

    assert done.returncode == 2
    assert cause in done.stderr.splitlines()[0]
    assert (tmp_path / "kept.json").read_text() == "earlier results"


@pytest.mark.parametrize("path", ["absent/out.json", ".", "/dev/full"])
def test_an_unwritable_output_exits_2(bench, path):
    done = bench(ONE_ROW, f"--benchmark_out={path}")

    assert done.returncode == 2
    assert f"cannot write {path}" in done.stderr


def test_choosing_a_device(bench):
    context = bench(ONE_ROW).context
    for choice in ("0", "cpu", context["opencl.device_id"], context["opencl.device_name"][1:-1].upper()):
        assert bench(ONE_ROW, f"--device={choice}").context["opencl.device_id"] == context["opencl.device_id"]


def test_a_failed_upgrade_does_not_pass_on_the_cpu(bench, tmp_path):
    (tmp_path / "gpu.icd").write_text("libgone.so\n")
    (tmp_path / "pocl.icd").write_text(pocl_library())
    env = {"OCL_ICD_VENDORS": f"{tmp_path}/", "OCL_ICD_FILENAMES": ""}

    assert bench(ONE_ROW, env=env).returncode == 2
    assert "libgone.so failed to load" in bench("--list_devices", env=env).stdout
    assert bench(ONE_ROW, "--device=cpu", env=env).returncode == 0
    assert bench(ONE_ROW, env=only_driver("libgone.so")).returncode == 2


@pytest.mark.skipif(not Path("/usr/share/i18n/locales/de_DE").exists(), reason="needs the package locales")
def test_the_file_is_strict_json_in_a_locale_with_decimal_commas(bench, tmp_path):
    execute(shutil.which("localedef"), "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de_DE", check=True)
    german = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE"}
    assert execute("locale", "decimal_point", env=german).stdout == ",\n"

    done = bench("--benchmark_filter=count/host", "--sizes=1e6", "--benchmark_min_time=0.005", env=german)

    assert done.rows["count/host/wall/n:1000000"]["real_time"] > 1000


def test_any_text_in_the_context_stays_valid_json(bench):
    text = 'tab\tbell\a"quote\\ é'
    done = bench(ONE_ROW, f"--benchmark_context=note={text},latin1=\udce9")
    assert done.context["note"] == text


def test_printf_output_reaches_neither_table_nor_json(bench):
    done = bench("--benchmark_filter=ndrange/printf", "--benchmark_format=json")

    assert done.returncode == 0
    assert json.loads(done.stdout) == strict_json(done.path)


def test_repetitions_have_google_benchmarks_aggregates(bench):
    done = bench(ONE_ROW, "--benchmark_repetitions=3")

    entries = strict_json(done.path)["benchmarks"]
    times = sorted(entry["real_time"] for entry in entries if entry["run_type"] == "iteration")
    assert len(times) == 3
    assert done.rows[f"{ROUNDTRIP}_median"]["real_time"] == pytest.approx(times[1])


def test_steering_runs_the_named_rows_in_order_and_reports_each(bench, tmp_path):
    rows = ["count/host/wall/n:1024", ROUNDTRIP]
    (tmp_path / "rows").write_bytes(("\ufeff" + "\r\n".join(rows)).encode())

    done = bench("--rows=rows", "--progress=progress")

    start, *events = map(json.loads, (tmp_path / "progress").read_text().splitlines())
    assert list(done.rows) == start["context"]["clgauge.rows"] == rows
    assert events == [{"event": event, "row": row} for row in rows for event in ("begin", "end")]


def test_an_interrupt_keeps_the_finished_rows_and_nothing_else(tmp_path):
    out = tmp_path / "out.json"
    command = [BENCH, "--benchmark_filter=/host/", "--benchmark_min_time=0.2", f"--benchmark_out={out}"]
    with subprocess.Popen(
        command, env=environment({"TMPDIR": str(tmp_path)}), stdout=subprocess.DEVNULL
    ) as run:
        while run.poll() is None and not out.exists():
            time.sleep(0.02)
        run.send_signal(signal.SIGINT)

    assert run.returncode == -signal.SIGINT
    assert strict_json(out)["benchmarks"][0]["median_ns"] > 0
    assert list(tmp_path.iterdir()) == [out]


def test_nothing_is_left_in_the_users_cache_or_the_temporary_folder(tmp_path):
    folders = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "POCL_CACHE_DIR", "TMPDIR"), str(tmp_path))

    done = execute(BENCH, "--benchmark_filter=build/source_cold", "--benchmark_dry_run", env=folders)

    assert done.returncode == 0
    assert not list(tmp_path.iterdir())


def test_memory_is_flat_over_repetitions(kernel_cache):
    def peak_kib(repetitions):
        row = ["--sizes=4Mi", "--benchmark_filter=vector_add/tuned/wall", f"--kernel_cache={kernel_cache}"]
        command = [BENCH, *row, "--benchmark_dry_run", f"--benchmark_repetitions={repetitions}"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment()) as child:
            _, status, usage = os.wait4(child.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    assert peak_kib(1) * 1.1 > peak_kib(20)
