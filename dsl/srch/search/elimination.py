"""Drops the needless steps of a plan, by action elimination (Nakhost and Müller, 2010).

Leave out one step, and with it each later step that then does not apply. If the rest reaches a goal at no
greater cost, it becomes the plan.
"""

from dataclasses import replace

from srch.native import I32, I64, Array, inline, zeros
from srch.native.arrays import filled
from srch.native.pace import DONE, PAUSED, Pacer
from srch.problem.problem import PlanningProblem, RawPlan
from srch.search.compiled.problem import CompiledProblem, Tolerant
from srch.search.compiled.runtime import copy
from srch.search.driver import COMPILING_PER_LINE
from srch.search.heuristics.weight import capped_sum
from srch.system.budget import Budget

_MOST_TRIED = 4_000_000  # steps; the work grows with the square of a plan's length
_LONGEST_IN_PYTHON = 500  # steps
_DOES_NOT_APPLY = -1


def shortened(problem: PlanningProblem, plan: RawPlan, cost: int, budget: Budget) -> RawPlan:
    """It works on a problem with just the plan's own operators, whose successors are few."""
    used = sorted(set(plan.steps))
    number = {operator: at for at, operator in enumerate(used)}
    compiled = Tolerant(replace(problem, operators=[problem.operators[each] for each in used]), budget)
    job = _Elimination(compiled, compiled.pack(plan.initial), [number[step] for step in plan.steps], cost)
    is_slow = len(plan.steps) > _LONGEST_IN_PYTHON
    Pacer(job.step, budget, COMPILING_PER_LINE * compiled.size, keep=True, is_slow=is_slow).run()
    return RawPlan(plan.initial, [used[step] for step in job.plan[: job.length]])


class _Elimination:
    def __init__(self, problem: CompiledProblem, start: Array, steps: list[int], cost: int) -> None:
        self.problem, self.expand = problem, problem.expand
        self.plan, self.length = filled(I32, steps), len(steps)
        self.kept = 0  # so many steps at the start of the plan are known to be needed
        self.state, self.cost = start, cost  # after those steps, and of all the others
        self.trial = zeros(I64, problem.width)
        self.rest = zeros(I32, len(steps))
        self.out = zeros(I64, problem.branching * problem.stride)
        self.tried = 0

    def step(self, quota: int) -> int:
        for _ in range(quota):
            if self.kept == self.length or self.tried > _MOST_TRIED:
                return DONE
            if not self.drop_next():
                self.cost -= self.take(self.plan[self.kept], self.state)
                self.kept += 1
        return PAUSED

    @inline
    def drop_next(self) -> int:
        """Return whether the plan can do without the first step that is not known to be needed."""
        copy(self.state, 0, self.trial, 0, self.problem.width)
        length = total = 0
        for at in range(self.kept + 1, self.length):
            if (cost := self.take(self.plan[at], self.trial)) != _DOES_NOT_APPLY:
                self.rest[length] = self.plan[at]
                length += 1
                total = capped_sum(total, cost)
        if total > self.cost or not self.problem.is_goal(self.trial, 0):
            return 0
        copy(self.rest, 0, self.plan, self.kept, length)
        self.length = self.kept + length
        self.cost = total
        return 1

    def take(self, operator: int, state: Array) -> int:
        """Change a state by a step, and return its cost."""
        self.tried += 1
        width = self.problem.width
        for at in range(0, self.expand(state, 0, self.out, 0), self.problem.stride):
            if self.out[at + width] == operator:
                copy(self.out, at, state, 0, width)
                return self.out[at + width + 1]
        return _DOES_NOT_APPLY
