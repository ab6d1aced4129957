"""The entry point of every search solver."""

from collections.abc import Callable
from functools import partial

from srch.errors import LimitReached, OutOfMemory, Refused
from srch.problem.domain import INT_MAX
from srch.problem.outcome import Options, Outcome, Status
from srch.problem.problem import PlanningProblem
from srch.problem.trace import Order
from srch.search.attempt import Attempt
from srch.search.heuristics import BEST
from srch.search.heuristics.heuristic import Blind, Formula, Heuristic
from srch.search.searchers.searcher import Searcher
from srch.search.searching import start
from srch.system.budget import Budget


def solve(kind: type[Searcher], problem: PlanningProblem, options: Options, budget: Budget) -> Outcome:
    return conclude(Attempt(problem, options, budget), partial(search_with, kind))


def conclude(attempt: Attempt, find_plan: Callable[[Attempt], None]) -> Outcome:
    """Answer the attempt's question as far as the limits allow."""
    try:
        if attempt.options.counting:
            from srch.search.counting import count_plans

            count_plans(attempt)
        else:
            find_plan(attempt)
    except LimitReached as limit:
        if attempt.outcome.status is not Status.UNSOLVABLE:
            attempt.outcome.stopped_by(limit)
    return attempt.outcome


def search_with(kind: type[Searcher], attempt: Attempt) -> None:
    """Run one algorithm. If its heuristic grows, it starts again with each stronger one."""
    heuristic = _heuristic_for(kind, attempt)
    if attempt.options.heuristic == BEST and not isinstance(heuristic, Blind):
        attempt.outcome.heuristic = heuristic.name
    while not _ends_with(heuristic, kind, attempt):
        heuristic = heuristic.stronger()


def _heuristic_for(kind: type[Searcher], attempt: Attempt) -> Heuristic:
    name = attempt.options.heuristic
    if not name or not attempt.is_asked_to_derive:
        declared = attempt.declared(*kind.default_claims)
        return Formula(attempt.compiled, declared) if declared else Blind()
    if attempt.options.searches_tree or not kind.accepts_derived:
        who = "Tree search" if attempt.options.searches_tree else "This search"
        raise Refused(f"{who} takes only a declared heuristic or guide, not `{name}`.")
    derivation = attempt.derivation
    return derivation.derive(derivation.best(kind.order is Order.F) if name == BEST else name) or Blind()


def _ends_with(heuristic: Heuristic, kind: type[Searcher], attempt: Attempt) -> bool:
    """Search for a heuristic's lifetime, and return whether the search has ended."""
    outcome = attempt.outcome
    if kind.order is Order.F:
        outcome.guarantee = attempt.doubt_about(heuristic)  # it stands if a limit cuts the proof short
        if attempt.is_admissible(heuristic):
            outcome.guarantee = None
    search = start(attempt, kind, heuristic)
    try:
        has_ended = search.advance(heuristic.lifetime)
    except OutOfMemory:
        if heuristic.lifetime == INT_MAX:
            raise
        return False  # a stronger heuristic may need less
    finally:
        outcome.trace = search.trace()
    if has_ended and not outcome.is_exhaustive and (shortfall := search.searcher.shortfall()):
        outcome.stopped_by(shortfall)
    return has_ended
