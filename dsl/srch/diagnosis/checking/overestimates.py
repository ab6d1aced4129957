"""Looks for a reachable state in which a heuristic overestimates, where the states are too many to list."""

from srch.budget import Budget
from srch.diagnosis.checking.findings import Overestimate
from srch.diagnosis.listing import Audit, ListedGraph, Remaining, Tolerant, scaled
from srch.problem.evaluator import Evaluator, evaluate
from srch.problem.initial import starting_at
from srch.problem.outcome import Plan
from srch.problem.problem import Estimate, PlanningProblem, State
from srch.search.driver import Driver
from srch.search.kernels.best_first import BestFirst, Greedy
from srch.search.kernels.kernel import FOUND, PAUSED, Kernel
from srch.search.kernels.nodes import NONE
from srch.search.model.model import StateFunction

_GENERATED = 2_000_000  # states, by each search; fewer if they are wide
_TURN = 2000  # expansions
_NEAR_PLAN = 1 << 18  # states


def _plan_of(kernel: Kernel, model: Tolerant) -> Plan | None:
    driver = Driver(kernel)
    while driver.signal == PAUSED and kernel.generated < scaled(_GENERATED, model):
        driver.run(kernel.expanded + _TURN)
    return kernel.plan() if driver.signal == FOUND else None


def some_plan(model: Tolerant, estimates: list[StateFunction]) -> Plan | None:
    """A plan, cheap if that comes easily, found with the help of any of the estimates."""
    plans = (_plan_of(kind(model, each), model) for kind in (BestFirst, Greedy) for each in estimates)
    return next(filter(None, plans), None)


class Surroundings:
    """The states of a plan and those a few steps off it, which include some close to a goal."""

    def __init__(self, model: Tolerant, plan: Plan) -> None:
        self.plan = plan
        states = [plan.initial, *(state for state, _ in Evaluator(model.problem).walk(plan))]
        self.steps_to = {state: steps for steps, state in enumerate(states)}
        self.graph = ListedGraph(model, scaled(_NEAR_PLAN, model), keeps_steps=True)
        self.graph.fill(reversed(states))
        self.remaining = Remaining(self.graph)

    def overestimate(self, heuristic: Estimate, function: StateFunction) -> Overestimate | None:
        node = Audit(self.graph, function, self.remaining).least_excess
        if node == NONE:
            return None
        branch = self.graph.nodes.path(node)
        path = Plan(self.plan.initial, [*self.plan.steps[: self.steps_to[branch.initial]], *branch.steps])
        return inexact(self.graph, self.remaining, heuristic, node, path)


def inexact(
    graph: ListedGraph, remaining: Remaining, heuristic: Estimate, node: int, path: Plan
) -> Overestimate:
    """An overestimate seen in part of a graph, where the remaining cost may be lower still."""
    state, model = graph.state(node), graph.model
    least = _least_cost(model.problem, state, model.budget)
    cost = remaining.cost[node] if least is None else least
    return Overestimate(path, evaluate(heuristic.expr, state), cost, least is not None)


def _least_cost(problem: PlanningProblem, state: State, budget: Budget) -> int | None:
    model = Tolerant(starting_at(problem, state), budget)
    search = BestFirst(model)
    return search.bound() if _plan_of(search, model) else None
