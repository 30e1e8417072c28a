"""`--tolerance`, `--filter` and `--policy`."""

import re

import pytest

from in_process import command
from sides import OTHERS, ROW, context
from synthetic import FLEET_ROW, entry, failed, write_fleet, write_run

ACCEPT = '[[rows]]\nmatch = "^count/"\nreason = "reported upstream"\n'


@pytest.fixture
def policy(tmp_path):
    def write(text, encoding="utf-8", newline="\n"):
        (tmp_path / "gate.toml").write_text(text, encoding, newline=newline)
        return f"--policy={tmp_path / 'gate.toml'}"

    return write


@pytest.mark.parametrize(("flags", "exit_code"), [([], 0), (["--tolerance=1"], 3), (["--tolerance=10%"], 0)])
def test_the_tolerance_is_what_a_pass_must_show(compare, flags, exit_code):
    assert compare({ROW: 1e4}, {ROW: 1e4}, *flags, noise=0.03).exit_code == exit_code


def test_a_threshold_over_the_default_tolerance_raises_it(compare):
    assert compare({ROW: 1e4}, {ROW: 1.4e4}, "--threshold=50").exit_code == 0


def test_a_filter_leaves_the_other_rows_out(compare):
    done = compare(OTHERS | {ROW: 1e4}, OTHERS | {ROW: 2e4}, "--filter=^memory/", "--format=json")
    assert (done.exit_code, done.rows.keys()) == (0, OTHERS.keys())


def test_a_filter_hides_no_crash_at_exit(compare):
    assert compare(OTHERS, OTHERS | {"bench/exit": failed("bench/exit")}, "--filter=^memory/").exit_code == 1


@pytest.mark.parametrize(
    ("pattern", "words"), [("^cuont/", "matches no row"), ("(", "no regular expression")]
)
def test_a_filter_that_selects_nothing_is_refused(compare, pattern, words):
    assert words in compare(OTHERS, OTHERS, "--filter", pattern).refusal


@pytest.mark.parametrize(
    ("accept", "new", "verdict", "exit_code"),
    [
        ("3.0", 2e4, "accepted", 0),
        ("3", 4e4, "slower", 1),
        ("3.0", 1e4, "same", 0),
        ("3.0", failed(ROW), "broken", 1),
        ("3.0", entry(ROW, 2e4, cpu_time=3e5), "heavier", 1),
        ("true", failed(ROW), "accepted", 0),
        ("true", 9e9, "accepted", 0),
        ("false", 2e4, "slower", 1),
    ],
)
def test_accepting_a_known_regression(compare, policy, accept, new, verdict, exit_code):
    flag = policy(f"{ACCEPT}accept = {accept}\nuntil = 2999-01-01")
    done = compare(OTHERS | {ROW: 1e4}, OTHERS | {ROW: new}, flag, "--format=json", noise=0.001)
    assert (done.rows[ROW]["verdict"], done.exit_code) == (verdict, exit_code)
    assert ("reported upstream" in done.rows[ROW]["reason"]) == (verdict == "accepted")


def test_the_rest_still_gates(compare, policy):
    done = compare({ROW: 1e4, FLEET_ROW: 1e6}, {ROW: 2e4, FLEET_ROW: 2e6}, policy(f"{ACCEPT}accept = true"))
    assert (done.exit_code, done.stdout.splitlines()[0]) == (1, "Regression: of 2 rows, 1 slower.")


@pytest.mark.parametrize(("thresholds", "exit_code"), [((1, 15), 0), ((15, 1), 1)])
def test_the_last_match_wins(compare, policy, thresholds, exit_code):
    text = '[[rows]]\nmatch = "."\nthreshold = {}\n[[rows]]\nmatch = "tuned"\nthreshold = {}'
    assert compare({ROW: 1e4}, {ROW: 1.1e4}, policy(text.format(*thresholds))).exit_code == exit_code


@pytest.mark.parametrize("format", ["text", "markdown", "json", "junit", "csv"])
def test_rules_that_expired_or_match_nothing_are_reported(compare, policy, format):
    flag = policy(f'{ACCEPT}accept = true\nuntil = 2020-01-31\n[[rows]]\nmatch = "gone"\ntolerance = 50')
    done = compare({ROW: 1e4}, {ROW: 2e4}, flag, "--format", format)
    assert done.exit_code == 1
    assert "in line 1, expired on 2020-01-31" in done.prose + done.stderr
    assert "gone, in line 6, matches no row" in done.prose + done.stderr


@pytest.mark.parametrize(("new_hash", "exit_code"), [("aa", 1), ("bb", 0), ("of another function", 1)])
def test_an_upgrade_that_did_not_take(compare, policy, new_hash, exit_code):
    sides = {"old": context(opencl__driver_hash="aa"), "new": context(opencl__driver_hash=new_hash)}
    done = compare(
        OTHERS, OTHERS, policy("require_new_driver = true"), "--format=junit", version="1.0", **sides
    )
    assert done.exit_code == done.stdout.count("<failure") == exit_code


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("\n\n[[rows]\n", 3, "Expected"),
        ('[[rows]]\nmatch = "a', 2, "Illegal"),
        ("# ours\nrequire_new_drivers = true", 2, "require_new_drivers is unknown"),
        ('\n[rows]\nmatch = "a"', 2, "[[rows]]"),
        (f"{ACCEPT}\n[[rows]]\nthreshold = 5", 5, "no match"),
        (f'{ACCEPT}[[rows]]\n\nmatch = "("', 6, "no regular expression"),
        (f"{ACCEPT}treshold = 5", 4, "treshold is unknown"),
        (f"{ACCEPT}require_new_driver = true", 4, "unknown here"),
        (f'{ACCEPT}tolerance = "50%"', 4, "bare number"),
        (f"{ACCEPT}threshold = nan", 4, "bare number"),
        (f"{ACCEPT}accept = 0.2", 4, "times the old time"),
        (f'{ACCEPT}until = "2027-06-30"', 4, "without quotes"),
        ('[[rows]]\nmatch = "a"\naccept = true', 3, "needs a reason"),
        ('\nrows = [{match = "a", accept = true}]', 2, "needs a reason"),
    ],
)
def test_a_malformed_policy_is_refused_with_its_line(compare, policy, text, line, words):
    refusal = compare(OTHERS, OTHERS, policy(text), processes=1).refusal
    assert re.search(rf"gate\.toml: .*\bline {line}\b", refusal)
    assert words in refusal


def test_a_policy_as_windows_saves_it(compare, policy):
    text = f"{ACCEPT}accept = true"
    assert compare({ROW: 1e4}, {ROW: 2e4}, policy(text, "utf-8-sig", "\r\n")).exit_code == 0
    assert "UTF-8" in compare({ROW: 1e4}, {ROW: 2e4}, policy(text, "utf-16")).refusal


def test_hosts_follows_the_policy_and_the_tolerance(tmp_path, policy):
    fleet = write_fleet(tmp_path / "fleet", {"a": 1e4, "b": 1e4, "c": 1e4, "slow": 1.4e4}, name=ROW)
    assert command("hosts", fleet).exit_code == 1
    assert command("hosts", fleet, "--tolerance=60").exit_code == 0
    done = command("hosts", fleet, policy(f"{ACCEPT}accept = 2"))
    assert (done.exit_code, "reported upstream" in done.prose) == (0, True)


def test_history_and_the_report_follow_the_policy_and_the_filter(tmp_path, policy):
    for day, factor in enumerate((1, 2, 2)):
        write_run(tmp_path / f"runs/{day}", {ROW: 1e4 * factor, FLEET_ROW: 1e6 * factor}, version=f"{day}.0")
    flags = [tmp_path / "runs", policy(f"{ACCEPT}accept = 3"), "--filter=count"]
    [change] = command("history", *flags, "--format=json").json["changes"]
    assert (change["name"], change["verdict"]) == (ROW, "accepted")

    command("report", *flags, "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "reported upstream" in page
    assert "copy" not in page.partition('id="rows"')[2]


def test_a_reason_keeps_its_no_break_space(compare, tmp_path):
    (tmp_path / "gate.toml").write_text('[[rows]]\nmatch = "a"\naccept = true\nreason = "bug\\u00a07"')
    assert "bug\u00a07" in compare({"a": 1e4}, {"a": 3e4}, "--policy", tmp_path / "gate.toml").stdout
