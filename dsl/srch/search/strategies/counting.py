"""Counting and listing the cheapest plans, backwards from the goals along the steps that they use."""

from collections.abc import Iterable, Iterator

from srch.problem.evaluator import endless_plans
from srch.problem.outcome import Plan, Question, Status
from srch.search.attempt import Attempt
from srch.search.driver import Driver
from srch.search.kernels.all_cheapest import AllCheapest
from srch.search.kernels.nodes import NONE

_ON_PATH = -1
_BYTES_A_NODE = 200


def count_plans(attempt: Attempt, algorithm: str) -> None:
    """Uniform-cost search, which trusts no estimate, stands in for any search that finds cheapest plans."""
    outcome = attempt.outcome
    counts_steps = algorithm in ("bfs", "ids", "nayfeth")
    if algorithm in ("dfs", "greedy", "reflex") or (counts_steps and attempt.step_cost is None):
        outcome.reason = f"`{algorithm}` may miss cheapest plans, so it cannot count them. Use `ucs`."
        return
    outcome.solver, outcome.count = "ucs", 0
    search = AllCheapest(attempt.model)
    attempt.search(Driver(search), unit=1)
    if outcome.status is Status.UNSOLVABLE:
        return
    outcome.status, outcome.count = Status.UNKNOWN, 1  # until the count is complete
    ways = _ways(search)
    total = sum(ways[goal] for goal in search.goals())
    if attempt.options.question is Question.ALL:
        for number, plan in enumerate(_plans(search, ways), 1):
            if number == 1:
                outcome.answers = []  # the plan found before comes again
            outcome.count = number
            outcome.add(plan, attempt.options)
    outcome.status, outcome.count = Status.OPTIMAL, total


def _ways(search: AllCheapest) -> dict[int, int]:
    """The number of ways to each node of a cheapest plan. A cycle among them is free, so it is endless."""
    budget = search.model.budget
    ways: dict[int, int] = {}
    stack = search.goals()
    while stack:
        budget.check()
        node = stack[-1]
        if node not in ways:
            ways[node] = _ON_PATH
            if len(ways) % 4096 == 0:
                budget.reserve(len(ways) * _BYTES_A_NODE // 4)
            for parent, operator in search.steps_into(node):
                if ways.get(parent) == _ON_PATH:
                    raise endless_plans(search.model.problem.operators[operator])
                if parent not in ways:
                    stack.append(parent)
        elif ways[stack.pop()] == _ON_PATH:
            starts = search.nodes.parent[node] == NONE
            ways[node] = starts + sum(ways[parent] for parent, _ in search.steps_into(node))
    return ways


def _plans(search: AllCheapest, nodes: Iterable[int]) -> Iterator[Plan]:
    """The plans through these nodes, in the order of their starts and then of their operators."""
    budget, goals = search.model.budget, set(search.goals())
    onward: dict[int, list[tuple[int, int]]] = {}
    starts = []
    for node in nodes:
        budget.check()
        if search.nodes.parent[node] == NONE:
            starts.append((search.nodes.path(node).initial, node))
        for parent, operator in search.steps_into(node):
            onward.setdefault(parent, []).append((operator, node))
    for initial, start in sorted(starts):
        steps: list[int] = []  # after a NONE for the start itself
        pending = [(NONE, start, 0)]
        while pending:
            budget.check()
            operator, node, depth = pending.pop()
            steps[depth:] = [operator]
            if node in goals:
                yield Plan(initial, steps[1:])
            pending += [(*step, depth + 1) for step in sorted(onward.get(node, ()), reverse=True)]
