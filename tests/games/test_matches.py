"""Playing against srch: in a program, on a terminal and on the live page."""

import os
import re
import select
from collections import Counter

import pytest

import srch
from srch.live.playing import play
from srch.system.budget import Budget

COIN = """
state flips: 0..400 = 0
operator heads effect flips += 1 odds 3
operator tails effect flips += 1
chance true
goal flips == 400
"""


@pytest.mark.parametrize("side", ["you", "opponent"])
def test_srch_never_loses_noughts_and_crosses(side, gallery):
    """Against every sequence of moves."""
    match = srch.load(gallery / "noughts_and_crosses.srch").match(side)
    assert match.best_from_here(Budget()).cost == 0
    values, seen = set(), set()

    def go_on():
        depth = len(match.steps)
        if not match.is_over and not match.is_my_turn:
            match.reply()
        if match.is_over:
            values.add(match.value)
        elif match.state not in seen:
            seen.add(match.state)
            for move in match.moves():
                match.play(move.label)
                go_on()
                assert match.undo()
        del match.steps[depth:]

    go_on()
    assert values == {0, -1 if side == "you" else 1}


def test_a_whole_game_through_a_terminal(spawn, gallery):
    screen, device = os.openpty()
    streams = {"stdin": device, "stdout": device, "stderr": device}
    process = spawn(
        "play", gallery / "noughts_and_crosses.srch", env={"NO_COLOR": "1", "TERM": "dumb"}, **streams
    )

    def after(line):
        os.write(screen, line.encode())
        seen = ""
        while not re.search(r"\n> $", seen):
            assert select.select([screen], [], [], 60)[0], seen
            seen += os.read(screen, 65536).decode()
        return seen

    try:
        assert "your move" in after("")
        assert "srch plays play(1, 1)" in after("play 0 0\n")
        assert "not allowed" in after("play(1, 1)\n")
        assert "value 0, best move" in after("hint\n")
        assert "srch plays play(0, 2)" in after("1\n")
        assert "game over: value -1; srch wins" in after("play 2 2\n")
        assert "your move, after 4 steps" in after("undo\n")
        after("go\n"), after("go\n")
        assert "game over: value 0; a draw" in after("go\n")
        os.write(screen, b"quit\n")
        assert process.wait(60) == 0
    finally:
        os.close(screen)
        os.close(device)


def test_dice_follow_their_odds_and_the_seed():
    def flips(seed):
        match = srch.loads(COIN).match(seed=seed)
        return [match.reply().label for _ in range(400)]

    assert flips(1) == flips(1) != flips(2)
    assert 260 < Counter(flips(1))["heads"] < 340


def test_srch_plays_on_where_chance_lies_on_a_cycle():
    match = srch.loads(
        """state at: 0..3 = 0
        operator risk pre at == 0 effect at := 1
        operator yield pre at == 0 effect at := 3
        operator roll(to: {0, 2}) pre at == 1 effect at := to
        chance at == 1  goal at > 1  maximize at == 2"""
    ).match("opponent", playouts=100)
    assert match.reply().label == "risk"


def test_the_live_page_adds_the_replies(gallery):
    model = srch.load(gallery / "nim.srch", {"heaps": [1, 2]})
    position = play(model, {"moves": [], "option": "opponent"}, Budget())["position"]
    assert position["moves"] == ["take(1, 1)"] and len(position["choices"]) == 2
    position = play(model, {"moves": ["take(1, 1)", "take(0, 1)"], "option": "opponent"}, Budget())[
        "position"
    ]
    assert position["isDone"] and "srch wins" in position["status"]
