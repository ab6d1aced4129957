"""The figures of a whole state space, and as much of its graph as can be drawn."""

from itertools import islice

from srch.budget import Budget
from srch.errors import LimitReached
from srch.problem.evaluator import Evaluator
from srch.problem.initial import initial_states
from srch.problem.outcome import Plan
from srch.problem.problem import PlanningProblem, State
from srch.search import Exploration, StateGraph, Transition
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


def list_graph(problem: PlanningProblem, plan: Plan | None, most: int, budget: Budget) -> StateGraph:
    """At most so many states: those of the plan, then those nearest the start."""
    model = Model(problem, budget)
    walk: list[State] = []
    if plan:
        walk = [plan.initial, *(state for state, _ in islice(Evaluator(problem).walk(plan), most - 1))]
    kept = set(walk)
    numbers: dict[State, int] = {}
    states: list[State] = []

    def number(state: State) -> int | None:
        if state not in numbers and (state in kept or len(kept) < most):
            kept.add(state)
            numbers[state] = len(states)
            states.append(state)
        return numbers.get(state)

    starts = [*islice(initial_states(problem, budget.check), most), *walk[:1]]
    initial = {at for at in map(number, starts) if at is not None}
    steps: list[Transition] = []
    for tail, state in enumerate(states):  # which grow meanwhile
        budget.check()
        for child, operator, cost in model.successors(state):
            assert operator is not None
            if (head := number(child)) is not None:
                steps.append(Transition(tail, head, operator, cost))
    goals = {at for at, state in enumerate(states) if model.is_goal(model.pack(state), 0)}
    model.raise_fault()
    taken = set(zip(map(numbers.get, walk[:-1]), plan.steps, strict=False)) if plan else set()
    marked = {at for at, step in enumerate(steps) if (step.tail, step.operator) in taken}
    return StateGraph(problem, states, initial, goals, steps, numbers[walk[0]] if walk else None, marked)
