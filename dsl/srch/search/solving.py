"""The entry point of every search solver."""

from collections.abc import Callable

from srch.errors import LimitReached, OutOfMemory
from srch.problem.domain import INT_MAX
from srch.problem.outcome import Options, Outcome, Status
from srch.problem.problem import PlanningProblem
from srch.problem.trace import Order
from srch.search.attempt import Attempt, doubt_about
from srch.search.searchers.searcher import Searcher
from srch.system.budget import Budget

Method = type[Searcher] | Callable[[Attempt], None]  # one searcher, or a function that runs several


def solve(method: Method, problem: PlanningProblem, options: Options, budget: Budget) -> Outcome:
    attempt = Attempt(problem, options, budget)
    try:
        if options.counting:
            from srch.search.counting import count_plans

            count_plans(attempt)
        elif isinstance(method, type):
            search_with(attempt, method)
        else:
            method(attempt)
    except LimitReached as limit:
        if attempt.outcome.status is not Status.UNSOLVABLE:
            attempt.outcome.stopped_by(limit)
    return attempt.outcome


def search_with(attempt: Attempt, kind: type[Searcher]) -> None:
    """Run one algorithm. If its heuristic comes in stages, it starts again with each stronger one."""
    outcome = attempt.outcome
    for heuristic, expansions, _ in attempt.stages(kind):
        search = attempt.start(kind, heuristic)
        if attempt.options.heuristic == "auto" and search.searcher.is_informed:
            outcome.heuristic = heuristic.name
        if kind.order is Order.F:
            outcome.guarantee = doubt_about(heuristic)  # until it is dispelled
            outcome.guarantee = None if attempt.is_admissible(heuristic) else outcome.guarantee
        try:
            if search.run(expansions):
                return
        except OutOfMemory:  # a stronger heuristic may need less
            if expansions == INT_MAX:
                raise
        del search  # which frees its memory for the next heuristic
