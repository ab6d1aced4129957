"""Whether a run is complete, and whether it is optimal, on one model and with given options."""

from srch.errors import Stop
from srch.problem.outcome import DEPTH_LIMIT, Guarantee, Holds, Options, Outcome
from srch.problem.problem import Problem, per_kind
from srch.solvers.solver import Proves, Solver

_BOTH = Guarantee(Holds.YES, Holds.YES)


def guarantee(solver: Solver, problem: Problem, options: Options, outcome: Outcome) -> Guarantee:
    """It follows from the solver's row, but for a refusal and for what the outcome says of a heuristic."""
    found = _of_run(solver, problem, solver.own(options), outcome)
    if problem.has_costs:
        return found
    return Guarantee(found.complete, None, None if found.complete is Holds.YES else found.why)


def _of_run(solver: Solver, problem: Problem, options: Options, outcome: Outcome) -> Guarantee:
    if outcome.stop is Stop.REFUSAL:
        return Guarantee(Holds.NO, Holds.NO, "it cannot be run on this model")
    if solver.proves is Proves.NOTHING:
        return Guarantee(Holds.NO, Holds.NO, solver.misses)
    solved_as = problem.kind if problem.kind in solver.code else next(iter(solver.code))
    return _BY_CODE[solved_as](solver, problem, options, outcome)


def _of_constraints(solver: Solver, problem: Problem, options: Options, outcome: Outcome) -> Guarantee:
    return _BOTH if problem.kind in solver.code else _bounded(_BOTH, "the horizon")


def _of_search(solver: Solver, problem: Problem, options: Options, outcome: Outcome) -> Guarantee:
    if options.counting:  # which uniform-cost search does for them all
        return _BOTH
    found = _of_graph_search(solver, problem, options, outcome)
    limit = DEPTH_LIMIT if options.depth_limit is None else options.depth_limit
    return _bounded(found, f"the depth limit of {limit}") if options.searches_tree else found


def _of_graph_search(solver: Solver, problem: Problem, options: Options, outcome: Outcome) -> Guarantee:
    if solver.proves is Proves.EXISTENCE:
        return Guarantee(Holds.YES, Holds.NO, "it keeps the first plan that it meets")
    if not solver.finds_optimum(problem):
        return Guarantee(Holds.YES, Holds.NO, "it counts steps, and they differ in cost")
    if options.weight != 1:
        return Guarantee(Holds.YES, Holds.NO, "the heuristic is weighted")
    return outcome.guarantee or _BOTH


def _bounded(found: Guarantee, limit: str) -> Guarantee:
    optimal = Holds.BOUNDED if found.optimal is Holds.YES else found.optimal
    why = "; ".join(filter(None, (f"it sees no plan beyond {limit}", found.why)))
    return Guarantee(Holds.BOUNDED, optimal, why)


_BY_CODE = per_kind(planning=_of_search, constraint=_of_constraints)
