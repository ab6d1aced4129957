"""The global condition `routes`, on every solver."""

from itertools import product

import pytest

import srch
from random_models.terms import routes
from srch.solvers import SOLVERS, Proves

PLACES = 0, 1, 2, 3, 7
STATES = list(product(PLACES, repeat=3))
# Each is read as srch's text and as Python.
CONDITIONS = ["routes(next, 0)", "not routes(next, 0)", "next[1] == 7 or routes(next, 0)", "routes(next, 7)"]


def holds(condition, state):
    return eval(condition, {"routes": routes, "next": dict(enumerate(state, 1))})


@pytest.mark.parametrize("solver", ["auto", "backtrack", "cpsat", "python-constraint", "dfs", "anneal"])
def test_solvers_agree_with_brute_force(solver, one_child):
    for condition in CONDITIONS:
        model = srch.loads(f"var next[1..3]: {set(PLACES)}  constraint {condition}")
        assert holds(condition, model.solve(solver).solution["next"].values())
        if SOLVERS[solver].proves is not Proves.NOTHING:
            assert model.solve(solver, find="count").count == sum(holds(condition, each) for each in STATES)


@pytest.mark.parametrize("solver", ["ac3", "cpsat"])
def test_the_first_stops_are_those_that_nothing_points_to(solver):
    model = srch.loads("""
        const Stop = ["a", "b", "c", "d", "e"]
        var next[Stop]: Stop + ["home"]
        constraint routes(next, "home") and count(stop not in next for stop in Stop) == 2
    """)
    assert model.solve(solver, find="count").count == 240  # the Lah number L(5, 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("var next[0..3]: 0..3  constraint routes(next, 0)", "is also an index"),
        ("var next[1..3]: 0..3  var d: 0..1  constraint routes(next, d)", "must be a constant"),
        ('var next[1..3]: 0..3  constraint routes(next, "0")', "compares"),
        ('var next[["a", "b"]]: ["a", "b", "home"]  constraint routes(next, "Home")', "home"),
    ],
)
def test_a_depot_that_cannot_be_one_is_an_error(text, words):
    with pytest.raises(srch.ModelError, match=words):
        srch.loads(text)
