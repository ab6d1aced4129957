"""Whether a solver is complete, and whether it is optimal, on one model and with given options.

Both are what it would achieve with time and memory enough.
"""

from enum import StrEnum
from typing import NamedTuple

from srch.api.results.result import Result
from srch.budget import Budget
from srch.errors import LimitReached
from srch.problem.outcome import DEPTH_LIMIT, Options, Status
from srch.problem.problem import ConstraintProblem, PlanningProblem, Problem
from srch.search import ALGORITHMS, NO_TREE_SEARCH
from srch.solvers import Solver

_PROOF_SECONDS = 2.0


class Holds(StrEnum):
    YES = "yes"
    NO = "no"
    BOUNDED = "bounded"  # it holds among the plans within a horizon or a depth limit
    UNPROVED = "unproved"  # it holds if the heuristic never overestimates


class Guarantee(NamedTuple):
    complete: Holds  # it finds an answer if there is one, and otherwise says that there is none
    optimal: Holds | None  # its answer is a best one; None if no answer is better than another
    why: str | None = None  # of anything but YES


_BOTH = Guarantee(Holds.YES, Holds.YES)


def _neither(why: str) -> Guarantee:
    return Guarantee(Holds.NO, Holds.NO, why)


def _not_optimal(why: str) -> Guarantee:
    return Guarantee(Holds.YES, Holds.NO, why)


def _bounded(found: Guarantee, limit: str) -> Guarantee:
    optimal = Holds.BOUNDED if found.optimal is Holds.YES else found.optimal
    return Guarantee(
        Holds.BOUNDED, optimal, "; ".join(filter(None, (f"it sees no plan beyond {limit}", found.why)))
    )


def guarantee(problem: Problem, solver: Solver, options: Options, result: Result) -> Guarantee:
    planning = isinstance(problem, PlanningProblem)
    if not solver.complete:
        found = _neither(
            "it never goes back on a step" if solver.name == "reflex" else "local search may miss answers"
        )
    elif solver.name in ALGORITHMS and (planning or solver.name != "auto"):
        found = _of_search(problem, solver.name, options, result)
    else:
        found = _bounded(_BOTH, "the horizon") if planning else _BOTH
    if isinstance(problem, ConstraintProblem) and problem.objective is None:
        return Guarantee(found.complete, None, found.why if found.complete is not Holds.YES else None)
    return found


def _of_search(problem: Problem, algorithm: str, options: Options, result: Result) -> Guarantee:
    if options.searches_tree and algorithm not in NO_TREE_SEARCH:
        limit = DEPTH_LIMIT if options.depth_limit is None else options.depth_limit
        unlimited = options._replace(tree_search=False, depth_limit=None)
        return _bounded(_of_search(problem, algorithm, unlimited, result), f"the depth limit of {limit}")
    if _refused(result):
        return _neither("it cannot be run on this model")
    if algorithm in ("dfs", "greedy"):
        return _not_optimal("it keeps the first plan that it meets")
    if algorithm in ("bfs", "ids", "nayfeth"):
        from srch.problem.families import uniform_cost

        uniform = isinstance(problem, PlanningProblem) and uniform_cost(problem.operators) is not None
        return _BOTH if uniform else _not_optimal("it counts steps, and they differ in cost")
    if algorithm in ("ucs", "bidirectional"):
        return _BOTH
    if options.weight != 1:
        return _not_optimal("the heuristic is weighted")
    if result.status is Status.OPTIMAL or not isinstance(problem, PlanningProblem):
        return _BOTH
    return _of_heuristic(problem, algorithm, options, result)


def _refused(result: Result) -> bool:
    return any(
        sign in (result.reason or "") for sign in ("cannot run this model", "does not suit this model")
    )


def _of_heuristic(problem: PlanningProblem, algorithm: str, options: Options, result: Result) -> Guarantee:
    from srch.search.algorithms import chosen_estimate

    estimate = chosen_estimate(problem, algorithm, options.heuristic)
    if estimate is None:
        return (
            _not_optimal("FF may overestimate")
            if options.heuristic == "ff" and algorithm != "auto"
            else _BOTH
        )
    if estimate.is_guide:
        return _not_optimal(f"`{estimate.name}` is a guide, which claims nothing")
    if not result.optimal_if:
        from srch.analysis.consistency import is_consistent
        from srch.analysis.invariants import Invariants

        try:
            if is_consistent(Invariants(problem, Budget(_PROOF_SECONDS)), estimate):
                return _BOTH
        except LimitReached:
            pass  # so it stays unproved
    return Guarantee(Holds.YES, Holds.UNPROVED, f"nothing proves that `{estimate.name}` never overestimates")
