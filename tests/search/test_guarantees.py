"""What a run is said to guarantee follows from what it would do, however soon it stops."""

import pytest

import srch
from search.support import problem_of, solve
from srch.errors import InternalError
from srch.problem.outcome import Options
from srch.search.solver_run import SolverRun
from srch.system.budget import Budget

ROADS = """
const edge = {("S", "A"): 1, ("S", "G"): 9, ("A", "G"): 1}
const h = {"S": 2, "A": 1, "G": 0}
state at: h = "S"
operator go(to: sorted(keys(h))) pre (at, to) in edge effect at := to cost edge[at, to]
goal at == "G"
"""
GUIDED = ROADS + "guide near = h[at]"


@pytest.mark.parametrize(
    ("text", "variant", "optimal"),
    [
        (GUIDED, "auto:tree-search", "no"),
        (GUIDED, "astar:near", "no"),
        (GUIDED, "astar", "yes"),
        (ROADS, "auto:tree-search", "bounded"),
        (ROADS, "astar:ff", "no"),
        (ROADS, "auto:ff", "yes"),
        (ROADS, "astar:lmcut", "yes"),
        (ROADS, "astar:none:weight=3", "yes"),
        (ROADS, "astar:lmcut:weight=3", "no"),
        (ROADS, "auto:weight=3", "no"),
        (ROADS + "heuristic wrong = 50 * h[at]", "idastar", "unproved"),
    ],
)
def test_a_limit_changes_no_guarantee(text, variant, optimal):
    model = srch.loads(text)
    assert [model.solve(variant, time_limit=limit).guarantee.optimal for limit in (None, 0)] == [optimal] * 2


def test_a_proof_strengthens_it():
    model = srch.loads(ROADS + "heuristic exact = h[at]")
    assert model.solve("astar", time_limit=0).guarantee.optimal == "unproved"
    assert model.solve("astar").guarantee.optimal == "yes"
    assert srch.loads(GUIDED).solve().guarantee.optimal == "yes"


def test_an_incomplete_search_counts_solutions_completely():
    result = srch.loads("var x, y: 0..2 constraint x < y").solve("beam", find="count")
    assert (result.count, result.guarantee.complete) == (3, "yes")


def test_a_bound_above_a_known_plan_is_never_taken_for_a_proof():
    run = SolverRun(problem_of(ROADS), Options(), Budget())
    run.offer(solve(run.problem, "ucs").answers[0], 2)
    with pytest.raises(InternalError):
        run.prove_bound(3)
