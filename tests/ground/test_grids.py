"""A maze whose floor is spaces has the answer of the same maze drawn with dots."""

import pytest

READERS = ["grid(maze)", 'board(maze, "#. ST")']
WALK = """
param maze = ""
state at: {p for p in cell if cell[p] != "#"} = the(p for p in cell if cell[p] == "S")
operator go(step: {(0, 1), (1, 0), (0, -1), (-1, 0)}) effect at += step
goal cell[at] == "T"
"""


@pytest.fixture(params=READERS)
def solve(request, command, write):
    model = write(f"const cell = {request.param}{WALK}")
    return lambda maze: command("run", model, "-p", f"maze=@{write(maze, 'm.txt')}", "--json")


@pytest.mark.parametrize("maze", [".....\nS.#.T\n..#..\n", "S.#.T\r\n.....\r\n", "S.#T\n..#.\n"])
def test_a_row_of_floor_at_the_edge_is_kept(maze, solve):
    dots, spaces = solve(maze).json, solve(maze.replace(".", " ")).json
    assert (spaces["status"], spaces.get("plan")) == (dots["status"], dots.get("plan"))


@pytest.mark.parametrize("maze", ["\n  S#T\n  .#.\n     \n", "S #T\n \n", "  #S #T#\n  ######\n"])
def test_other_blank_space_is_dropped(maze, solve):
    assert solve(maze).json["status"] == "unsolvable"


def test_indentation_that_could_be_floor_is_refused(solve):
    assert "Line 2 of" in solve("S#T\n   \n").json["error"]["message"]
    assert "indentation or a square" in solve(" S#\n ##\n T \n").json["error"]["message"]
