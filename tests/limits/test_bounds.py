"""Machine code keeps within its arrays. SRCH_SEEDS lengthens the run."""

import os
from contextlib import suppress

import pytest

import srch
from limits.checked import OutOfBounds, checked
from random_models import constraint_model, planning_model
from random_models.symmetric import symmetric_model
from search.support import SEARCHERS
from srch.errors import ModelError
from srch.native import I64, jit, zeros

SEEDS = int(os.environ.get("SRCH_SEEDS", "1"))
SEARCHES = [
    *SEARCHERS[1:],
    "astar:auto",
    "astar:lmcut",
    "astar:scp",
    "greedy:ff",
    "bfs:tree-search:depth-limit=3",
]
OTHERS = ["backtrack", "ac3", "min-conflicts", "anneal", "genetic"]

EDGES = {
    "64 bits": """
        const top = 9223372036854775807
        state x: top - 3..top = top - 3   state y: -top..-top + 2 = -top
        operator up pre x < top effect x += 1   operator on effect y += 1 cost 2**60
        goal x == top and y == -top + 2""",
    "empty": "state x[1..0]: 0..1 = 0  state y: 0..0 = 0  operator o(i: 1..0) effect x[i] := 1  goal y == 1",
    "faulting": """
        state i: -5..9 = 2   state a[0..3]: -9..9 = 0   const t = [3, -5, 9, 0]
        operator jump effect i := t[i] + a[i]   operator put effect a[i - 1] := i
        goal a[i] == 7""",
    "assignment": """
        var i: -5..9   var a[0..3]: -2**62..2**62 - 1   var none[1..0]: 0..1   const t = [3, -5, 9, 0]
        constraint a[t[i]] // (i - 1) == 2**40 and alldifferent(none)""",
}


def solve(text, solver, **options):
    with suppress(ModelError):  # a fault in the model
        srch.loads(text).solve(solver, time_limit=8, **options)


@pytest.mark.parametrize("index", [-1, 4])
def test_the_check_finds_a_stray_index(index):
    array = zeros(I64, 4)

    class Reader:
        cells = array

        def read(self, at):
            return self.cells[at]

    with checked():
        read = jit.Compiled(Reader().read)
        assert read(3) == 0
        with pytest.raises(OutOfBounds, match=r"cells\[at\]"):
            read(index)


@pytest.mark.parametrize("solver", SEARCHES + OTHERS)
@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_and_extreme_models(seed, solver):
    is_search, number = solver in SEARCHES, seed * 20 + (SEARCHES + OTHERS).index(solver)
    style = ("plain", "large", "puzzle" if is_search else "plain")[number % 3]
    edges = list(EDGES.values())
    with checked():
        solve((planning_model if is_search else constraint_model)(number, style).text, solver)
        if seed < 3:
            solve(edges[(seed + number % 20 + 2) % 3] if is_search else edges[3], solver)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_symmetry_and_stubborn_sets(seed, force):
    force("reduced")
    model = symmetric_model(seed)
    with checked():
        result = srch.loads(model.text).solve(heuristic="none")
    assert result.cost == model.cost
