from importlib.resources import files
from itertools import product

from constraints.random_problems import assert_answers
from search.support import running
from srch.errors import Source
from srch.ground import ground
from srch.problem.outcome import Options, Question, ValueOrder, VariableOrder
from srch.solvers import SOLVERS
from srch.syntax import parse
from srch.system.budget import Budget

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
    with running(speed):
        return SOLVERS[algorithm].solve(problem, options._replace(question=question), budget or Budget(20))


def assert_agrees(problem, variant, note=None):
    assert_answers(problem, lambda question: solve(problem, variant, question), (note, variant))


def grounded(text, **parameters):
    return ground(parse(Source("test.srch", text)), parameters, Budget())


def gallery(name, **parameters):
    return grounded((files("srch.models") / f"{name}.srch").read_text("utf-8"), **parameters)
