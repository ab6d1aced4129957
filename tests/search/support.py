from contextlib import contextmanager

from srch import search
from srch.budget import Budget
from srch.errors import Source
from srch.ground import ground
from srch.native import pace
from srch.problem.evaluator import Evaluator
from srch.problem.outcome import Options, Question
from srch.syntax import parse

HANOI = """
param n = 3
state on[1..n]: 0..2 = 0
operator move(d: 1..n, to: 0..2)
    pre on[d] != to
    pre on[e] != on[d] and on[e] != to for e in 1..d-1
    effect on[d] := to
goal on[d] == 2 for d in 1..n
"""


def problem_of(text, **params):
    return ground(parse(Source("test", text)), params, Budget())


@contextmanager
def running(speed):
    token = pace.speed.set(pace.Speed(speed))
    try:
        yield
    finally:
        pace.speed.reset(token)


def solve(problem, algorithm, question="one", heuristic=None, speed="adaptive", budget=None):
    """The outcome, after replaying each of its plans."""
    with running(speed):
        outcome = search.solve(
            problem, algorithm, Options(Question(question), heuristic), budget or Budget(60)
        )
    evaluator = Evaluator(problem)
    assert all(evaluator.replay(plan)[1] == outcome.cost for plan in outcome.answers)
    return outcome
