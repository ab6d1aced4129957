"""The entry point of every search solver."""

from collections.abc import Callable
from functools import partial

from srch.errors import LimitReached, OutOfMemory, Refused
from srch.problem.domain import INT_MAX
from srch.problem.outcome import Options, Outcome, Status
from srch.problem.problem import PlanningProblem
from srch.problem.trace import Order
from srch.search.heuristics import BEST
from srch.search.heuristics.heuristic import Blind, Formula, Heuristic
from srch.search.running import start
from srch.search.searchers.searcher import Searcher
from srch.search.solver_run import SolverRun
from srch.system.budget import Budget


def solve(kind: type[Searcher], problem: PlanningProblem, options: Options, budget: Budget) -> Outcome:
    return conclude(SolverRun(problem, options, budget), partial(search_with, kind))


def conclude(run: SolverRun, find_plan: Callable[[SolverRun], None]) -> Outcome:
    """Answer the run's question as far as the limits allow."""
    try:
        if run.options.counting:
            from srch.search.counting import count_plans

            count_plans(run)
        else:
            find_plan(run)
    except LimitReached as limit:
        if run.outcome.status is not Status.UNSOLVABLE:
            run.outcome.stopped_by(limit)
    return run.outcome


def search_with(kind: type[Searcher], run: SolverRun) -> None:
    """Run one algorithm. If its heuristic grows, it starts again with each stronger one."""
    heuristic = _heuristic_for(kind, run)
    if run.options.heuristic == BEST and not isinstance(heuristic, Blind):
        run.outcome.heuristic = heuristic.name
    while not _ends_with(heuristic, kind, run):
        heuristic = heuristic.stronger()


def _heuristic_for(kind: type[Searcher], run: SolverRun) -> Heuristic:
    name = run.options.heuristic
    if kind.own_heuristic:
        run.derivation.relax_anyhow()
        return run.derive(kind.own_heuristic) or Blind()
    if not name or not run.is_asked_to_derive:
        declared = run.declared(*kind.default_claims)
        return Formula(run.compiled, declared) if declared else Blind()
    if run.options.searches_tree or not kind.accepts_derived:
        who = "Tree search" if run.options.searches_tree else "This search"
        raise Refused(f"{who} takes only a declared heuristic or guide, not `{name}`.")
    return run.derive(run.derivation.best(kind.order is Order.F) if name == BEST else name) or Blind()


def _ends_with(heuristic: Heuristic, kind: type[Searcher], run: SolverRun) -> bool:
    """Search until the heuristic is due for an upgrade, and return whether the search has ended."""
    outcome = run.outcome
    search = start(run, kind, heuristic)
    try:
        has_ended = search.advance(heuristic.work_before_upgrade)
    except OutOfMemory:
        if heuristic.work_before_upgrade == INT_MAX:
            raise
        return False  # a stronger heuristic may need less
    finally:
        outcome.trace = search.trace()
    if has_ended and not outcome.is_exhaustive and (why_stopped := search.searcher.why_stopped()):
        outcome.stopped_by(why_stopped)
    return has_ended
