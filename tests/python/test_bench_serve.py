"""`bench --serve`, as a recorder uses it."""

import json
import subprocess
from contextlib import ExitStack

import pytest

from bench_rows import ROUNDTRIP
from programs import BENCH, environment, faulty

ADD = "vector_add/tuned/device/n:1024"


class Server:
    def __init__(self, process):
        self.process = process
        self.start = json.loads(process.stdout.readline())

    def send(self, command):
        print(command, file=self.process.stdin, flush=True)

    def ask(self, *commands):
        """The reply to the last."""
        for command in commands:
            self.send(command)
            reply = json.loads(self.process.stdout.readline())
        return reply


@pytest.fixture
def serve(kernel_cache):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with ExitStack() as stack:

        def start(*flags, env=None):
            command = [BENCH, "--serve", "--sizes=1024", f"--kernel_cache={kernel_cache}", *flags]
            return Server(
                stack.enter_context(subprocess.Popen(command, env=environment(env), text=True, **pipes))
            )

        yield start


def test_two_processes_take_turns_on_a_row(serve):
    servers = [serve(), serve()]
    for server in servers:
        assert 0 < server.ask(f"open {ADD}")["memory_share"] < 0.01
        server.ask("warm_up")

    laps = [[server.ask("turn")["ns"] for server in servers] for _ in range(5)]

    for server, times in zip(servers, zip(*laps, strict=True), strict=True):
        entry = server.ask("close")["entry"]
        assert [turn[0] for turn in entry["turns"]][-5:] == pytest.approx(times, abs=0.06)
        server.send("exit")
        assert server.process.wait() == 0


def test_a_turn_says_when_the_trials_asked_for_have_run(serve):
    server = serve("--trials=1000")
    server.ask(f"open {ROUNDTRIP}", "warm_up")
    while not server.ask("turn")["least"]:
        pass
    assert server.ask("close")["entry"]["iterations"] == 1000


def test_a_failed_row_is_closed_and_the_process_lives_on(serve):
    server = serve(env=faulty("corrupt", kernel="add"))

    assert "wrong answer" in server.ask(f"open {ADD}", "warm_up")["entry"]["error_message"]
    assert server.ask("open ndrange/printf/wall", "warm_up", "turn", "close")["entry"]["median_ns"] > 0


@pytest.mark.parametrize("command", ["turn", "close", "open no/such/row", "", "dance"])
def test_a_command_out_of_order_is_bad_usage(serve, command):
    server = serve()
    server.send(command)

    assert server.process.wait() == 2
    assert server.process.stderr.read().startswith("bench: ")


def test_a_hung_process_ends_with_its_recorder(serve):
    server = serve(env=faulty("hang"))
    server.send(f"open {ROUNDTRIP}")
    with pytest.raises(subprocess.TimeoutExpired):
        server.process.wait(timeout=0.5)

    server.process.stdin.close()

    assert server.process.wait(timeout=30) != 0
