"""Why a problem that a solver proved unsolvable has no answer."""

from srch.diagnosis.explaining.reasons import Reasons
from srch.errors import LimitReached, ModelError
from srch.problem.problem import ConstraintProblem, PlanningProblem, Problem
from srch.system.budget import Budget


def explain(problem: Problem, budget: Budget) -> Reasons:
    """Neither a limit nor a fault that the solver never met takes the verdict away."""
    reasons = Reasons()
    try:
        if isinstance(problem, ConstraintProblem):
            from srch.diagnosis.explaining.conflicts import explain_constraints

            explain_constraints(problem, budget, reasons)
        elif isinstance(problem, PlanningProblem):
            from srch.diagnosis.explaining.reach import explain_planning

            explain_planning(problem, budget, reasons)
    except (LimitReached, ModelError) as stop:
        reasons.stopped = stop.cause
    except MemoryError:
        reasons.stopped = "The machine ran out of memory."
    return reasons
