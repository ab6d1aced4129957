"""Looks for a reachable state in which a heuristic overestimates, where the states are too many to list."""

from srch.diagnosis.checking.findings import Overestimate
from srch.native.pace import FOUND, PAUSED
from srch.problem.evaluator import Evaluator, evaluate
from srch.problem.initial import starting_at
from srch.problem.outcome import Options
from srch.problem.problem import Estimate, PlanningProblem, RawPlan, RawState
from srch.search.compiled.problem import StateFunction, Tolerant
from srch.search.driver import Driver
from srch.search.graph import Audit, Distances, list_states, scaled
from srch.search.heuristics.heuristic import Blind, Formula
from srch.search.records.nodes import NONE
from srch.search.searchers.best_first import AStar, Greedy
from srch.search.searchers.searcher import GraphSearcher
from srch.search.searchers.state_graph import StateGraph
from srch.system.budget import Budget

_GENERATED = 2_000_000  # states, by each search; fewer if they are wide
_TURN = 2000  # expansions
_NEAR_PLAN = 1 << 18  # states


def _plan_of(search: GraphSearcher) -> RawPlan | None:
    driver = Driver(search)
    while driver.signal == PAUSED and search.space.generated < scaled(_GENERATED, search.problem):
        driver.run(search.expanded + _TURN)
    return search.plan() if driver.signal == FOUND else None


def some_plan(compiled: Tolerant) -> RawPlan | None:
    """A plan, cheap if that comes easily, found with the help of any of the estimates."""
    heuristics = [Formula(compiled, each) for each in compiled.problem.estimates]
    plans = (_plan_of(kind(compiled, each, Options())) for kind in (AStar, Greedy) for each in heuristics)
    return next(filter(None, plans), None)


class Surroundings:
    """The states of a plan and those a few steps off it, which include some close to a goal."""

    def __init__(self, compiled: Tolerant, plan: RawPlan) -> None:
        self.plan = plan
        states = [plan.initial, *(state for state, _ in Evaluator(compiled.problem).walk(plan))]
        self.steps_to = {state: steps for steps, state in enumerate(states)}
        self.graph = StateGraph(compiled, keeps_steps=True)
        list_states(self.graph, reversed(states), scaled(_NEAR_PLAN, compiled))
        self.remaining = Distances(self.graph)

    def overestimate(self, heuristic: Estimate, function: StateFunction) -> Overestimate | None:
        node = Audit(self.graph, function, self.remaining).least_excess
        if node == NONE:
            return None
        branch = self.graph.nodes.path(node)
        path = RawPlan(self.plan.initial, [*self.plan.steps[: self.steps_to[branch.initial]], *branch.steps])
        return inexact(self.graph, self.remaining, heuristic, node, path)


def inexact(
    graph: StateGraph, remaining: Distances, heuristic: Estimate, node: int, path: RawPlan
) -> Overestimate:
    """An overestimate seen in part of a graph, where the remaining cost may be lower still."""
    state, compiled = graph.nodes.state(node), graph.problem
    least = _least_cost(compiled.problem, state, compiled.budget)
    cost = remaining.cost[node] if least is None else least
    return Overestimate(path, evaluate(heuristic.expr, state), cost, least is not None)


def _least_cost(problem: PlanningProblem, state: RawState, budget: Budget) -> int | None:
    compiled = Tolerant(starting_at(problem, state), budget)
    search = AStar(compiled, Blind(), Options())
    return search.bound() if _plan_of(search) else None
