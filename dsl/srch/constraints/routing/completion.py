"""From routes to a solution of the whole model, whose other variables the built-in solver works out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from srch.constraints.backtracking.inference import Inference
from srch.constraints.backtracking.run import BacktrackingRun
from srch.constraints.routing.fleet import Fleet
from srch.constraints.routing.request import Route
from srch.problem import build
from srch.problem.evaluator import evaluate
from srch.problem.expr import Expr
from srch.problem.outcome import Options, VariableOrder
from srch.problem.problem import Condition, ConstraintProblem, RawState
from srch.problem.rewrite import substitute
from srch.system.budget import Budget

_EFFORT_PER_VARIABLE = 100_000  # in the built-in solver's units of work


def completed(
    problem: ConstraintProblem, fleet: Fleet, routes: Sequence[Route], budget: Budget
) -> tuple[RawState, int | None] | None:
    """A solution with these routes and its cost, unless a constraint that PyVRP has not seen rejects them."""
    network, arcs = fleet.network, list(fleet.arcs(routes))
    if (values := network.values(arcs)) is None:
        return None
    for van, stops in routes:
        if fleet.labels and (label := fleet.vans[van].label) is not None:
            labelled = (fleet.labels.variable(fleet.stops[stop]) for stop in stops)
            values.update({var: label for var in labelled if var and label in var.domain})

    goal = problem.objective
    binding = [each for arc in arcs for each in network.guarded.get(arc, ())]
    fixed: dict[Expr, Expr] = {var: build.const(value) for var, value in values.items()}
    objective = network.with_firsts(goal.expr) if goal else build.ZERO
    objective, *left = substitute([objective, network.tour, *network.unguarded, *binding], fixed)
    if build.FALSE in left:
        return None
    left += [build.between(var, value, value) for var, value in values.items() if var.index >= 0]
    rest = replace(
        problem,
        constraints=tuple(Condition(each, problem.constraints[0].span) for each in left),
        objective=goal._replace(expr=objective) if goal and objective.lo < objective.hi else None,
    )
    options = Options(variable_order=None if rest.objective else VariableOrder.DECLARED)
    run = BacktrackingRun(Inference.ARC_CONSISTENCY, rest, options, budget)
    run.advance(_EFFORT_PER_VARIABLE * len(problem.variables))
    if run.outcome.stop:
        raise run.outcome.limit()
    if not run.outcome.answers:
        return None
    solution = cast(RawState, run.outcome.answers[0])
    return solution, evaluate(objective, solution) if goal else None
