"""A trace tells what the real backtracking did, and changes nothing."""

from itertools import cycle

import pytest

from random_models import constraint_model
from srch import load, loads
from srch.problem.trace import Backtrack, Choice, Root, Solution

VARIANTS = (
    "ac3",
    "backtrack",
    "backtrack:forward-checking",
    "ac3:least-constraining",
    "backtrack:most-constrained",
)


def counts(result):
    report = result.as_dict()
    report["stats"] |= {"seconds": 0, "peak_mb": 0}
    return {key: value for key, value in report.items() if key not in ("trace", "traced")}


@pytest.mark.parametrize(("seed", "variant"), list(zip(range(60), cycle(VARIANTS))))
def test_on_random_models(seed, variant):
    model = loads(constraint_model(seed).text)
    result = model.solve(variant, find="all", trace=True)
    assert counts(result) == counts(model.solve(variant, find="all"))
    if result.trace.cut:
        return
    events = result.trace.events
    assert sum(isinstance(event, Choice) for event in events) == result.stats["assignments"]
    assert sum(isinstance(event, Backtrack) for event in events) == result.stats["backtracks"]
    found = set()
    for event, domains in result.trace.replay():
        if isinstance(event, Solution):
            assert [list(domain) for domain in domains] == [[code] for code in event.state]
            found.add(event.state)
        elif isinstance(event, Root | Choice) and event.pruning.wiped_out is not None:
            assert not domains[event.pruning.wiped_out]
    assert found >= {tuple(solution.codes) for solution in result.solutions}


def test_forward_checking_on_four_queens(gallery):
    steps = (
        load(gallery / "queens.srch", {"n": 4})
        .solve("backtrack:forward-checking", trace=True)
        .as_dict()["trace"]
    )
    assert (steps[1]["variable"], steps[1]["value"]) == ("column[1]", 1)
    assert steps[1]["pruned"] == {"column[2]": [1, 2], "column[3]": [1, 3], "column[4]": [1, 4]}
    assert (steps[2]["value"], steps[2]["wiped_out"]) == (3, "column[3]")
    assert [step["variable"] for step in steps if step["event"] == "backtrack"] == ["column[3]", "column[2]"]
    assert list(steps[-1]["solution"]["column"].values()) == [2, 4, 1, 3]


def test_a_cut_run_goes_on(gallery, force):
    force("impatient")
    result = load(gallery / "queens.srch", {"n": 8}).solve("ac3", find="count", trace=True)
    assert result.trace.cut and result.count == 92


@pytest.mark.parametrize("solver", ["python-constraint", "cpsat", "anneal"])
def test_other_solvers_show_improving_solutions(solver):
    result = loads("var x, y: 0..5 constraint x != y maximize 2 * x + y").solve(solver, trace=True)
    costs = [event.cost for event in result.trace.events]
    assert costs == sorted(set(costs)) and costs[-1] == 14
    assert "only solutions" in result.trace.note
