"""Constraint solving as a search over partial assignments."""

from collections.abc import Callable

from srch.bridges.assigning.translation import Translation
from srch.budget import Budget
from srch.errors import LimitReached
from srch.problem.outcome import Answer, Options, Outcome, Plan, Status
from srch.problem.problem import ConstraintProblem, PlanningProblem

Search = Callable[[PlanningProblem, Options, Budget], Outcome]


def solve(
    problem: ConstraintProblem, search: Search, options: Options, budget: Budget, *, counter: Search
) -> Outcome:
    """With no objective, any search would count by visiting every state; `counter` does it for them all."""
    try:
        translation = Translation(problem, budget.check)
    except LimitReached as limit:
        return Outcome(Status.UNKNOWN, count=0 if options.counting else None, reason=limit.message)
    if options.counting and problem.objective is None:
        search = counter
    if sink := options.sink:

        def translated(plan: Answer) -> None:
            assert isinstance(plan, Plan)
            sink(translation.assignment(plan))

        options = options._replace(sink=translated)
    outcome = search(translation.planning, options, budget)
    if outcome.status is Status.UNSOLVABLE:
        outcome.reason = None  # it would speak of the translation's steps, which the model does not have
    if outcome.trace:
        translation.label(outcome.trace)
    outcome.answers = [translation.assignment(plan) for plan in outcome.answers if isinstance(plan, Plan)]
    if problem.objective is None:
        outcome.cost = outcome.bound = None
        if outcome.status is Status.OPTIMAL:
            outcome.status = Status.SOLVED
    else:
        outcome.cost, outcome.bound = (
            None if units is None else problem.sign * (translation.base + units)
            for units in (outcome.cost, outcome.bound)
        )
    return outcome
