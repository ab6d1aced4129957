"""Drawn boards: maps, mazes, Sokoban levels and Rush Hour."""

import pytest

import srch
from data.formats.support import LEVEL, MAP, read, solve


@pytest.mark.parametrize(
    ("model", "parameter", "text", "phrase"),
    [
        ("movingai", "map", "...\n" * 9, "Line 1 of `F` has `...` in the header"),
        ("movingai", "map", MAP.replace("octile", "hex"), "`type hex`"),
        ("movingai", "map", MAP + "...", "Line 2 of `F` gives the height 2, but the map has 3 rows"),
        ("movingai", "map", MAP.replace(".T.", ".T"), "Line 5 of `F` has 2 squares"),
        ("movingai", "map", MAP.replace("T", "g"), "`g` as square 2"),
        ("maze", "maze", "S█.\n..T", "Line 1 of `F` has `█` as square 2"),
        ("maze", "maze", "S\t.\n..T", "as square 2"),
        ("maze", "maze", "S...\n.#.\n...T", "Line 2 of `F` has 3 squares, but line 1 has 4"),
        ("maze", "maze", "S..\n\n..T", "Line 2 of `F` has 0 squares"),
        ("pacman_dots", "maze", "P%.", "`%`"),
        ("pacman_pellets", "maze", "P.O", "`O`"),
        ("pacman_reach", "maze", "P|X", "`|`"),
        ("sokoban", "level", "; none", "holds no Sokoban level"),
        ("sokoban", "level", "#####\n#@$.#\n# B #\n#####", "Line 3 of `F` has `B`"),
        ("sokoban", "level", "#####\n#@$.#\n#\t#\n#####", "Line 3 of `F` has"),
        ("sokoban", "level", "#####\n#@$.#\n\n#   #\n#####", "Line 2 of `F` has a gap"),
        ("sokoban", "level", "######\n#@$.$#\n######", "boxes number 2, but whose targets number 1"),
        ("sokoban", "level", LEVEL * 2, "with 2 players"),
        ("rush_hour", "board", "oooo\nAAo\noo", "Each row must have 3 squares"),
        ("rush_hour", "board", "000\nAAo\n0oo", "squares in a line"),
        ("rush_hour", "board", "BoB\nAAo\nooo", "squares in a line"),
        ("rush_hour", "board", "Boo\nAAo\nooo", "squares in a line"),
        ("rush_hour", "board", "Aoo\nAoo\nooo", "must lie along a row"),
    ],
)
def test_a_faulty_drawing_is_refused(model, parameter, text, phrase, refusal):
    assert phrase in refusal(model, parameter, text)


def test_spaces_after_a_maze_open_no_way_round():
    assert solve("maze", maze="S.. \n### \nT.. ").status == "unsolvable"
    assert solve("maze", maze="S .  \n###\nT.. ").status == "unsolvable"
    assert solve("maze", maze="S . \n### \nT...", diagonal=False).cost == 80
    assert solve("maze", maze="S # \n### \nT # ").status == "unsolvable"
    with pytest.raises(srch.ModelError, match="may or may not be squares"):
        solve("maze", maze="S . \n### \nT . ")
    assert read("sokoban(t)", LEVEL.replace("\n", " \t\n")) == read("sokoban(t)", LEVEL)


def test_a_drawing_may_be_a_list_of_rows():
    assert solve("maze", maze=[" S", " #", " T"]).cost == 40
    assert solve("sokoban", level=[list(row) for row in LEVEL.split()]).cost == 1


def test_banners_and_titles_do_not_count_as_levels(refusal):
    longer = "  ######\n--#@$_.#\n  ######\n"
    text = f"########\n# My set #\n########\n\n#1\n{LEVEL}Title: #2 *\n#-----\n\n{longer}"
    assert [solve("sokoban", level=text, number=number).cost for number in (1, 2)] == [1, 2]
    assert "holds 2 levels, so it has no number 3" in refusal("sokoban", "level", text, "-pnumber=3")
    assert "no number 0" in refusal("sokoban", "level", text, "-pnumber=0")
