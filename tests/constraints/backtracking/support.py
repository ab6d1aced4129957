from importlib.resources import files
from itertools import product

from constraints.random_problems import brute_force
from srch.budget import Budget
from srch.constraints import backtracking
from srch.errors import Source
from srch.ground import ground
from srch.native import pace
from srch.problem.outcome import Options, Question, Status, ValueOrder, VariableOrder
from srch.syntax import parse

VARIANTS = [
    (algorithm, Options(forward_checking=checking, variable_order=variables, value_order=values))
    for values, variables, (algorithm, checking) in product(
        [None, *ValueOrder],
        [None, *VariableOrder],
        [("backtrack", False), ("backtrack", True), ("ac3", False)],
    )
]
PLAIN, FORWARD, AC3 = VARIANTS[:3]


def solve(problem, variant=AC3, question=Question.ONE, speed="python", budget=None):
    algorithm, options = variant
    token = pace.speed.set(pace.Speed(speed))
    try:
        return backtracking.solve(
            problem, algorithm, options._replace(question=question), budget or Budget(20)
        )
    finally:
        pace.speed.reset(token)


def assert_agrees(problem, variant, note=None, speed="python"):
    cost, solutions = brute_force(problem)
    note = note, variant
    status = Status.UNSOLVABLE if not solutions else Status.OPTIMAL if problem.objective else Status.SOLVED
    one, listed, counted = (solve(problem, variant, question, speed) for question in Question)
    assert [(each.status, each.cost) for each in (one, listed, counted)] == [(status, cost)] * 3, note
    assert sorted(listed.answers) == solutions, note
    assert listed.count == counted.count == len(solutions), note
    for outcome in (one, counted):
        assert len(outcome.answers) == min(1, len(solutions)), note
        assert set(outcome.answers) <= set(solutions), note
        assert outcome.bound == cost, note


def grounded(text, **parameters):
    return ground(parse(Source("test.srch", text)), parameters, Budget())


def gallery(name, **parameters):
    return grounded((files("srch.models") / f"{name}.srch").read_text("utf-8"), **parameters)
