"""`srch play`, from a pipe and on a real terminal."""

import io
import os
import select
import signal
import sys

import pytest


@pytest.fixture
def play(command, monkeypatch):
    def run(model, lines, *options):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode())))
        ran = command("play", model, *options)
        assert ran.code == 0 and "internal error" not in ran.out, ran
        return ran.out.split("\n> ")[1:]

    return run


def test_a_game_to_the_goal_is_saved_and_validates(play, gallery, command, tmp_path):
    model, saved = gallery / "hanoi.srch", tmp_path / "plan.txt"
    lines = [
        "2",
        "why move(2, C)",
        "hint",
        "undo",
        "move 1 c",
        "move(1,B)",
        "move(2,C)",
        "on[2]",
        "move(1,C)",
    ]
    said = play(model, [*lines, f"save {saved}"], "-p", "n=2")
    assert "for e = 1" in said[1] and "on[1] = C" in said[1]
    assert "A cheapest plan from here (3 steps, cost 3) begins with move(" in said[2]
    assert said[7].split() == ["on[2]", "C"]
    assert "goal reached: cost 4, 4 steps; 1 above the optimum of 3" in said[8]
    assert "cost 4" in command("validate", model, saved, "-p", "n=2").out


def test_bad_input_never_ends_the_game(play, gallery, write):
    kept = write("mine", "notes.txt")
    bad = [
        "99",
        "0",
        "²",
        "undo",
        "why",
        "move(",
        "mvoe(1, B)",
        "on[9]",
        "1 //",
        "(" * 500,
        "\0\x1b[2J",
        f"save {kept}",
    ]
    said = play(gallery / "hanoi.srch", [*bad, "1"])
    assert all("error:" in each for each in said[:-1]) and "after 1 step" in said[-1]
    assert kept.read_text() == "mine" and "\x1b" not in "".join(said)


def test_starts_dead_ends_and_faults(play, write):
    model = write(
        "state x: 0..4 operator up pre x < 2 effect x += 1 "
        "operator odd pre [1, 0, 0][x] > 1 effect x := 0 goal x == 2"
    )
    said = play(model, ["start x = 9", "start 4", "start x = 1", "up", "history"])
    assert "cannot be 9" in said[0] and "out of range" in said[1] and "No step applies" in said[1]
    assert "this is optimal (from this start)" in said[3] and "initial x = 1\n1. up" in said[4]
    model = write("state x: 0..2 = 0 operator go(k: 1..2) pre x == 0 effect x := k goal x == 2")
    assert "No plan leads from here" in play(model, ["1", "hint"])[1]


def test_a_constraint_model(play, gallery):
    lines = ["column[1] = 1", "hint", "column[2] = 2", "unset column", "column[3]", "column = [2, 4, 1, 3]"]
    said = play(gallery / "queens.srch", lines, "-p", "n=4")
    assert "No constraint is broken" in said[0] and "No solution keeps" in said[1]
    assert "column[1] = 1, column[2] = 2" in said[2] and "0 of 4" in said[3]
    assert "not set yet" in said[4] and "solved:" in said[5]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_on_a_terminal(spawn, gallery):
    pytest.importorskip("readline")
    ours, theirs = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = spawn("play", gallery / "hanoi.srch", "-p", "n=2", env={"TERM": "xterm"}, **streams)
    os.close(theirs)

    def answers(keys, expected):
        os.write(ours, keys.encode())
        seen = b""
        while b"> " not in seen.partition(expected.encode())[2]:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 4096)

    try:
        answers("", "move(1, C)")
        answers("mo\tB\t\n", "after 1 step")
        answers("hi\t\t\x15hin\t\n", "begins with move(2, C)")
        answers("\x1b[A\n", "begins with move(2, C)")
        select.select([], [], [], 0.3)  # readline hears a signal only once it waits for a key
        process.send_signal(signal.SIGINT)
        answers("", "Interrupted")
        answers("move(2, C)\nmove(1, C)\n", "this is optimal")
        os.write(ours, b"\x04")
        assert process.wait(60) == 0
    finally:
        os.close(ours)
