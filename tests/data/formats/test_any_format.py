"""What holds for every published format."""

from random import Random

import pytest

import srch
from data.formats.support import (
    BOX,
    GALLERY,
    LEVEL,
    MAP,
    PATH,
    ROUTING,
    SHOP,
    TAILLARD,
    lay_out,
    matrix,
    read,
)


def test_a_model_may_use_the_functions_names_for_its_own():
    text = "param sudoku = 2\ndef tsplib(board) = board + sudoku\nvar x: 0..tsplib(1)\nmaximize x"
    assert srch.loads(text).solve().cost == 3


def test_messages_spell_out_control_characters():
    with pytest.raises(srch.ModelError, match=r"`e A\\x1b\[2J`"):
        read("dimacs(t)", "e A\x1b[2J")


@pytest.mark.parametrize(
    ("model", "setting"),
    [("tsplib", "file=data/a280.tsp"), ("job_shop", "shop=ft06"), ("maze", "maze=my.txt")],
)
def test_a_file_name_without_its_at_sign_gets_advice(model, setting, command):
    ran = command("run", GALLERY / f"{model}.srch", "-p", setting)
    assert ran.code == 2 and "put `@` before" in ran.err


@pytest.mark.parametrize(
    ("call", "text"),
    [
        ("tsplib(t)", BOX.replace("EOF", "FIXED_EDGES_SECTION\n1 3\n-1")),
        ("tsplib(t)", matrix("UPPER_ROW", 3, "1 2\n3")),
        ("cvrplib(t)", ROUTING),
        ("job_shop(t)", SHOP),
        ("job_shop(t, 2)", TAILLARD * 2),
        ("dimacs(t)", PATH),
        ("sudoku(t, box = 2)", lay_out("drawn", ["1...", "..2.", ".3..", "...4"], 2)),
        ("movingai(t)", MAP),
        ("sokoban(t, 2)", f"{LEVEL}\n{LEVEL}"),
        ('board(t, "#@$. ")', LEVEL),
    ],
)
def test_a_damaged_file_is_read_or_refused_with_its_name_and_advice(call, text):
    rng = Random(call)
    scraps = ["", "\n", " ", "\t", "0", "-1", "9" * 30, "1e400", "x", "²", "٣", ":", ",", "#", "EOF", "\x0c"]
    refused = 0
    for _ in range(60):
        at = rng.randrange(len(text))
        try:
            read(call, text[:at] + rng.choice(scraps) + text[at + rng.choice([0, 1, 5, 999]) :])
        except srch.ModelError as error:
            assert "the text" in error.cause.lower() and error.advice
            refused += 1
    assert refused
