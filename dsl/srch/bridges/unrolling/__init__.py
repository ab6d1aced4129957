"""Planning as constraint solving: paths of a growing number of steps, each a constraint problem."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from srch.bridges.unrolling.oracle import Oracle
from srch.bridges.unrolling.planner import Planner
from srch.budget import Budget
from srch.child import keeping_children
from srch.errors import LimitReached
from srch.problem.outcome import Options, Outcome, Question, Status
from srch.problem.problem import ConstraintProblem, PlanningProblem

DEFAULT_SECONDS = 25  # one horizon can take a solver years, so the horizon alone is no limit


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
    counting = options.question is not Question.ONE
    outcome = Outcome(Status.UNKNOWN, count=0 if counting else None, stats={"horizon": 0})
    if counting and not complete:
        outcome.reason = "Local search may miss cheapest plans, so it cannot count them. Use `ucs`."
        return outcome
    oracle = Oracle(solver, options, budget, outcome.stats)
    try:
        with _default_limit(options, budget), keeping_children():
            Planner(problem, oracle, outcome, complete, learns).run()
    except LimitReached as limit:
        outcome.reason = limit.message
    return outcome


@contextmanager
def _default_limit(options: Options, budget: Budget) -> Iterator[None]:
    """Limit the time of a run whose user has limited neither that nor the horizon."""
    if budget.seconds is not None or options.horizon is not None:
        yield
        return
    budget.seconds = budget.elapsed + DEFAULT_SECONDS
    try:
        yield
    except LimitReached as limit:
        if budget.seconds_left or budget.interrupted:
            raise
        cause = f"Unrolling gives up after {DEFAULT_SECONDS} s by default."
        raise LimitReached(cause, "Set a time limit or a horizon, or use a search.") from limit
    finally:
        budget.seconds = None
