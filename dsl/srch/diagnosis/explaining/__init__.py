"""Why a problem that a solver proved unsolvable has no answer."""

from collections.abc import Callable
from typing import Any

from srch.diagnosis.explaining.reasons import Reasons
from srch.errors import LimitReached, ModelError
from srch.problem.problem import ConstraintProblem, Kind, PlanningProblem, Problem, per_kind
from srch.system.budget import Budget


def _explain_planning(problem: PlanningProblem, budget: Budget, reasons: Reasons) -> None:
    from srch.diagnosis.explaining.reach import explain_planning

    explain_planning(problem, budget, reasons)


def _explain_constraints(problem: ConstraintProblem, budget: Budget, reasons: Reasons) -> None:
    from srch.diagnosis.explaining.conflicts import explain_constraints

    explain_constraints(problem, budget, reasons)


# Each imports its own solver, which the other kind does not need.
_EXPLAINERS: dict[Kind, Callable[[Any, Budget, Reasons], None]] = per_kind(
    planning=_explain_planning, constraint=_explain_constraints
)


def explain(problem: Problem, budget: Budget) -> Reasons:
    """A limit, or a fault that the solver never met, only cuts the explanation short: the verdict stands."""
    reasons = Reasons()
    try:
        _EXPLAINERS[problem.kind](problem, budget, reasons)
    except (LimitReached, ModelError) as stop:
        reasons.stopped = stop.cause
    except MemoryError:
        reasons.stopped = "The machine ran out of memory."
    return reasons
