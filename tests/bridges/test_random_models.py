"""Both translations, on every solver that needs one, against brute force. SRCH_SEEDS lengthens the run."""

import os
from itertools import count, islice

import pytest

from random_models import ENDLESS, constraint_model, planning_model
from search.support import problem_of
from srch.api.result import replayed
from srch.budget import Budget
from srch.child import keeping_children
from srch.errors import ModelError
from srch.problem.outcome import Options, Question, Status
from srch.problem.values import written
from srch.search import ALGORITHMS
from srch.solvers import SOLVERS

SEEDS = int(os.environ.get("SRCH_SEEDS", "20"))
SEARCHERS = [name for name in ALGORITHMS if name != "auto"]
CONSTRAINT_SOLVERS = [name for name in SOLVERS if name not in ALGORITHMS]


def seeds(name):
    """Each solver gets its own models, so that together they cover more."""
    first = list(SOLVERS).index(name) * SEEDS
    return range(first, first + SEEDS)


def small_planning_models(name):
    """A weak solver needs minutes for some models of a hundred states."""
    models = map(planning_model, count(seeds(name).start))
    return islice((model for model in models if sum(map(len, model.steps.values())) <= 40), SEEDS // 2)


def solve(problem, name, question, **options):
    budget = Budget(seconds=5)
    outcome = SOLVERS[name].solve(problem, Options(question, threads=1, **options), budget)
    return replayed(problem, outcome, question, Budget())


def check_plans(model, name, question):
    """Return whether the solver could tell."""
    try:
        result = solve(problem_of(model.text), name, question, horizon=16)
    except ModelError as error:
        assert model.count == ENDLESS if "endless" in error.message else model.fault
        return True
    if result.bound is not None and model.solvable:
        assert result.bound <= model.cost
    if result.status in (Status.UNKNOWN, Status.SOLVED):
        assert result.status is Status.SOLVED or result.reason
        assert result.plan is None or result.cost >= model.cost
        return result.status is Status.SOLVED
    assert SOLVERS[name].complete
    assert result.status is (Status.OPTIMAL if model.solvable else Status.UNSOLVABLE)
    assert result.cost == model.cost
    assert result.count == (None if question is Question.ONE else model.count)
    # To prove that there is no plan is to examine every state, or to see that none can be a goal.
    assert model.solvable or not model.fault
    return True


@pytest.mark.parametrize("name", CONSTRAINT_SOLVERS)
def test_planning_models(name):
    told = []
    with keeping_children():
        for at, model in enumerate(small_planning_models(name)):
            print(model.text)
            listable = model.count != ENDLESS and model.count <= 200 and at % 2
            if SOLVERS[name].complete:
                told.append(check_plans(model, name, Question.ONE))
                told.append(check_plans(model, name, Question.ALL if listable else Question.COUNT))
            elif model.solvable:
                told.append(check_plans(model, name, Question.ONE))
    assert sum(told) >= 0.7 * len(told)


def cells(problem, solution):
    codes = solution.codes
    return tuple(
        written(each.decode(codes[cell.index])) for each in problem.declarations for cell in each.cells
    )


def check_solutions(model, problem, name, question):
    result = solve(problem, name, question)
    may_miss = model.cost is not None and name in ("bfs", "ids", "dfs", "greedy", "nayfeth", "reflex")
    if result.solver == "reflex" and result.status is not Status.SOLVED:
        assert result.status is Status.UNKNOWN and "reflex" in result.reason
    elif result.status is Status.UNKNOWN:
        assert "backwards" in result.reason or (
            question is not Question.ONE and "cannot count" in result.reason
        )
        assert name == "bidirectional" or may_miss or not model.solvable
    elif not model.solvable:
        assert result.status is Status.UNSOLVABLE
    elif result.status is Status.SOLVED and may_miss:
        assert question is Question.ONE
    else:
        assert result.status is (Status.SOLVED if model.cost is None else Status.OPTIMAL)
        assert result.cost == model.cost
        assert cells(problem, result.solution) in model.solutions
        if question is Question.ALL:
            assert {cells(problem, each) for each in result.solutions} == model.solutions
        assert result.count == (None if question is Question.ONE else model.count)


@pytest.mark.parametrize("name", SEARCHERS)
def test_constraint_models(name):
    for seed in seeds(name):
        model = constraint_model(seed)
        print(seed, model.text)
        problem = problem_of(model.text)
        check_solutions(model, problem, name, Question.ONE)
        check_solutions(model, problem, name, Question.ALL if seed % 4 else Question.COUNT)
