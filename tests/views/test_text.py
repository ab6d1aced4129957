import re

import pytest

from srch.errors import ModelError, Source, Span
from srch.views.terminal import Terminal
from srch.views.text.errors import error_lines
from srch.views.text.states import board


def answer(ran):
    return ran.out.partition("\n\n")[0].splitlines()


def test_steps_show_their_costs_and_what_they_change(command, write):
    model = """
    state on[1..2]: bool = false
    state spare: 0..1
    operator press(i: 1..2) pre i == 1 or on[1] effect on[i] := true cost 2.5 * i
    goal on[2] and spare == 1
    """
    assert answer(command("run", write(model))) == [
        "initial spare = 1",
        "start            | on = {1: false, 2: false}, spare = 1",
        "1. press(1) +2.5 | on[1] = true",
        "2. press(2)   +5 | on[2] = true",
    ]


def test_a_board_is_drawn_beside_each_step(command, write):
    model = """
    state x: 0..1 = 0
    operator down effect x += 1
    goal x == 1
    show {(r, c): "@" if (r, c) == (x, 0) else "." for r in 0..1 for c in 0..1}
    """
    assert answer(command("run", write(model))) == [
        "start   | @ .",
        "        | . .",
        "        |",
        "1. down | . .",
        "        | @ .",
    ]


def test_a_long_plan_is_whole_in_a_pipe_but_its_large_board_is_drawn_twice(command, write):
    model = """
    state x: 0..3000 = 0
    operator up effect x += 1
    goal x == 3000
    show {(r, c): "#" for r in 1..50 for c in 1..50}
    """
    out = command("run", write(model)).out
    assert re.findall(r"(?m)^ *(\d+)\. up \| x = \1$", out) == [str(number) for number in range(1, 3001)]
    assert out.count("#") == 2 * 50 * 50


@pytest.mark.parametrize(
    ("value", "rows"),
    [
        ({(1, 1): 5, (1, 2): 12, (2, 2): 7}, [" 5 12", "    7"]),
        ({(0, 0): "猴", (0, 1): "a", (1, 0): "b", (1, 1): "c"}, ["猴  a", " b  c"]),
        ({(0, 0): True, (0, 1): False}, ["# ."]),
        ({(0, 0): 1, (10**18, 10**18): 2}, []),
        ({("a", "b"): 1}, []),
    ],
)
def test_boards(value, rows):
    assert board(value) == rows


def test_a_users_strings_stay_text(command, write):
    model = """
    state s: {"a", "[red]\x1b[2J"} = "a"
    operator say(t: {"[red]\x1b[2J"}) effect s := t
    goal s != "a"
    show s
    """
    out = command("run", write(model)).out
    assert "\x1b" not in out
    assert '1. say("[red]\\x1b[2J") | [red]\\x1b[2J' in out


def test_the_caret_stands_under_its_place_after_tabs_and_wide_characters():
    text = "first\n\t猴子 == 香蕉 + 1\n"
    start = text.index("香")
    error = ModelError("Unknown.", "Declare it.", Span(Source("m.srch", text), start, start + 2))
    assert error_lines(error, Terminal()) == [
        "m.srch:2:8: error: Unknown.",
        " 2 |     猴子 == 香蕉 + 1",
        "   |             ^^^^",
        "advice: Declare it.",
    ]


def test_a_very_long_line_is_cut_around_the_caret():
    span = Span(Source("m.srch", "a" * 5000 + "?" + "b" * 5000), 5000, 5001)
    _, line, caret = error_lines(ModelError("Odd.", span=span), Terminal())
    assert len(line) < 200
    assert line.index("?") == caret.index("^")


def test_a_slow_show_keeps_to_the_time_limit(command, write):
    model = write("""
        state x: 0..3 = 0  operator up effect x += 1  goal x == 3
        show sum((a * b + c + x) % 7 for a in 1..300 for b in 1..300 for c in 1..100)
    """)
    ran = command("run", model, "--time-limit", 0.5)
    assert ran.code == 0 and "`show` was stopped" in ran.out and "3. up | x = 3" in ran.out


def test_a_huge_picture_is_drawn_once(command, write):
    model = write("""
        state x: 0..3 = 0  operator up effect x += 1  goal x == 3
        const wall = {(r, c): "#" for r in 1..320 for c in 1..320}
        show wall
    """)
    assert command("run", model).out.count("#") == 320 * 320
