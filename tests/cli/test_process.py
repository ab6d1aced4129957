"""What only a real process shows: signals, pipes and terminals."""

import json
import os
import select
import signal
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")

ENDLESS = """
state x[1..40]: 0..3 = 0
operator turn(i: 1..40) effect x[i] := (x[i] + 1) % 4
goal x[i] == 3 for i in 1..40
"""
LONG = "state x: 0..20000 = 0  operator up effect x += 1  goal x == 20000"


@pytest.fixture
def terminal():
    screen, device = os.openpty()
    yield screen, device
    os.close(screen)
    os.close(device)


def read_until(screen, text):
    seen = b""
    while text not in seen:
        assert select.select([screen], [], [], 60)[0], seen
        seen += os.read(screen, 65536)
    return seen


def test_progress_shows_on_a_terminal_and_ctrl_c_gives_one_object(spawn, write, terminal):
    screen, device = terminal
    process = spawn("run", write(ENDLESS), "-s", "ids", "--json", stderr=device, env={"TERM": "xterm"})
    read_until(screen, b"working:")
    process.send_signal(signal.SIGINT)
    answer = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, answer["status"]) == (130, "unknown")
    assert "Ctrl-C" in answer["reason"]


def test_a_second_ctrl_c_ends_a_blocked_run(spawn, tmp_path):
    os.mkfifo(path := tmp_path / "model.srch")
    process = spawn("run", path, "--json")
    with path.open("w"):  # returns once the command is reading
        while process.poll() is None:
            process.send_signal(signal.SIGINT)
            time.sleep(0.2)
    answer = json.loads(process.stdout.read())
    assert (process.returncode, answer["status"], answer["stopped"]) == (130, "unknown", "interrupt")


def test_the_time_limit_ends_a_blocked_run(spawn, tmp_path):
    os.mkfifo(path := tmp_path / "model.srch")
    process = spawn("run", path, "--time-limit", 0.1, "--json")
    answer = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, answer["status"]) == (3, "unknown")
    assert "time limit of 0.1 s" in answer["reason"]


def test_a_closed_pipe_is_quiet(spawn, write):
    process = spawn("run", write(LONG))
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 0)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_an_error(spawn, gallery):
    with open("/dev/full", "w") as full:
        process = spawn("run", gallery / "hanoi.srch", "--json", stdout=full)
    assert "Cannot write the output" in process.stderr.read()
    assert process.wait() == 2


def test_an_ascii_stream_gets_escapes(spawn, write):
    model = write("state x: 0..1 = 0  operator 跳 effect x += 1  goal x == 1")
    process = spawn("run", model, env={"PYTHONIOENCODING": "ascii"})
    assert "1. \\u8df3" in process.communicate()[0]
    assert process.returncode == 0


def test_a_long_plan_is_abridged_on_a_terminal(spawn, write, terminal):
    screen, device = terminal
    spawn("run", write(LONG), stdout=device)
    seen = read_until(screen, b"20,000 steps")
    assert b"19,970 more steps" in seen
    assert seen.count(b". up") == 30
