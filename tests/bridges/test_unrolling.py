"""Planning models on the constraint solvers."""

import time
from itertools import count

import pytest

import srch
from search.support import GENERAL, INCOMPLETE, SEARCHERS
from srch.bridges.unrolling import allowance
from srch.errors import ModelError
from srch.system.budget import Budget
from srch.system.child import keeping_children

ALL = [name for name in GENERAL if name not in SEARCHERS]
COMPLETE = [name for name in ALL if name not in INCOMPLETE]
LOCAL = [name for name in ALL if name in INCOMPLETE]

FLY_OR_WALK = """
    param fare = 13
    state x: 0..12 = 0
    operator fly pre x == 0 effect x := 12 cost fare
    operator walk effect x += 1
    goal x == 12
"""
FREE_CYCLE = """
    param exit = 0
    state x: 0..4 = 0
    operator enter pre x == 0 effect x := 1 cost 0
    operator spin pre x in 1..3 effect x := x % 3 + 1 cost 0
    operator leave pre x == exit effect x := 4 cost 5
    goal x == 4
"""


@pytest.fixture(autouse=True, scope="module")
def few_children():
    with keeping_children():
        yield


@pytest.mark.parametrize("solver", COMPLETE)
class TestCompleteSolvers:
    @pytest.mark.parametrize(("name", "cost"), [("missionaries", 11), ("hanoi", 7), ("monkey", 4)])
    def test_the_classics_are_optimal(self, solver, gallery, name, cost):
        result = srch.load(gallery / f"{name}.srch").solve(solver)
        assert (result.status, result.cost, result.solver) == ("optimal", cost, solver)
        assert result.stats["horizon"] >= cost

    def test_a_closed_set_of_states_proves_that_there_is_no_plan(self, solver, gallery):
        assert srch.load(gallery / "missionaries.srch", {"n": 4}).solve(solver).status == "unsolvable"

    def test_paths_that_all_end_prove_that_there_is_no_plan(self, solver):
        text = """
            state x, y: 0..60
            state n: 0..2 = 0
            initially x != y
            operator swap effect x := y, y := x, n += 1
            goal x == y
        """
        assert srch.loads(text).solve(solver).status == "unsolvable"

    def test_reaching_the_horizon_proves_nothing(self, solver, gallery):
        result = srch.load(gallery / "missionaries.srch").solve(solver, horizon=10)
        assert (result.status, result.bound) == ("unknown", 11)
        assert "horizon of 10" in result.reason

    def test_a_longer_plan_may_be_cheaper(self, solver):
        model = srch.loads(FLY_OR_WALK)
        short, best = model.solve(solver, horizon=5), model.solve(solver)
        assert (short.status, short.cost, short.bound) == ("solved", 13, 6)
        assert (best.status, best.cost) == ("optimal", 12)
        assert model.solve(solver, horizon=5, find="count").status == "unknown"

    def test_tied_plans_may_differ_in_length(self, solver):
        result = srch.loads(FLY_OR_WALK, {"fare": 12}).solve(solver, find="all")
        assert (result.status, sorted(map(len, result.plans))) == ("optimal", [1, 12])

    def test_only_a_free_cycle_on_a_cheapest_plan_stops_a_count(self, solver):
        assert srch.loads(FREE_CYCLE).solve(solver, find="count").count == 1
        model = srch.loads(FREE_CYCLE, {"exit": 3})
        assert model.solve(solver).status == "optimal"
        with pytest.raises(ModelError, match="endless: `spin`"):
            model.solve(solver, find="count")


@pytest.mark.parametrize("solver", ALL)
@pytest.mark.parametrize(
    "rest",
    [
        "operator up effect x += 1 cost 6 // x goal x == 3",
        "state a[0..1]: bool = false operator up effect a[x] := true, x += 1 goal x == 3",
        "operator up effect x += 1 constraint 6 // (2 - x) > 0 goal x == 3",
        "operator up effect x += 1 goal 6 // (2 - x) < 0",
        "state y: 0..1 initially 1 // y == 1 operator up effect x += 1 goal x == 3",
    ],
)
def test_a_fault_is_reported_as_a_search_reports_it(solver, rest):
    model = srch.loads(f"state x: 0..3 = 0 {rest}")
    with pytest.raises(ModelError) as expected:
        model.solve("bfs")
    with pytest.raises(ModelError) as raised:
        model.solve(solver)
    assert raised.value.message == expected.value.message


@pytest.mark.parametrize("solver", LOCAL)
def test_local_search_finds_plans_and_proves_nothing(solver, gallery):
    model = srch.load(gallery / "monkey.srch")
    result = model.solve(solver)
    assert (result.status, result.bound) == ("solved", None)
    assert model.solve(solver, find="count").status == "unknown"
    stuck = srch.loads("state x: 0..3 = 0 operator up effect x += 2 goal x == 3")
    assert stuck.solve(solver).status == "unknown"


def test_the_default_time_limit_yields_to_the_users_limits(force):
    force("impatient")
    model, budget = srch.loads(FLY_OR_WALK), Budget()
    result = model.solve("cpsat", budget=budget)
    assert (result.status, budget.seconds) == ("unknown", None)
    assert "by default" in result.reason
    assert model.solve("cpsat", budget=Budget(seconds=60)).status == "optimal"
    assert model.solve("cpsat", horizon=12).status == "optimal"


def test_the_default_limit_is_not_spent_by_waiting(monkeypatch):
    """Each look at the clock finds that a second has passed, as if other programs had the processor."""
    clock = count(time.monotonic(), 1)
    with monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", lambda: next(clock))
        patch.setattr(allowance, "_processor_seconds", lambda: 0)
        assert srch.loads(FLY_OR_WALK).solve("backtrack").status == "optimal"


def test_the_default_limit_ends_a_long_run(gallery):
    model, budget = srch.load(gallery / "hanoi.srch", {"n": 7}), Budget()
    with budget.also_checking(allowance.Allowance(0.3).check):
        result = model.solve("python-constraint", budget=budget)
    assert result.status == "unknown"
    assert "0.3 s of processor time" in result.reason
