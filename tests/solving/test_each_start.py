"""`--each-start`, against the distances that brute force gives."""

import itertools

import pytest

import srch
from random_models import planning_model
from random_models.state_space import distances
from srch.problem.values import written

LINE = "state x: 0..9\noperator down pre x != {wall} effect x -= 1\ngoal x == 0"


def cells(state):
    return tuple(
        written(each.decode(state.codes[cell.index]))
        for each in state.problem.declarations
        for cell in each.cells
    )


@pytest.mark.parametrize("solver", ["auto", "auto:none", "ucs", "bidirectional"])
def test_random_models(solver, force):
    force("forgetful")
    several = 0
    for model in map(planning_model, range(50)):
        if model.fault or not 0 < len(model.starts) < 30:
            continue
        distance = distances(model.steps, model.goals)
        truth = {start: distance.get(start) for start in model.starts}
        result = srch.loads(model.text).solve_each_start(solver)
        if "unknown" in {
            each.status for each in result.starts
        }:  # it cannot list the goals to search back from
            assert solver == "bidirectional"
            continue
        assert {cells(each.initial): each.cost for each in result.starts} == truth, model.text
        if None in truth.values():
            assert (result.status, truth[cells(result.initial)]) == ("unsolvable", None)
        else:
            assert (result.status, result.cost) == ("optimal", max(truth.values()))
            assert result.plan.initial == result.worst.initial
        several += len(truth) > 3
    assert several


def test_the_worst_start_is_the_answer(command, write):
    ran = command("run", write(LINE.format(wall=0)), "--each-start", "--json")
    assert (ran.code, ran.json["cost"], ran.json["initial"], ran.json["plan"]) == (
        0,
        9,
        {"x": 9},
        ["down"] * 9,
    )
    assert ran.json["starts"][2] == {"initial": {"x": 2}, "status": "optimal", "cost": 2}


def test_an_unsolvable_start_is_the_worst_and_is_explained(command, write):
    ran = command("run", write(LINE.format(wall=7)), "--each-start")
    assert ran.code == 1
    assert "10 starts: 7 optimal, 3 unsolvable\nworst: x = 7" in ran.out
    assert "down, stopped by line 2: x != 7" in ran.out


def test_a_limit_gives_unknown(write):
    result = srch.loads(LINE.format(wall=0)).solve_each_start(budget=srch.Budget(seconds=0))
    assert (result.status, result.all_starts, result.worst) == ("unknown", False, None)


def test_a_fault_from_one_start_is_an_error(command, write):
    path = write("state x: 0..3\noperator f pre [1, 1, 1][x] > 0 effect x := 0\ngoal x == 0")
    assert command("run", path, "--each-start").code == 2


def test_what_it_does_not_go_with(command, gallery):
    assert command("run", gallery / "queens.srch", "--each-start").code == 2
    assert command("run", gallery / "hanoi.srch", "--each-start", "--count").code == 2


def test_the_counts_are_those_of_all_the_starts():
    model = srch.loads(LINE.format(wall=-1))
    each = [model.solve("bfs", start={"x": x}).stats["expanded"] for x in range(10)]
    result = model.solve_each_start("bfs")
    assert result.stats["expanded"] == sum(each) > max(each)
    assert result.guarantee == model.solve("bfs").guarantee
    assert model.solve_each_start().stats["expanded"] == 10  # one listing serves them all


@pytest.mark.parametrize("solver", ["bfs", "auto"])
def test_a_limit_keeps_the_counts_and_the_bound(solver):
    model = srch.loads("state x: 0..10**12 = 0  operator up effect x += 1  goal x == 10**12")
    budget, checks = srch.Budget(), itertools.count()

    def interrupt_in_time():
        budget.interrupted = next(checks) > 30

    with budget.also_checking(interrupt_in_time):
        result = model.solve_each_start(solver, budget=budget)
    assert (result.status, result.stopped, result.all_starts) == ("unknown", "interrupt", False)
    assert result.stats["expanded"] > 0
    assert solver == "auto" or 0 < result.bound <= result.stats["expanded"] + 1
