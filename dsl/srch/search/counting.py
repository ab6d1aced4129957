"""Counting and listing the cheapest plans, backwards from the goals along the steps that they use."""

from collections.abc import Iterable, Iterator

from srch.problem.evaluator import endless_plans
from srch.problem.outcome import Question
from srch.problem.problem import RawPlan
from srch.search.heuristics.heuristic import Blind
from srch.search.records.nodes import NONE
from srch.search.running import start
from srch.search.searchers.cheapest_plans import CheapestPlans
from srch.search.solver_run import SolverRun

_ON_PATH = -1
_BYTES_PER_NODE = 200


def count_plans(run: SolverRun) -> None:
    """Uniform-cost search, which trusts no estimate, stands in for any search that finds cheapest plans."""
    outcome = run.outcome
    outcome.solver, outcome.count = "ucs", 0
    counting = start(run, CheapestPlans, Blind())
    try:
        counting.advance()
    finally:
        outcome.trace = counting.trace()
    if not outcome.answers:
        return
    search = counting.searcher
    assert isinstance(search, CheapestPlans)
    outcome.count = 1
    ways = _ways(search)
    if run.options.question is Question.ALL:
        for number, plan in enumerate(_plans(search, ways), 1):
            outcome.count = number
            outcome.add(plan, run.options)
            run.options.watch(outcome)
    outcome.count, outcome.is_exhaustive = sum(ways[goal] for goal in search.goals()), True


def _ways(search: CheapestPlans) -> dict[int, int]:
    """The number of ways to each node of a cheapest plan. A cycle among them is free, so it is endless."""
    budget = search.problem.budget
    ways: dict[int, int] = {}
    stack = search.goals()
    while stack:
        budget.check()
        node = stack[-1]
        if node not in ways:
            ways[node] = _ON_PATH
            if len(ways) % 4096 == 0:
                budget.reserve(len(ways) * _BYTES_PER_NODE // 4)
            for parent, operator in search.steps_into(node):
                if ways.get(parent) == _ON_PATH:
                    raise endless_plans(search.problem.problem.operators[operator])
                if parent not in ways:
                    stack.append(parent)
        elif ways[stack.pop()] == _ON_PATH:
            starts = search.nodes.parent[node] == NONE
            ways[node] = starts + sum(ways[parent] for parent, _ in search.steps_into(node))
    return ways


def _plans(search: CheapestPlans, nodes: Iterable[int]) -> Iterator[RawPlan]:
    """The plans through these nodes, in the order of their starts and then of their operators."""
    budget, goals = search.problem.budget, set(search.goals())
    onward: dict[int, list[tuple[int, int]]] = {}
    starts = []
    for node in nodes:
        budget.check()
        if search.nodes.parent[node] == NONE:
            starts.append((search.nodes.path(node).initial, node))
        for parent, operator in search.steps_into(node):
            onward.setdefault(parent, []).append((operator, node))
    for initial, root in sorted(starts):
        steps: list[int] = []  # after a NONE for the start itself
        pending = [(NONE, root, 0)]
        while pending:
            budget.check()
            operator, node, depth = pending.pop()
            steps[depth:] = [operator]
            if node in goals:
                yield RawPlan(initial, steps[1:])
            pending += [(*step, depth + 1) for step in sorted(onward.get(node, ()), reverse=True)]
