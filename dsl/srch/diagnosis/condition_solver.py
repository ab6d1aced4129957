"""Asks the built-in solver whether some conditions can hold together, within a repeatable effort."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, cast

from srch.analysis.effort import Effort
from srch.analysis.obstacles import find_obstacle
from srch.constraints.backtracking.inference import Inference
from srch.constraints.backtracking.run import BacktrackingRun
from srch.errors import LimitReached
from srch.problem import build
from srch.problem.expr import Expr, Var, postorder, variables_of
from srch.problem.outcome import Options, Status, VariableOrder
from srch.problem.problem import Condition, ConstraintProblem, Objective, Problem, RawState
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


class Part(NamedTuple):
    """A problem of only the variables that some conditions read, so that a small question is cheap."""

    problem: ConstraintProblem
    free: list[Var]  # the model's variable for each of its own
    size: int  # see `setting_up`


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

    def solve(
        self, conditions: Sequence[Condition], first: Sequence[Var] = (), least: Expr | None = None
    ) -> tuple[Status, list[int]]:
        """The search assigns `first` in that order. A variable with a negative index is not the model's.

        With `least`, it looks for the assignment in which that is least.
        """
        status, assignment = Status.UNKNOWN, [var.lo for var in self.problem.variables]
        with self._noting_limits():
            if part := self._part(conditions, first, least):
                status, values = self._search(part, is_ordered=bool(first))
                for var, value in zip(part.free, values or (), strict=False):
                    if var.index >= 0:
                        assignment[var.index] = value
        self.is_sure &= status is not Status.UNKNOWN
        return status, assignment

    @contextmanager
    def _noting_limits(self) -> Iterator[None]:
        try:
            yield
        except LimitReached as limit:
            self.left, self.stopped = 0, limit.message

    def _part(self, conditions: Sequence[Condition], first: Sequence[Var], least: Expr | None) -> Part | None:
        """None if the effort is spent."""
        self.budget.check()
        exprs = [*(each.expr for each in conditions), least or build.ZERO]
        size = setting_up(exprs)
        self.left -= size
        if self.left <= 0:
            return None
        read = dict.fromkeys([*first, *sorted(variables_of(exprs), key=lambda var: var.index)])
        free = [var for var in read if var.index not in self.fixed]
        own = {
            var: Var(at, var.name, var.domain, None if var.order is var.domain else var.order)
            for at, var in enumerate(free)
        }
        *exprs, cost = substitute(
            exprs, {var: own.get(var) or build.const(self.fixed[var.index]) for var in read}
        )
        parts = tuple(each._replace(expr=expr) for each, expr in zip(conditions, exprs, strict=True))
        objective = Objective(cost, False, conditions[0].span) if least else None
        return Part(
            ConstraintProblem(tuple(own.values()), (), 0, self.problem.show, parts, objective=objective),
            free,
            size,
        )

    def _search(self, part: Part, is_ordered: bool) -> tuple[Status, RawState | None]:
        if self._is_refuted(part):
            return Status.UNSOLVABLE, None
        options = Options(variable_order=VariableOrder.DECLARED if is_ordered else None)
        run = BacktrackingRun(Inference.ARC_CONSISTENCY, part.problem, options, self.budget)
        run.advance(min(self.left, self.effort_for_a_test))
        self.left -= run.work
        if run.outcome.stop:
            raise run.outcome.limit()
        return run.outcome.status, cast(RawState | None, next(iter(run.outcome.answers), None))

    def _is_refuted(self, part: Part) -> bool:
        """Whether it fails with no search."""
        exprs = [each.expr for each in part.problem.constraints]
        return build.FALSE in exprs or bool(
            find_obstacle(part.problem, exprs, Effort(_ARGUING, self.budget.check))
        )
