"""The figures of a whole state space, and as much of its graph as can be drawn."""

from itertools import islice, pairwise

from srch.errors import LimitReached
from srch.native.pace import PAUSED
from srch.problem.evaluator import Evaluator
from srch.problem.problem import PlanningProblem, RawPlan, RawState
from srch.search.census import Exploration, GraphExcerpt, Transition
from srch.search.compiled.problem import CompiledProblem
from srch.search.driver import Driver
from srch.search.records.nodes import NONE
from srch.search.searchers.state_graph import StateGraph
from srch.system.budget import Budget


def explore(problem: PlanningProblem, budget: Budget) -> Exploration:
    graph, reason = None, None
    try:
        listing = graph = StateGraph(CompiledProblem(problem, budget), keeps_steps=False)
        Driver(graph, lambda: budget.report(**listing.stats())).run()
    except LimitReached as limit:
        reason = limit.message
    if graph is None:
        return Exploration(0, 0, 0, 0, 0, 0, 0, [], False, reason)
    layers = [end - start for start, end in pairwise([0, *graph.layer_ends()])]
    return Exploration(
        states=graph.nodes.count,
        initial=layers[0] if layers else 0,
        goals=graph.goals,
        transitions=graph.space.generated,
        depth=max(0, len(layers) - 1),
        dead_ends=graph.dead_ends,
        max_branching=graph.max_branching,
        layers=layers,
        complete=reason is None,
        reason=reason,
    )


def excerpt(problem: PlanningProblem, plan: RawPlan | None, most: int, budget: Budget) -> GraphExcerpt:
    """At most so many states: those of the plan, then those nearest the start."""
    compiled = CompiledProblem(problem, budget)
    graph = StateGraph(compiled, keeps_steps=False)
    for start in islice(compiled.starts(), most):
        graph.seed(start)
    driver = Driver(graph, has_begun=True)
    while driver.signal == PAUSED and graph.nodes.count < most:
        driver.run(graph.expanded + 1)
    nearest = [graph.nodes.state(node) for node in range(min(most, graph.nodes.count))]
    walk: list[RawState] = []
    if plan:
        walk = [plan.initial, *(state for state, _ in islice(Evaluator(problem).walk(plan), most - 1))]
    kept = set(islice(dict.fromkeys([*walk, *nearest]), most))
    states = [state for state in dict.fromkeys([*nearest, *walk]) if state in kept]
    numbers = {state: at for at, state in enumerate(states)}
    steps = [
        Transition(tail, numbers[child], operator, cost)
        for tail, state in enumerate(states)
        for child, operator, cost in compiled.successors(state)
        if child in numbers and not (problem.stops_at_goals and compiled.is_goal(compiled.pack(state), 0))
    ]
    roots = [state for node, state in enumerate(nearest) if graph.nodes.parent[node] == NONE]
    initial = {numbers[state] for state in (*roots, *walk[:1]) if state in numbers}
    goals = {at for at, state in enumerate(states) if compiled.is_goal(compiled.pack(state), 0)}
    compiled.raise_fault()
    taken = set(zip(map(numbers.get, walk[:-1]), plan.steps, strict=False)) if plan else set()
    marked = {at for at, step in enumerate(steps) if (step.tail, step.operator) in taken}
    return GraphExcerpt(problem, states, initial, goals, steps, numbers[walk[0]] if walk else None, marked)
