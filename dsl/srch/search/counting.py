"""Counting and listing the cheapest plans, backwards from the goals along the steps that they use."""

from collections.abc import Iterator

from srch.problem.evaluator import endless_plans
from srch.problem.outcome import Plan, Status
from srch.search.attempt import Attempt
from srch.search.driver import Driver
from srch.search.kernels.all_cheapest import AllCheapest
from srch.search.kernels.nodes import NONE

_ON_PATH = -1
_BYTES_A_NODE = 200


def count_plans(attempt: Attempt, listed: bool) -> None:
    outcome = attempt.outcome
    outcome.count = 0
    search = AllCheapest(attempt.model)
    attempt.search(Driver(search), unit=1)
    if outcome.status is Status.UNSOLVABLE:
        return
    outcome.status, outcome.count = Status.UNKNOWN, 1  # until the count is complete
    total = _count(search)
    if listed:
        plans: list[Plan] = []
        try:
            for plan in _plans(search):
                plans.append(plan)
        finally:
            outcome.answers, outcome.count = [*(plans or outcome.answers)], max(1, len(plans))
        outcome.answers = [*sorted(plans)]
    outcome.status, outcome.count = Status.OPTIMAL, total


def _count(search: AllCheapest) -> int:
    """Every node met lies on a cheapest plan, so a cycle among them is free and makes the count endless."""
    budget, goals = search.model.budget, search.goals()
    ways: dict[int, int] = {}
    stack = list(goals)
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
    return sum(ways[goal] for goal in goals)


def _plans(search: AllCheapest) -> Iterator[Plan]:
    budget = search.model.budget
    steps: list[int] = []  # from the goal backwards, after a NONE for the goal itself
    pending = [(goal, NONE, 0) for goal in search.goals()]
    while pending:
        budget.check()
        node, operator, depth = pending.pop()
        steps[depth:] = [operator]
        if search.nodes.parent[node] == NONE:
            budget.reserve(8 * len(steps) + _BYTES_A_NODE)
            yield Plan(search.nodes.path(node).initial, steps[:0:-1])
        pending += [(parent, step, depth + 1) for parent, step in search.steps_into(node)]
