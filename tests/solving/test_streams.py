"""Answers drawn one at a time."""

import threading
import time
from itertools import islice

import psutil
import pytest

import srch

SOLVERS = ["auto", "ac3", "backtrack", "cpsat", "python-constraint", "ucs"]
GRID = """
param n = 3
state x: 0..n = 0
state y: 0..n = 0
operator right effect x := x + 1
operator down effect y := y + 1
goal x == n and y == n
"""
VAST = "var x[i: 1..15]: 0..9  constraint x[1] < x[2]"


@pytest.fixture(autouse=True)
def nothing_left_behind():
    def running():
        return set(threading.enumerate()), psutil.Process().children()

    before = running()
    yield
    assert running() == before


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(("objective", "count"), [("", 12), ("maximize x + y", 2), ("constraint x > 9", 0)])
def test_solutions_are_those_that_are_listed(solver, objective, count):
    model = srch.loads(f"var x, y: 1..4  constraint x != y  {objective}")
    drawn = list(model.solutions(solver))
    assert len(drawn) == count
    assert sorted(drawn) == sorted(model.solve("ac3", find="all").solutions)


@pytest.mark.parametrize("solver", ["auto", "bfs", "ac3", "cpsat", "python-constraint"])
def test_plans_are_those_that_are_listed(solver):
    model = srch.loads(GRID, {"n": 2})
    drawn = sorted(plan.labels for plan in model.plans(solver))
    assert len(drawn) == 6
    assert drawn == sorted(plan.labels for plan in model.solve(find="all").plans)


@pytest.mark.parametrize("solver", SOLVERS[:-1])
def test_the_first_of_very_many_solutions(solver):
    assert len(set(islice(srch.loads(VAST).solutions(solver, time_limit=60), 3))) == 3


def test_the_first_of_very_many_plans():
    model = srch.loads(GRID, {"n": 27})
    assert model.solve(find="count").count > 10**15
    first, second = islice(model.plans(time_limit=60), 2)
    assert first.labels == ["right"] * 27 + ["down"] * 27
    assert second.labels[26:28] == ["down", "right"]


@pytest.mark.parametrize("solver", ["cpsat", "python-constraint"])
def test_a_child_waits_for_its_reader(solver):
    before = psutil.Process().children()
    solutions = srch.loads(VAST).solutions(solver, time_limit=60)
    next(solutions)
    (child,) = set(psutil.Process().children()) - set(before)
    spent = []
    while len(spent) < 3 or spent[-1] != spent[-3]:
        assert len(spent) < 200
        time.sleep(0.1)
        spent.append(sum(child.cpu_times()[:2]))
    assert len(set(islice(solutions, 5000))) == 5000
    solutions.close()


@pytest.mark.parametrize("solver", ["auto", "cpsat", "python-constraint"])
def test_a_limit_is_not_the_end(solver):
    budget = srch.Budget()
    solutions = srch.loads(VAST).solutions(solver, budget=budget)
    next(solutions)
    budget.seconds = 0
    with pytest.raises(srch.LimitReached, match=r"There may be more answers\. The time limit"):
        list(solutions)


def test_a_solver_that_cannot_list_is_not_an_empty_list():
    with pytest.raises(srch.LimitReached, match="may be more"):
        list(srch.loads(VAST).solutions("anneal"))


def test_no_solution_comes_twice_when_auto_changes_solver(gallery, monkeypatch):
    from srch.constraints import auto

    def give_up_midway(run):
        while run.found < 5:
            run.advance(run.work + 100)
        return False

    monkeypatch.setattr(auto, "_settles", give_up_midway)
    drawn = []
    result = srch.load(gallery / "queens.srch").solve(find="all", on_answer=drawn.append)
    assert (result.solver, result.count, len(drawn), len(set(drawn))) == ("cpsat", 92, 92, 92)


def test_a_wrong_answer_is_never_handed_on(monkeypatch):
    from srch.constraints.backtracking.driver import BacktrackingDriver

    monkeypatch.setattr(BacktrackingDriver, "solution", lambda _: (2, 1))
    with pytest.raises(srch.InternalError):
        next(srch.loads("var x, y: 1..3  constraint x < y").solutions("ac3"))


def test_a_callback_keeps_its_own_error():
    def full(_):
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        srch.loads(VAST).solve(find="all", on_answer=full)


def test_endless_plans_are_an_error():
    model = srch.loads("state x: 0..2 = 0  operator go(to: 0..2) effect x := to cost 0  goal x == 2")
    with pytest.raises(srch.ModelError, match="endless"):
        next(model.plans())
