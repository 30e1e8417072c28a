"""Results that are no evidence of a good driver, and so must not exit 0."""

import json
import shutil

import pytest

from in_process import command
from sides import CONTROL, KERNEL, OTHERS, ROW, context
from synthetic import FLEET_ROW, entry, failed, skipped, write_file, write_fleet, write_run

SOAK = "launch/soak/wall"
HEALTHY = {"mean_ns": 5.2e5, "host_memory_bytes": 4096, "instructions": 11264}
NODES = [f"node{number}" for number in range(8)]


@pytest.mark.parametrize("garbage", [{}, {"digest": "bb"}], ids=["in one launch of ten", "in all launches"])
@pytest.mark.parametrize("good_processes", [0, 4])
def test_an_output_that_was_stable_and_is_now_garbage(compare, tmp_path, garbage, good_processes):
    good = {KERNEL: entry(KERNEL, 1e6, unchecked=True, digest="aa")}
    write_run(tmp_path / "new/good", good, processes=good_processes, version="2.0")
    done = compare(good, {KERNEL: entry(KERNEL, 1e6, unchecked=True, **garbage)}, "--format=json")
    assert (done.rows[KERNEL]["verdict"], done.exit_code) == ("changed", 1)


@pytest.mark.parametrize(
    ("fault", "verdict", "metric"),
    [
        ({"mean_ns": 5.2e5 + 20e6 * 50 / 1000}, "slower", "mean"),
        ({"cpu_time": 30 * 5e5}, "heavier", "cpu_time"),
        ({"host_memory_bytes": 64 * 20_000}, "heavier", "host_memory_bytes"),
        ({"instructions": 1.1 * 11264}, "heavier", "instructions"),
    ],
)
@pytest.mark.parametrize("card", ["GPU-0001", "another"])
def test_stalls_a_busy_thread_a_leak_and_more_instructions(compare, fault, verdict, metric, card):
    old, new = (OTHERS | {SOAK: entry(SOAK, 5e5, **HEALTHY | each)} for each in ({}, fault))
    done = compare(old, new, "--format=json", new=context(opencl__device_id=card))
    row = done.rows[SOAK]
    assert (row["verdict"], row["metric"], done.exit_code) == (verdict, metric, 1)
    assert row["ratio"] == pytest.approx(1, 0.02)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"mean_ns": 10 * 5.2e5}, "raised the mean"),
        ({"cpu_time": 30 * 5e5}, "processor time grew"),
        ({"host_memory_bytes": 2e9}, "host memory grew"),
    ],
)
@pytest.mark.parametrize("struck", [1, 2, 3])
def test_a_fault_in_some_processes_that_leaves_the_median(compare, tmp_path, fault, words, struck):
    healthy, faulty = ({SOAK: entry(SOAK, 5e5, **HEALTHY | each)} for each in ({}, fault))
    write_run(tmp_path / "new/struck", faulty, processes=struck, version="2.0", **context(clgauge__run="new"))
    done = compare(healthy, healthy, "--format=json", new={"processes": 4 - struck})
    assert done.exit_code in (1, 3)
    assert words in done.rows[SOAK]["reason"]


@pytest.mark.parametrize(("factor", "verdict", "exit_code"), [(1.1, "fixed", 0), (10, "unclear", 3)])
def test_a_row_that_works_again_against_its_one_good_time(compare, tmp_path, factor, verdict, exit_code):
    write_run(tmp_path / "old/first", {ROW: 1e4}, processes=1)
    done = compare(OTHERS | {ROW: failed(ROW)}, OTHERS | {ROW: 1e4 * factor}, "--format=json")
    assert (done.rows[ROW]["verdict"], done.exit_code) == (verdict, exit_code)


def test_a_row_that_was_timed_and_is_now_only_checked(compare):
    assert compare(OTHERS | {ROW: 1e4}, OTHERS | {ROW: entry(ROW, 1e5, check_only=True)}).exit_code == 3


def test_copies_of_a_file_count_once(compare, tmp_path):
    first = write_run(tmp_path / "new", OTHERS, processes=1, version="2.0") / "000.json"
    for number in range(4):
        shutil.copy(first, first.with_stem(f"000 ({number})"))
    done = compare(OTHERS, OTHERS, "--format=json", new={"processes": 1})
    assert done.exit_code == 3
    assert {row["processes"][1] for row in done.rows.values()} == {1}


def test_a_bare_bench_that_died_in_some_processes(compare, tmp_path):
    bare = context(clgauge__run="", clgauge__rows=[*OTHERS, ROW])
    write_run(tmp_path / "new/died", OTHERS, processes=2, version="2.0", **bare)
    done = compare(OTHERS | {ROW: 1e4}, OTHERS | {ROW: 1e4}, "--format=json", new=bare)
    assert (done.rows[ROW]["verdict"], done.exit_code) == ("missing", 1)


def test_a_node_whose_baseline_lacks_a_row_that_the_others_have(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    for folder, version, nodes in ((old, "1.0", NODES[1:]), (new, "2.0", NODES)):
        write_fleet(folder / "launches", dict.fromkeys(NODES, 1e4), name=ROW, version=version)
        write_fleet(folder / "copies", dict.fromkeys(nodes, 1e6), version=version, day=1)
    done = command("compare", old, new)
    assert done.exit_code == 3
    assert "Record these rows with the old driver on node0," in done.prose


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"cpu_time": 5e3}, {"cpu_time": 2e4}),
        ({"host_memory_bytes": 0}, {"host_memory_bytes": 200_000}),
        ({"instructions": 1000}, {"instructions": 1080}),
        ({"mean_ns": 5.2e5}, {"mean_ns": 5.6e5}),
    ],
)
def test_growth_that_is_small_passes(compare, old, new):
    assert compare(*({SOAK: entry(SOAK, 5e5, **each)} for each in (old, new))).exit_code == 0


@pytest.mark.parametrize(
    ("row", "time", "factor", "usual", "slow", "modes"),
    [
        (ROW, 1e4, 100, 6, 2, "10 µs in 6 and 1 ms in 2 of 8"),
        (KERNEL, 1e6, 10, 4, 1, "1 ms in 4 and 10 ms in 1 of 5"),
    ],
)
def test_a_slow_mode_in_some_processes_is_named(compare, tmp_path, row, time, factor, usual, slow, modes):
    write_run(tmp_path / "new/slow", {row: time * factor}, processes=slow, version="2.0", noise=0)
    done = compare({row: time}, {row: time}, new={"processes": usual, "noise": 0.001})
    assert done.exit_code == 3
    assert f"two modes: {modes} processes" in done.prose


def test_enough_processes_make_a_slow_mode_a_regression(compare, tmp_path):
    run = context(clgauge__run="new")
    write_run(tmp_path / "new/slow", {ROW: 1e6}, processes=10, version="2.0", **run)
    row = compare({ROW: 1e4}, {ROW: 1e4}, "--format=json", processes=30).rows[ROW]
    assert (row["verdict"], row["metric"]) == ("slower", "mean")


def test_two_processes_a_side_could_be_two_modes(compare):
    row = compare({ROW: 1e4}, {ROW: 2e4}, "--format=json", processes=2, noise=0.002).rows[ROW]
    assert (row["verdict"], row["exit_code"]) == ("unclear", 3)
    assert row["interval"][0] < 1


@pytest.mark.parametrize("before", [failed(ROW), failed(ROW, "timed out")])
def test_no_old_failure_excuses_a_wrong_answer(compare, before):
    done = compare(OTHERS | {ROW: before}, OTHERS | {ROW: failed(ROW)}, "--format=json")
    assert (done.rows[ROW]["verdict"], done.exit_code) == ("broken", 1)


def test_a_wrong_answer_on_every_machine(tmp_path):
    done = command("hosts", write_fleet(tmp_path, dict.fromkeys("abc", failed(FLEET_ROW))))
    assert (done.exit_code, done.stdout.splitlines()[0]) == (1, "Of 3 machines, broken: a, b, c.")


@pytest.mark.parametrize(("old", "new", "verdict"), [("", "too short", "broken"), ("too short", "", "fixed")])
def test_a_time_of_another_clock_is_never_faster(compare, old, new, verdict):
    rows = ({KERNEL: entry(KERNEL, time, timer_fault=fault)} for time, fault in ((2e6, old), (1e6, new)))
    assert compare(*rows, "--format=json").rows[KERNEL]["verdict"] == verdict


@pytest.mark.parametrize(
    ("flags", "exit_code"), [([], 3), (["--filter", "^count/"], 0), (["--filter", "n:1"], 3)]
)
def test_a_new_run_with_one_of_the_rows(compare, flags, exit_code):
    assert compare(OTHERS | {ROW: 1e4}, {ROW: 1e4}, *flags).exit_code == exit_code


def test_one_process_whose_clocks_disagree_breaks_nothing(compare, tmp_path):
    write_run(
        tmp_path / "new/odd", {KERNEL: entry(KERNEL, 1e6, timer_fault="late")}, processes=1, version="2.0"
    )
    assert compare({KERNEL: 1e6}, {KERNEL: 1e6}).exit_code == 0


def test_a_baseline_with_one_of_the_rows(compare):
    assert compare({ROW: 1e4}, OTHERS | {ROW: 1e4}).exit_code == 3


def test_a_selected_row_that_neither_run_reached(compare):
    done = compare(OTHERS, OTHERS, "--format=json", **context(clgauge__rows=[*OTHERS, ROW]))
    assert (done.rows[ROW]["verdict"], done.exit_code) == ("missing", 1)


def test_nothing_but_skipped_rows(compare):
    assert compare({ROW: skipped(ROW)}, {ROW: skipped(ROW)}).exit_code == 3


@pytest.mark.parametrize("time", [300, 100, 30])
@pytest.mark.parametrize("old_processes", [1, 5])
def test_one_process_on_a_side(compare, time, old_processes):
    done = compare({ROW: 100}, {ROW: time}, "--format=json", processes=1, old={"processes": old_processes})
    assert (done.rows[ROW]["verdict"], done.rows[ROW]["interval"], done.exit_code) == ("unclear", None, 3)


@pytest.mark.parametrize("other", ["run", "run/more", "run/000.json", "link", "copy", "."])
def test_the_same_files_on_both_sides(tmp_path, other):
    write_run(write_run(tmp_path / "run", OTHERS) / "more", OTHERS)
    (tmp_path / "link").symlink_to("run")
    shutil.copytree(tmp_path / "run", tmp_path / "copy")
    for sides in ([tmp_path / "run", tmp_path / other], [tmp_path / other, tmp_path / "run"]):
        assert "both the old and the new" in command("compare", *sides).refusal


def test_a_copy_that_another_program_wrote_with_sorted_keys(tmp_path):
    first = write_run(tmp_path / "run", OTHERS) / "000.json"
    (tmp_path / "sorted.json").write_text(json.dumps(json.loads(first.read_text()), sort_keys=True))
    assert "both the old and the new" in command("compare", first.parent, tmp_path / "sorted.json").refusal


@pytest.mark.parametrize("second", [1.14, 1.3])
def test_a_second_baseline_run_that_disagrees_with_the_first(compare, tmp_path, second):
    write_run(tmp_path / "old/second", OTHERS | {ROW: 1e4 * second})
    done = compare(OTHERS | {ROW: 1e4}, OTHERS | {ROW: 1.14e4})
    assert done.exit_code == 3
    assert "1 on which the baseline disagrees with itself" in done.stdout.splitlines()[0]


def test_a_second_baseline_run_that_agrees_is_no_doubt(compare, tmp_path):
    write_run(tmp_path / "old/second", OTHERS)
    assert compare(OTHERS, OTHERS).exit_code == 0


@pytest.mark.parametrize(("slow", "factor"), [(4, 2), (4, 3), (6, 2), (7, 3)])
@pytest.mark.parametrize(("row", "time"), [(FLEET_ROW, 1e6), (ROW, 1e4)])
def test_half_or_most_of_a_fleet_is_slow(tmp_path, slow, factor, row, time):
    times = {node: time * (factor if at < slow else 1) for at, node in enumerate(NODES)}
    done = command("hosts", write_fleet(tmp_path, times, name=row))
    assert done.exit_code == 1
    assert done.stdout.splitlines()[0].endswith(f"; ok: {', '.join(NODES[slow:])}.")


def test_a_slow_and_restless_host_is_not_excused_by_its_controls(tmp_path):
    for host, factor in {"a": 1, "b": 1, "c": 1, "slow": 2}.items():
        rows = {ROW: 1e4 * factor, CONTROL: 1e4 * factor}
        write_run(tmp_path / host, rows, processes=10, noise=0.08, **context(host_name=host))
    assert command("hosts", tmp_path).stdout.startswith("Of 4 machines, slower: slow.")


@pytest.mark.parametrize(("factor", "new_boot"), [(1.6, "second"), (1.09, "first")])
@pytest.mark.parametrize(("row", "time"), [(FLEET_ROW, 1e6), (ROW, 1e4)])
def test_two_of_eight_nodes_got_slower(tmp_path, factor, new_boot, row, time):
    before = dict.fromkeys(NODES, time)
    after = before | dict.fromkeys(["node2", "node5"], time * factor)
    sides = (
        write_fleet(tmp_path / side, times, {node: {"os.boot_id": boot} for node in NODES}, row, version=side)
        for side, times, boot in (("1", before, "first"), ("2", after, new_boot))
    )
    done = command("compare", *sides, "--format=json")
    assert (done.exit_code, done.rows[row]["machines"]) == (1, ["node2", "node5"])


@pytest.mark.parametrize("after", ["a", "axyz"], ids=["left no file", "were replaced"])
def test_three_of_four_nodes_were_not_judged(tmp_path, after):
    sides = (write_fleet(tmp_path / hosts, dict.fromkeys(hosts, 1e6)) for hosts in ("abcd", after))
    done = command("compare", *sides)
    assert done.exit_code == 3
    assert "on one side only: b, c, d" in done.stdout.splitlines()[0]


def test_a_node_with_one_process_is_not_carried_by_the_others(tmp_path):
    old, new = (write_fleet(tmp_path / side, dict.fromkeys("abc", 1e6)) for side in ("old", "new"))
    for path in sorted((new / "new-c").iterdir())[1:]:
        path.unlink()
    done = command("compare", old, new, "--format=json")
    assert (done.exit_code, done.rows[FLEET_ROW]["machines"]) == (3, ["c"])


def test_a_row_that_failed_once_before_is_still_judged(compare, tmp_path):
    write_file(tmp_path / "old/flaky.json", [failed(ROW, "timed out")])
    assert compare({ROW: 1e4}, {ROW: 2e4}, "--format=json").rows[ROW]["verdict"] == "slower"


def test_another_program_s_row_may_be_named_like_a_capability(compare):
    assert compare({"capability/probe": 1e4}, {"capability/probe": 3e4}).exit_code == 1


def test_a_slower_row_names_its_leak_too(compare):
    old, new = entry(SOAK, 5e5, host_memory_bytes=0), entry(SOAK, 1e6, host_memory_bytes=2**21)
    row = compare({SOAK: old}, {SOAK: new}, "--format=json").rows[SOAK]
    assert (row["metric"], row["reason"]) == ("median", "host memory grew, counted from 512 KiB: 4.0x")
