"""Whether a run is complete, and whether it is optimal, on one model and with given options."""

from collections.abc import Sequence
from typing import cast

from srch.errors import Stop
from srch.problem.outcome import DEPTH_LIMIT, Guarantee, Holds, Options, Outcome, Status
from srch.problem.problem import Estimate, Kind, PlanningProblem, Problem
from srch.search.heuristics import BEST, HEURISTICS, Claim, declared_estimate
from srch.solvers import AUTO
from srch.solvers.solver import Proves, Solver

_BOTH = Guarantee(Holds.YES, Holds.YES)


def guarantee(solver: Solver, problem: Problem, options: Options, outcome: Outcome) -> Guarantee:
    """The one place that decides it. It holds from the start of a run, which can only add proofs."""
    found = _of_run(solver, problem, solver.accepted_options(options), outcome)
    if problem.has_costs and options.gap and found.optimal is not Holds.NO:
        return Guarantee(found.complete, Holds.NO, "it stops within a gap of the bound")
    if problem.has_costs and options.first and outcome.status is not Status.OPTIMAL:
        return Guarantee(found.complete, Holds.NO, "it stops at its first answer")
    if problem.has_costs:
        return found
    return Guarantee(found.complete, None, None if found.complete is Holds.YES else found.why)


def _of_run(solver: Solver, problem: Problem, options: Options, outcome: Outcome) -> Guarantee:
    is_bridged = problem.kind not in solver.code
    is_search = (next(iter(solver.code)) if is_bridged else problem.kind) is Kind.PLANNING
    if outcome.stop is Stop.REFUSAL:
        return Guarantee(Holds.NO, Holds.NO, "it cannot be run on this model")
    if not solver.takes(problem.kind):
        return Guarantee(Holds.NO, Holds.NO, "it takes no model of this kind")
    if problem.kind is Kind.GAME and solver.proves is not Proves.NOTHING:
        limit = options.depth_limit
        return (
            _BOTH
            if limit is None
            else Guarantee(Holds.BOUNDED, Holds.BOUNDED, f"it looks only {limit} steps ahead")
        )
    if is_search and options.counting:  # which always runs uniform-cost search
        return _BOTH
    if solver.proves is Proves.NOTHING:
        return Guarantee(Holds.NO, Holds.NO, solver.misses)
    if not is_search:
        return _bounded(_BOTH, "the horizon") if is_bridged else _BOTH
    if solver.proves is Proves.EXISTENCE:
        found = _not_optimal("it keeps the first plan that it meets")
    elif not solver.finds_optimum(problem):
        found = _not_optimal("it counts steps, and they differ in cost")
    elif solver.accepts("heuristic"):
        estimates = () if is_bridged else cast(PlanningProblem, problem).estimates
        found = _with_heuristic(solver is AUTO, estimates, options, outcome)
    else:
        found = _BOTH
    limit = DEPTH_LIMIT if options.depth_limit is None else options.depth_limit
    return _bounded(found, f"the depth limit of {limit}") if options.searches_tree else found


def _with_heuristic(
    is_auto: bool, estimates: Sequence[Estimate], options: Options, outcome: Outcome
) -> Guarantee:
    """Of a search that is optimal if its heuristic is admissible."""
    name = options.heuristic
    declared = declared_estimate(estimates, name, Claim.DECLARED)
    if options.weight != 1:
        is_derived = name in (BEST, *HEURISTICS) or (is_auto and not name and not options.searches_tree)
        return _not_optimal("the heuristic is weighted") if declared or is_derived else _BOTH
    if is_auto:
        declared = declared or declared_estimate(estimates, name, Claim.NOTHING)
        # Unless it searches a tree, `auto` goes on to seek a proof that trusts no estimate.
        if not options.searches_tree and (
            not declared or outcome.status in (Status.OPTIMAL, Status.UNSOLVABLE)
        ):
            return _BOTH
    if not declared:
        may_overestimate = name in HEURISTICS and HEURISTICS[name].claim is Claim.NOTHING
        return _not_optimal(f"`{name}` may overestimate") if may_overestimate else _BOTH
    if declared.is_guide:
        return _not_optimal(f"`{declared.name}` is a guide, which claims nothing")
    if outcome.is_heuristic_proved:
        return _BOTH
    return Guarantee(Holds.YES, Holds.UNPROVED, f"nothing proves that `{declared.name}` never overestimates")


def _not_optimal(why: str) -> Guarantee:
    return Guarantee(Holds.YES, Holds.NO, why)


def _bounded(found: Guarantee, limit: str) -> Guarantee:
    optimal = Holds.BOUNDED if found.optimal is Holds.YES else found.optimal
    why = "; ".join(filter(None, (f"it sees no plan beyond {limit}", found.why)))
    return Guarantee(Holds.BOUNDED, optimal, why)
