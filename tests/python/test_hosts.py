"""Fleets: `clgauge hosts`, and each host against itself in `compare` and `history`."""

import pytest

from in_process import command
from synthetic import FLEET_ROW as ROW
from synthetic import failed, skipped, write_fleet


def healthy(number):
    return {f"node{index}": 1e6 for index in range(number)}


def behind(folder):
    done = command("hosts", folder, "--format=json")
    return done.exit_code, {
        one["host"]: one["verdict"] for one in done.json["hosts"] if one["verdict"] != "ok"
    }


@pytest.fixture
def fleet(tmp_path):
    return tmp_path / "fleet"


@pytest.mark.parametrize(("siblings", "processes"), [(1, 5), (3, 5), (7, 1), (30, 3)])
def test_the_slow_machine_is_named(fleet, siblings, processes):
    write_fleet(fleet, healthy(siblings) | {"slow": 1.3e6}, processes=processes)
    assert behind(fleet) == (1, {"slow": "slower"})


def test_the_slow_card_of_a_node_is_told_from_its_others(fleet):
    cards = healthy(3) | {"slow": 2e6}
    write_fleet(fleet, cards, {card: {"host_name": "node"} for card in cards})
    assert command("hosts", fleet).prose.startswith("Of 4 machines, slower: node GPU-slow.")


def test_slow_machines_do_not_hide_each_other(fleet):
    write_fleet(fleet, healthy(6) | {"a": 1.2e6, "b": 3e6, "c": failed(ROW)})
    assert behind(fleet) == (1, {"a": "slower", "b": "slower", "c": "broken"})


def test_one_fast_machine_does_not_make_the_others_slow(fleet):
    assert behind(write_fleet(fleet, healthy(5) | {"fast": 0.7e6})) == (0, {})


def test_the_usual_scatter_of_a_fleet_names_nobody(fleet):
    assert behind(write_fleet(fleet, {f"node{index}": 1e6 * 1.02**index for index in range(12)})) == (0, {})


def test_two_lone_processes_cannot_tell(fleet):
    assert behind(write_fleet(fleet, {"a": 1e6, "b": 2e6}, processes=1)) == (
        3,
        {"a": "unclear", "b": "unclear"},
    )


def test_what_sets_the_slow_machine_apart_is_named(fleet):
    rows = healthy(3) | {"slow": 2e6}
    write_fleet(fleet, rows, {host: {"os.kernel": "6.1" if host == "slow" else "6.8"} for host in rows})
    assert "OS kernel: 6.1 here, 6.8 on its siblings" in command("hosts", fleet).prose


def test_a_machine_with_another_driver_is_no_sibling(fleet):
    write_fleet(fleet, {"a": 1e6, "late": 2e6}, {"late": {"opencl.driver_version": "0.9"}})
    assert "no two machines" in command("hosts", fleet).refusal
    write_fleet(fleet, {"b": 1e6})
    assert behind(fleet) == (3, {"late": "unclear"})
    assert command("hosts", fleet).prose.startswith("Of 1 machine, unclear: late.")


@pytest.mark.parametrize("factor", [1, 1.1])
def test_another_mix_of_hosts_neither_makes_nor_hides_a_change(tmp_path, factor):
    old = write_fleet(tmp_path / "old", {"a": 1e6, "b": 2e6, "fast": 5e5})
    new = write_fleet(tmp_path / "new", {"a": 1e6 * factor, "b": 2e6 * factor, "slow": 9e6}, version="2.0")
    done = command("compare", old, new, "--format=json")
    assert done.rows[ROW]["ratio"] == pytest.approx(factor, 0.015)
    assert len(command("history", tmp_path, "--format=json").json["changes"]) == (factor > 1)
    assert (done.exit_code, done.json["not_judged"]) == (1 if factor > 1 else 3, ["fast", "slow"])


def test_sides_without_a_host_in_common_say_so(tmp_path):
    old, new = (write_fleet(tmp_path / host, {host: 1e6}) for host in "ab")
    assert "No host is on both sides" in command("compare", old, new).prose


def test_a_failure_names_its_machines(tmp_path):
    old = write_fleet(tmp_path / "old", {"a": 1e6, "b": 1e6})
    new = write_fleet(tmp_path / "new", {"a": 1e6, "b": failed(ROW)})
    row = command("compare", old, new, "--format=json").rows[ROW]
    assert (row["verdict"], row["reason"]) == ("broken", "now failed in 5 of 10 processes on b: wrong answer")


def test_a_regression_on_one_host_is_not_outvoted(fleet):
    for day, time in enumerate((1e6, 3e6, 1e6)):
        write_fleet(fleet / f"v{day}", healthy(5) | {"unlucky": time}, version=f"{day}.0", day=day)

    done = command("compare", fleet / "v0", fleet / "v1", "--format=json")
    assert (done.exit_code, done.rows[ROW]["ratio"]) == (1, pytest.approx(3, rel=0.05))
    assert "unlucky" in done.rows[ROW]["reason"]
    changes = command("history", fleet, "--format=json").json["changes"]
    assert [(change["version"], change["recovered"]) for change in changes] == [("1.0", False), ("2.0", True)]


def test_a_wrong_answer_needs_no_sibling(fleet):
    write_fleet(fleet, healthy(2) | {"late": failed(ROW)}, {"late": {"opencl.driver_version": "0.9"}})
    assert behind(fleet) == (1, {"late": "broken"})
    assert "Of 1 machine, broken: late." in command("hosts", fleet).stdout


def test_a_fleet_that_measured_nothing_does_not_pass(fleet):
    write_fleet(fleet, dict.fromkeys("ab", skipped(ROW)))
    assert behind(fleet) == (3, dict.fromkeys("ab", "unclear"))
    assert "no row was measured" in command("hosts", fleet).stdout


def test_a_selected_row_that_no_machine_reached(fleet):
    write_fleet(fleet, healthy(2), {host: {"clgauge.rows": [ROW, "a/b/wall"]} for host in healthy(2)})
    assert behind(fleet) == (1, dict.fromkeys(healthy(2), "broken"))
