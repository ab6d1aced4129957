"""Asks the built-in solver whether some conditions can hold together, within a repeatable effort."""

from collections.abc import Sequence
from typing import cast

from srch.analysis.effort import Effort
from srch.analysis.obstacles import find_obstacle
from srch.constraints.backtracking.inference import Inference
from srch.constraints.backtracking.run import BacktrackingRun
from srch.errors import LimitReached
from srch.problem import build
from srch.problem.expr import Expr, Var, postorder, variables_of
from srch.problem.outcome import Options, Status, VariableOrder
from srch.problem.problem import Condition, ConstraintProblem, Problem, RawState
from srch.problem.rewrite import substitute
from srch.system.budget import Budget
from srch.system.paths import threshold

# Effort is counted in the built-in solver's units of work, never in seconds, so that runs repeat.
_EFFORT = 120_000_000
_EFFORT_FOR_A_TEST = 6_000_000
_SETTING_UP = 400_000
_SETTING_UP_A_NODE = 8_000
_ARGUING = 200_000  # for a counting argument that spares the search, in the units of `Effort`


def setting_up(exprs: Sequence[Expr]) -> int:
    """What a test of these conditions is charged before its search begins."""
    return _SETTING_UP + _SETTING_UP_A_NODE * sum(1 + len(node.args) // 2 for node in postorder(exprs))


class ConditionSolver:
    """Puts sets of conditions to the built-in solver, until its effort is spent."""

    def __init__(
        self,
        problem: Problem,
        budget: Budget,
        fixed: Sequence[int | None] = (),
        effort: int | None = None,
        effort_for_a_test: int = _EFFORT_FOR_A_TEST,
    ) -> None:
        """`fixed` holds, by index, the value of each variable that is not free, and None for the others."""
        self.problem = problem
        self.budget = budget
        self.fixed = {at: value for at, value in enumerate(fixed) if value is not None}
        self.left = threshold(_EFFORT, impatient=1) if effort is None else effort
        self.effort_for_a_test = effort_for_a_test
        self.is_sure = True  # every question so far was answered
        self.stopped: str | None = None

    def is_spent(self) -> bool:
        self.is_sure &= self.left > 0
        return self.left <= 0

    def clash(self, conditions: Sequence[Condition]) -> bool:
        """True only if it is proved that they cannot all hold."""
        return self.solve(conditions)[0] is Status.UNSOLVABLE

    def solve(self, conditions: Sequence[Condition], first: Sequence[Var] = ()) -> tuple[Status, list[int]]:
        """The search assigns `first` in that order. A variable with a negative index is not the model's."""
        status, assignment = Status.UNKNOWN, list[int]()
        try:
            status, assignment = self._solve(conditions, first)
        except LimitReached as limit:
            self.left, self.stopped = 0, limit.message
        self.is_sure &= status is not Status.UNKNOWN
        return status, assignment

    def _solve(self, conditions: Sequence[Condition], first: Sequence[Var]) -> tuple[Status, list[int]]:
        self.budget.check()
        exprs = [each.expr for each in conditions]
        self.left -= setting_up(exprs)
        if self.left <= 0:
            return Status.UNKNOWN, []
        # A problem of only the variables read, so that a small question is cheap in a large model.
        read = dict.fromkeys([*first, *sorted(variables_of(exprs), key=lambda var: var.index)])
        free = [var for var in read if var.index not in self.fixed]
        own = {
            var: Var(at, var.name, var.domain, None if var.order is var.domain else var.order)
            for at, var in enumerate(free)
        }
        exprs = substitute(exprs, {var: own.get(var) or build.const(self.fixed[var.index]) for var in read})
        if build.FALSE in exprs:
            return Status.UNSOLVABLE, []
        parts = tuple(each._replace(expr=expr) for each, expr in zip(conditions, exprs, strict=True))
        part = ConstraintProblem(tuple(own.values()), (), 0, self.problem.show, parts, None)
        if find_obstacle(part, exprs, Effort(_ARGUING, self.budget.check)):
            return Status.UNSOLVABLE, []
        run = BacktrackingRun(
            Inference.ARC_CONSISTENCY,
            part,
            Options(variable_order=VariableOrder.DECLARED if first else None),
            self.budget,
        )
        run.advance(min(self.left, self.effort_for_a_test))
        self.left -= run.work
        if run.outcome.stop:
            raise run.outcome.limit()
        assignment = [var.lo for var in self.problem.variables]
        for answer in run.outcome.answers:
            for var, value in zip(free, cast(RawState, answer), strict=True):
                if var.index >= 0:
                    assignment[var.index] = value
        return run.outcome.status, assignment
