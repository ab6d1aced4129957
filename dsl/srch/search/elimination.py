"""Drops the needless steps of a plan, by action elimination (Nakhost and Müller, 2010).

Leave out one step, and with it each later step that then does not apply. If the rest reaches a goal at no
greater cost, it becomes the plan.
"""

from srch.native import I32, I64, Array, inline, zeros
from srch.native.arrays import filled
from srch.native.pace import DONE, PAUSED, Pacer
from srch.problem.problem import RawPlan
from srch.search.compiled.problem import CompiledProblem
from srch.search.compiled.runtime import copy
from srch.search.driver import COMPILING_PER_LINE
from srch.search.heuristics.weight import capped_sum

_MOST_WORK = 4_000_000  # successors for one plan, since the work grows with the square of its length
_LONGEST_IN_PYTHON = 500  # steps, or operators in an index
_DOES_NOT_APPLY = -1


class Elimination:
    """One serves all the plans of a problem, so that it is compiled once."""

    def __init__(self, problem: CompiledProblem, steps: int) -> None:
        """`steps` is roughly the length of the plans."""
        self.problem, self.expand = problem, problem.expand
        self.trial = zeros(I64, problem.width)
        self.out = zeros(I64, problem.branching * problem.stride)
        is_slow = max(steps, len(problem.problem.operators)) > _LONGEST_IN_PYTHON
        self._pacer = Pacer(
            self.step, problem.budget, COMPILING_PER_LINE * problem.size, True, is_slow=is_slow
        )

    def shortened(self, plan: RawPlan, cost: int) -> RawPlan:
        self.plan, self.length = filled(I32, plan.steps), len(plan.steps)
        self.rest = zeros(I32, self.length)
        self.kept = 0  # so many steps at the start of the plan are known to be needed
        self.state, self.cost = self.problem.pack(plan.initial), cost  # after those steps, and of the others
        self.work = 0
        self._pacer.run()
        self.problem.fault[0] = 0  # a step that meets one does not apply, and no search need go there
        return RawPlan(plan.initial, self.plan[: self.length].tolist())

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    def step(self, quota: int) -> int:
        for _ in range(quota):
            if self.kept == self.length or self.work > _MOST_WORK:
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
        width = self.problem.width
        end = self.expand(state, 0, self.out, 0)
        self.work += 1 + end // self.problem.stride
        for at in range(0, end, self.problem.stride):
            if self.out[at + width] == operator:
                copy(self.out, at, state, 0, width)
                return self.out[at + width + 1]
        return _DOES_NOT_APPLY
