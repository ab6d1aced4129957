from contextlib import nullcontext

from srch.errors import Source
from srch.ground import ground
from srch.problem.evaluator import Evaluator
from srch.problem.outcome import Options, Question
from srch.problem.problem import Kind
from srch.solvers import SOLVERS, Proves, general_solvers
from srch.syntax import parse
from srch.system.budget import Budget
from srch.system.paths import forcing

GENERAL = general_solvers(Kind.PLANNING)  # all take constraint models too
SEARCHERS = [name for name, solver in SOLVERS.items() if Kind.PLANNING in solver.code]
INCOMPLETE = [name for name in GENERAL if SOLVERS[name].proves is Proves.NOTHING]
RELAXATIONS = ("hmax", "lmcut", "ff")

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


def running(speed):
    return nullcontext() if speed == "adaptive" else forcing(speed)


def solve(problem, algorithm, question="one", heuristic=None, speed="adaptive", budget=None, **options):
    """The outcome, after replaying each of its plans."""
    with running(speed):
        options = Options(Question(question), heuristic, **options)
        outcome = SOLVERS[algorithm].solve(problem, options, budget or Budget(60))
    evaluator = Evaluator(problem)
    assert all(evaluator.replay(plan)[1] == outcome.cost for plan in outcome.answers)
    return outcome
