"""What `auto` hands to PyVRP and to SCIP, and what it believes of them."""

from itertools import permutations
from random import Random

import pytest

import srch
from srch.constraints import routing


def assignment(costs):
    return srch.loads(f"""
        const price = {costs}
        const Job = indices(price)
        var by[Job]: Job
        constraint alldifferent(by)
        minimize sum(price[j][by[j]] for j in Job)
    """)


def test_auto_gives_a_priced_assignment_to_mip():
    rng = Random(1)
    model = assignment([[rng.randrange(1000) for _ in range(20)] for _ in range(20)])
    result = model.solve()
    assert (result.solver, result.status, result.cost) == ("mip", "optimal", model.solve("cpsat").cost)


@pytest.mark.parametrize(("size", "status"), [(10**3, "optimal"), (10**9, "optimal"), (10**13, "solved")])
def test_mip_tells_near_ties_apart_or_claims_no_proof(size, status, one_child):
    for seed in range(5):
        rng = Random(seed)
        costs = [[size * rng.randrange(3) + rng.randrange(4) for _ in range(5)] for _ in range(5)]
        best = min(sum(map(list.__getitem__, costs, order)) for order in permutations(range(5)))
        result = assignment(costs).solve("mip")
        assert result.status == status
        assert (result.cost, result.bound) == (best, best) if status == "optimal" else result.bound is None


def test_mip_gives_no_answer_that_only_its_tolerance_allows():
    text = "var x, y: 0..1  constraint 500000001 * x + 500000000 * y <= 1000000000  maximize 2 * x + y"
    result = srch.loads(text).solve("mip")
    assert result.status in ("solved", "unknown") and (result.cost or 0) <= 2


@pytest.mark.parametrize(
    "rule", ["max(x, y) >= 5", "max(x, y) == 5", "min(9 - x, 9 - y) <= 4", "abs(x - y) >= 5"]
)
def test_mip_does_not_overstate_a_maximum_that_must_be_large(rule, one_child):
    assert srch.loads(f"var x, y: 0..9  constraint {rule}  minimize x + y").solve("mip").cost == 5


@pytest.mark.parametrize("solver", ["mip", "pyvrp"])
def test_a_specialist_says_what_it_does_not_take(solver, gallery, one_child):
    product = srch.loads("var x, y: 2..300  constraint x * y == 391")
    results = product.solve(solver), product.solve(solver, find="count")
    for result in *results, srch.load(gallery / "hanoi.srch").solve(solver):
        assert (result.status, result.stopped) == ("unknown", "refusal")
        assert f"`{solver}`" in result.reason


def test_too_few_vans_are_refuted_by_their_total(gallery):
    model = srch.load(gallery / "deliveries.srch", {"vans": 1})
    assert model.solve().reason == "The 7 stops need 1,400 in all, and one van carries at most 750."
    for rule in "fleet", "weight", "tours":
        others = [each.expr for each in model.problem.constraints if each.name != rule]
        assert routing.overload(others, lambda: None) is None


def test_pyvrp_is_held_to_a_side_constraint_and_cpsat_proves_its_answer(gallery, one_child):
    text = (gallery / "deliveries.srch").read_text() + 'constraint at["Bakery"] < at["Cafe"]'
    model = srch.loads(text)
    result = model.solve(threads=1)
    assert (result.status, result.cost) == ("optimal", model.solve("cpsat", threads=1).cost)
    assert result.stats["iterations"] and result.solution["at"]["Bakery"] < result.solution["at"]["Cafe"]
