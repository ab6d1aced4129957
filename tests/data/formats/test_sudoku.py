"""Sudokus, in each layout."""

from random import Random

import pytest

import srch
from data.formats.support import lay_out, read

STYLES = ["line", "zeros", "hyphens", "rated", "solution", "solution first", "spaced", "titled", "numbered"]
STYLES += ["banner", "commented", "hyphen rows", "drawn", "dotted corners", "boxes", "sheet", "tabs", "lists"]


@pytest.mark.parametrize("box", [2, 3])
@pytest.mark.parametrize("style", STYLES)
def test_each_puzzle_of_a_collection_reads_back(style, box):
    rng, size = Random(f"{style}{box}"), box * box
    puzzles = [[rng.choice([0, rng.randint(1, size)]) for _ in range(size * size)] for _ in range(4)]
    puzzles[1][:size] = puzzles[2][-size:] = [0] * size  # an empty row looks much like a drawn line
    texts = ["".join(map(str, puzzle)).replace("0", ".") for puzzle in puzzles]
    grids = [[text[at : at + size] for at in range(0, size * size, size)] for text in texts]
    text = "quizzes,solutions\n" + "\n".join(lay_out(style, rows, box) for rows in grids)
    assert read(f"[values(sudoku(t, n, {box})) for n in 1..4]", text) == puzzles
    with pytest.raises(srch.ModelError, match="holds 4 puzzles"):
        read(f"sudoku(t, 5, {box})", text)


@pytest.mark.parametrize(
    ("marks", "empty", "gap"),
    [
        ([str(digit) for digit in range(1, 17)], "0", " "),
        ([str(digit) for digit in range(1, 17)], "", ","),
        ([f"{digit:02}" for digit in range(1, 17)], "..", " "),
        ("123456789ABCDEFG", ".", ""),
        ("123456789abcdefg", "0", " "),
        ("123456789ABCDEF0", ".", ""),
        ("ABCDEFGHIJKLMNOP", ".", ""),
    ],
)
@pytest.mark.parametrize("joint", ["\n", None])
def test_sixteen_by_sixteen(marks, empty, gap, joint):
    rng = Random(1)
    puzzle = [rng.choice([0, rng.randint(1, 16)]) for _ in range(256)]
    cells = [marks[digit - 1] if digit else empty for digit in puzzle]
    text = "Puzzle 1\n" + (joint or gap).join(gap.join(cells[at : at + 16]) for at in range(0, 256, 16))
    assert read("values(sudoku(t, box = 4))", text) == puzzle


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("nothing here", "holds no sudoku of 4 by 4"),
        ("100000320000040,3124421324311342", "Line 1 of `F` has a puzzle of 15 cells"),
        ("O100000320000040,3124421324311342", "Line 1 of `F` has `O` in a cell"),
        ("1...\n..2.\n.3.\n...4", "Line 3 of `F` has 3 cells"),
        ("1...\n..2..\n.3.\n...4", "Line 2 of `F` has 5 cells"),
        ("1...\n..2.\n.7..\n...4", "Line 3 of `F` has `7` in a cell"),
        ("A\n1...\n..2.\n...4\nGrid 2\n1...\n....", "Line 5 of `F` has `Grid 2` where row 4"),
        ("1...\n..2.\n...4\n\n1...\n..2.\n.3..\n...4", "only 3 of its 4 rows"),
        ("1... 1243\n..2. 3421\n.3.. 4312\n...4 2134", "has 8 cells"),
        ("1,,,,\n,,2,,", "Line 1 of `F` has 5 cells"),
        ("." * 81, "set `box`"),
    ],
)
def test_a_faulty_sudoku_is_refused(text, phrase, refusal):
    assert phrase in refusal("sudoku", "puzzle", text, "-pbox=2")
