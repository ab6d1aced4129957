"""Mistakes in a model that no solver would report, since it would just answer a different question.

`refuse_slips` is called on each problem that is grounded from a user's text. Its effort is counted in work,
so a model loads on every machine or on none. A model that cannot have such a slip imports no prover.
"""

from collections.abc import Callable
from typing import Any

from srch.problem.families import templates
from srch.problem.problem import ConstraintProblem, Kind, PlanningProblem, Problem, per_kind
from srch.system.budget import Budget


def refuse_slips(problem: Problem, budget: Budget) -> None:
    """Raise a ModelError unless the constraints rule out each fault, and no reachable step costs below 0."""
    _REFUSALS[problem.kind](problem, budget)


def _refuse_faults(problem: ConstraintProblem, budget: Budget) -> None:
    if any(each.fault for each in problem.constraints):
        from srch.diagnosis.slips.faults import refuse_faults

        refuse_faults(problem, budget)


def _refuse_negative_costs(problem: PlanningProblem, budget: Budget) -> None:
    if any(each.negative_cost for each in templates(problem.operators)):
        from srch.diagnosis.slips.costs import Costs

        Costs(problem, budget).refuse_negative(problem, budget)


_REFUSALS: dict[Kind, Callable[[Any, Budget], None]] = per_kind(
    planning=_refuse_negative_costs, constraint=_refuse_faults
)
