"""A result as the planning competitions write it: a step a line, and all else in comments."""

from dataclasses import replace

from srch.problem.values import written
from srch.results.answers import Plan
from srch.results.result import Result
from srch.views.terminal import Terminal, printable
from srch.views.text.results import result_lines


def competition_lines(result: Result, terminal: Terminal) -> list[str]:
    lines = []
    for number, plan in enumerate(result.plans or (), 1):
        lines += listed_plan_lines(number, plan)
    if result.plan is not None and result.count is None:
        lines += _plan_lines(result.plan)
    remarks = result_lines(replace(result, plan=None, plans=None), terminal)
    return lines + [f"; {line}".rstrip() for line in remarks]


def listed_plan_lines(number: int, plan: Plan) -> list[str]:
    return [f"; plan {number}", *_plan_lines(plan)]


def _plan_lines(plan: Plan) -> list[str]:
    costs = [step.cost for step in plan]
    kind = "unit" if all(cost == 1 for cost in costs) else "general"
    return [*map(printable, plan.labels), f"; cost = {written(sum(costs))} ({kind} cost)"]
