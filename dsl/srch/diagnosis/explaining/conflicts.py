"""A minimal set of conditions that cannot hold together: QuickXplain over lines, then over instances."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import chain, groupby
from typing import cast

from srch.analysis.effort import Effort
from srch.analysis.obstacles import find_obstacle
from srch.budget import Budget
from srch.constraints.backtracking.run import Run
from srch.diagnosis.explaining.reasons import Reasons, RuledOut
from srch.diagnosis.explaining.subsets import minimal_subset
from srch.errors import LimitReached, Span
from srch.problem import build
from srch.problem.evaluator import evaluate
from srch.problem.expr import Var, postorder
from srch.problem.outcome import Options, Status
from srch.problem.problem import Condition, ConstraintProblem, Problem, State
from srch.problem.rewrite import substitute

Instance = list[Condition]  # one round of a line's loops: that it meets no fault, and that it holds

# In the built-in solver's work, so that runs repeat.
_EFFORT = 120_000_000
_EFFORT_FOR_A_TEST = 6_000_000
_SETTING_UP = 400_000  # charged for each test
_SETTING_UP_A_NODE = 8_000
_ARGUING = 2_000_000  # in the units of `Effort`
_TRIES_FOR_A_FAULT = 8  # instances of one place


class Oracle:
    """Puts sets of conditions to the built-in solver, until its effort is spent."""

    def __init__(self, problem: Problem, budget: Budget, fixed: Sequence[int | None] = ()) -> None:
        """`fixed` gives some variables their only value."""
        self.problem = problem
        self.budget = budget
        self.fixed = {at: value for at, value in enumerate(fixed) if value is not None}
        self.left = _EFFORT
        self.is_sure = True  # every question so far was answered
        self.stopped: str | None = None

    def is_spent(self) -> bool:
        self.is_sure &= self.left > 0
        return self.left <= 0

    def clash(self, conditions: Sequence[Condition]) -> bool:
        """True only if it is proved that they cannot all hold."""
        return self.solve(conditions)[0] is Status.UNSOLVABLE

    def solve(self, conditions: Sequence[Condition]) -> tuple[Status, list[int]]:
        status, assignment = Status.UNKNOWN, list[int]()
        try:
            status, assignment = self._solve(conditions)
        except LimitReached as limit:
            self.left, self.stopped = 0, limit.message
        self.is_sure &= status is not Status.UNKNOWN
        return status, assignment

    def _solve(self, conditions: Sequence[Condition]) -> tuple[Status, list[int]]:
        self.budget.check()
        exprs = [each.expr for each in conditions]
        nodes = postorder(exprs)
        self.left -= _SETTING_UP + _SETTING_UP_A_NODE * sum(1 + len(node.args) // 2 for node in nodes)
        if self.left <= 0:
            return Status.UNKNOWN, []
        # A problem of only the variables read, so that a small question is cheap in a large model.
        read = sorted((node for node in nodes if isinstance(node, Var)), key=lambda var: var.index)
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
        if find_obstacle(part, exprs, Effort(_ARGUING // 10, self.budget.check)):
            return Status.UNSOLVABLE, []
        run = Run(part, "ac3", Options(), self.budget)
        run.advance(min(self.left, _EFFORT_FOR_A_TEST))
        self.left -= run.work
        if run.outcome.reason:
            raise LimitReached(run.outcome.reason)
        assignment = [var.lo for var in self.problem.variables]
        for answer in run.outcome.answers:
            for var, value in zip(free, cast(State, answer), strict=True):
                assignment[var.index] = value
        return run.outcome.status, assignment


def find_conflict(oracle: Oracle, conditions: Sequence[Condition], reasons: Reasons) -> list[Condition]:
    """Narrow down conditions that are known to clash. Returns the conflict with its fault conditions."""
    lines = [
        [list(instance) for _, instance in groupby(line, lambda each: (each.name, each.loop_values))]
        for _, line in groupby(conditions, lambda each: each.span)
    ]

    def clash(instances: Sequence[Instance]) -> bool:
        return oracle.clash([*chain(*instances)])

    conflict = [each for each in chain(*lines) if any(part.expr is build.FALSE for part in each)][:1]
    if not conflict:
        lines = minimal_subset(lines, lambda some: clash([*chain(*some)]), oracle.is_spent)
        instances = [*chain(*lines)]
        if len(instances) > len(lines):
            instances = minimal_subset(instances, clash, oracle.is_spent)
        conflict = instances
    reasons.conflict = [instance[-1] for instance in conflict]
    reasons.is_minimal = oracle.is_sure or len(conflict) == 1
    reasons.stopped = oracle.stopped
    return [*chain(*conflict)]


def explain_constraints(problem: ConstraintProblem, budget: Budget, reasons: Reasons) -> None:
    conflict = find_conflict(Oracle(problem, budget), problem.constraints, reasons)
    reasons.proof = find_obstacle(problem, [each.expr for each in conflict], Effort(_ARGUING, budget.check))
    _find_faults(Oracle(problem, budget), [*conflict, *problem.constraints], reasons)


def _find_faults(oracle: Oracle, conditions: Sequence[Condition], reasons: Reasons) -> None:
    """Each place is reported only with an assignment in hand that meets its fault."""
    tries: Counter[Span] = Counter()
    for condition in conditions:
        fault = condition.fault
        if fault is None or tries[fault.span] >= _TRIES_FOR_A_FAULT:
            continue
        tries[fault.span] += 1
        status, assignment = oracle.solve([condition._replace(expr=fault.when, fault=None)])
        if status is Status.SOLVED:
            reasons.faults.append(RuledOut(fault.span, fault.cause(partial(evaluate, state=assignment))))
            tries[fault.span] = _TRIES_FOR_A_FAULT
        if oracle.is_spent():
            return
