"""The figures of a whole state space."""

from srch.budget import Budget
from srch.errors import LimitReached
from srch.problem.problem import PlanningProblem
from srch.search import Exploration
from srch.search.driver import Driver
from srch.search.kernels.breadth_first import Census
from srch.search.model.model import Model


def take_census(problem: PlanningProblem, budget: Budget) -> Exploration:
    census, reason = None, None
    try:
        census = Census(Model(problem, budget))
        Driver(census).run()
    except LimitReached as limit:
        reason = limit.message
    if census is None:
        return Exploration(0, 0, 0, 0, 0, 0, 0, [], False, reason)
    # The states still queued lie in the current layer and the next.
    *layers, current = census.layers[: census.depth + 1]
    layers += [current + census.layer_end - census.expanded, census.nodes.count - census.layer_end]
    layers = [size for size in layers if size]
    return Exploration(
        states=census.nodes.count,
        initial=layers[0] if layers else 0,
        goals=census.goals,
        transitions=census.generated,
        depth=max(0, len(layers) - 1),
        dead_ends=census.dead_ends,
        max_branching=census.max_branching,
        layers=layers,
        complete=reason is None,
        reason=reason,
    )
