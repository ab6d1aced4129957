"""Constraint solving as a search over partial assignments."""

from collections.abc import Callable
from dataclasses import replace

from srch.bridges.assigning.translation import Translation
from srch.errors import LimitReached
from srch.problem.outcome import Answer, Options, Outcome
from srch.problem.problem import ConstraintProblem, PlanningProblem, RawPlan
from srch.system.budget import Budget

Search = Callable[[PlanningProblem, Options, Budget], Outcome]


def solve(problem: ConstraintProblem, search: Search, options: Options, budget: Budget) -> Outcome:
    try:
        translation = Translation(problem, budget.check)
    except LimitReached as limit:
        return Outcome(count=0 if options.counting else None).stopped_by(limit)

    def assignment(plan: Answer) -> Answer:
        assert isinstance(plan, RawPlan)
        return translation.assignment(plan)

    def objective(units: int | None) -> int | None:
        return None if units is None or not problem.objective else problem.sign * (translation.base + units)

    def translated(outcome: Outcome, answers: list[Answer]) -> Outcome:
        return replace(
            outcome,
            answers=[*map(assignment, answers)],
            cost=objective(outcome.cost),
            bound=objective(outcome.bound),
            reason=outcome.reason if outcome.stop else None,  # a proof would speak of the translation's steps
        )

    sink, watch = options.sink, options.watch
    outcome = search(
        translation.planning,
        options._replace(
            hint=None,
            incumbent=None,  # an assignment is no plan of the translation
            sink=(lambda plan: sink(assignment(plan))) if sink else None,
            watch=lambda so_far: watch(translated(so_far, so_far.answers[:1])),
        ),
        budget,
    )
    if outcome.trace:
        translation.label(outcome.trace)
    return translated(outcome, outcome.answers)
