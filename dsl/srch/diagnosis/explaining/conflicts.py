"""A minimal set of conditions that cannot hold together: QuickXplain over lines, then over instances."""

from collections.abc import Sequence
from itertools import chain, groupby

from srch.analysis.effort import Effort
from srch.analysis.obstacles import find_obstacle
from srch.diagnosis.condition_solver import ConditionSolver
from srch.diagnosis.explaining.reasons import Reasons
from srch.diagnosis.explaining.subsets import minimal_subset
from srch.problem import build
from srch.problem.problem import Condition, ConstraintProblem
from srch.system.budget import Budget

_ARGUING = 2_000_000  # for a counting argument that proves the conflict, in the units of `Effort`


def find_conflict(
    solver: ConditionSolver, conditions: Sequence[Condition], reasons: Reasons
) -> list[Condition]:
    """Narrow down conditions that are known to clash."""
    conflict = [each for each in conditions if each.expr is build.FALSE][:1]
    if not conflict:
        lines = [list(line) for _, line in groupby(conditions, lambda each: each.span)]
        lines = minimal_subset(lines, lambda some: solver.clash([*chain(*some)]), solver.is_spent)
        conflict = [*chain(*lines)]
        if len(conflict) > len(lines):
            conflict = minimal_subset(conflict, solver.clash, solver.is_spent)
    reasons.conflict = conflict
    reasons.is_minimal = solver.is_sure or len(conflict) == 1
    reasons.stopped = solver.stopped
    return conflict


def explain_constraints(problem: ConstraintProblem, budget: Budget, reasons: Reasons) -> None:
    conflict = find_conflict(ConditionSolver(problem, budget), problem.unbroken(), reasons)
    reasons.proof = find_obstacle(problem, [each.expr for each in conflict], Effort(_ARGUING, budget.check))
