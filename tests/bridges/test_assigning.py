"""Constraint models on the searchers."""

import pytest

import srch

DIGITS = "var x[1..3]: 0..9 constraint alldifferent(x) and sum(x) == 12 maximize x[1] * x[2] - 0.5 * x[3]"


def test_depth_first_search_is_textbook_backtracking(gallery):
    result = srch.load(gallery / "queens.srch", {"n": 8}).solve("dfs")
    assert (result.status, result.cost, result.stats["expanded"]) == ("solved", None, 113)


@pytest.mark.parametrize("solver", ["bfs", "dfs", "ids", "greedy", "astar"])
def test_any_search_counts_without_an_objective(solver, gallery):
    result = srch.load(gallery / "queens.srch", {"n": 6}).solve(solver, find="count")
    assert (result.status, result.count) == ("solved", 4)


@pytest.mark.parametrize("solver", ["ucs", "astar", "idastar"])
def test_cheapest_first_proves_an_objective(solver):
    result = srch.loads(DIGITS).solve(solver)
    assert (result.status, result.cost) == ("optimal", 35)


@pytest.mark.parametrize("solver", ["bfs", "dfs", "ids", "greedy"])
def test_other_searches_claim_no_optimum(solver):
    model = srch.loads(DIGITS)
    assert model.solve(solver).status == "solved"
    assert model.solve(solver, find="count").status == "unknown"


@pytest.mark.parametrize(
    ("constraint", "count", "most_expanded"),
    [("circuit(next)", 120, 1 + 5 + 20 + 60 + 120 + 120), ("path(next, first)", 720, 6 * 326 + 1)],
)
def test_no_partial_tour_has_a_sub_tour(constraint, count, most_expanded):
    first = "var first: 1..6" if "first" in constraint else ""
    result = srch.loads(f"var next[1..6]: 1..6 {first} constraint {constraint}").solve("ucs", find="count")
    assert result.count == count
    assert result.stats["expanded"] <= most_expanded


def test_a_sum_is_tested_before_it_is_complete():
    result = srch.loads("var x[1..12]: 0..9 constraint sum(x) == 108").solve("bfs")
    assert (result.status, result.stats["generated"]) == ("solved", 12)


def test_a_wide_domain_is_never_listed():
    text = "var x: 0..2**60 constraint x % 7 == 3"
    result = srch.loads(text).solve("dfs")
    assert result.status == "unknown"
    assert "cpsat" in result.reason
    assert srch.loads(f"{text} constraint x < 5").solve("dfs").solution["x"] == 3
