"""Planning as constraint solving: paths of a growing number of steps, each a constraint problem."""

from collections.abc import Callable
from contextlib import nullcontext

from srch.bridges.unrolling.allowance import Allowance
from srch.bridges.unrolling.oracle import Oracle
from srch.bridges.unrolling.planner import Planner
from srch.errors import LimitReached
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import ConstraintProblem, PlanningProblem
from srch.system.budget import Budget
from srch.system.child import keeping_children
from srch.system.paths import threshold

DEFAULT_SECONDS = 25  # of processor time


def solve(
    problem: PlanningProblem,
    solver: Callable[[ConstraintProblem, Options, Budget], Outcome],
    options: Options,
    budget: Budget,
    *,
    complete: bool,
    learns: bool,
) -> Outcome:
    """Only a `complete` solver proves anything. One that `learns` from dead ends takes longer strides."""
    outcome = Outcome(count=0 if options.counting else None, stats={"horizon": 0})
    is_unlimited = budget.seconds is None and options.horizon is None
    seconds = threshold(DEFAULT_SECONDS, impatient=0)
    allowance = budget.also_checking(Allowance(seconds).check) if is_unlimited else nullcontext()
    try:
        with allowance, keeping_children():
            Planner(problem, Oracle(solver, options, budget, outcome), outcome, complete, learns).run()
    except LimitReached as limit:
        outcome.stopped_by(limit)
    return outcome
