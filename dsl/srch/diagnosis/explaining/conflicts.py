"""A small set of conditions that cannot hold together, narrowed first by rule and then by case."""

from collections.abc import Callable, Sequence
from itertools import chain

from srch.analysis.effort import Effort
from srch.analysis.obstacles import find_obstacle
from srch.constraints.routing import overload
from srch.constraints.totals import Total, find_total
from srch.diagnosis.explaining.learning_solver import LearningSolver
from srch.diagnosis.explaining.reasons import Reasons
from srch.diagnosis.explaining.repairs import find_repair
from srch.diagnosis.explaining.subsets import minimal_subset
from srch.errors import Span
from srch.problem import build
from srch.problem.problem import Condition, ConstraintProblem
from srch.system.budget import Budget
from srch.system.child import keeping_children
from srch.system.paths import threshold

_ARGUING = 2_000_000  # for a counting argument that proves the conflict, in the units of `Effort`
_MANY = 200  # cases, from which a core is cheaper than leaving out halves
_READABLE = 12  # cases, which a person would read one by one


def explain_constraints(problem: ConstraintProblem, budget: Budget, reasons: Reasons) -> None:
    conditions = problem.unbroken()
    with keeping_children():
        is_plain = any(each.expr is build.FALSE for each in conditions)
        if not is_plain:
            _argue_from_totals(conditions, budget, reasons)
        if not reasons.conflict or len(reasons.conflict) <= _READABLE:
            find_conflict(LearningSolver(problem, budget), reasons.conflict or conditions, reasons)
            assert reasons.conflict
            exprs = [each.expr for each in reasons.conflict]
            total = _total(reasons.conflict, budget)
            reasons.proof = (
                total.words if total else find_obstacle(problem, exprs, Effort(_ARGUING, budget.check))
            )
            reasons.is_total = False
        assert reasons.conflict
        reasons.repair = find_repair(problem, reasons.conflict, budget)


def _total(conditions: list[Condition], budget: Budget) -> Total | None:
    """The loads of routes add up along arcs, which no sum in the model says."""
    too_heavy = overload([each.expr for each in conditions], budget.check)
    return Total(conditions, too_heavy) if too_heavy else find_total(conditions, budget)


def _argue_from_totals(conditions: list[Condition], budget: Budget, reasons: Reasons) -> None:
    """Look for an argument, and then for one with the fewest rules. Search is slow to find either."""

    def argue(some: list[Condition]) -> bool:
        if total := _total(some, budget):
            reasons.conflict, reasons.proof, reasons.is_total = total.conditions, total.words, True
        return bool(total)

    if argue(conditions):
        assert reasons.conflict
        needed = {each.span for each in _by_rule(reasons.conflict, argue)}
        argue([each for each in conditions if each.span in needed])


def find_conflict(solver: LearningSolver, conditions: Sequence[Condition], reasons: Reasons) -> None:
    """Narrow down conditions that are known to clash."""

    def core(some: list[Condition]) -> list[Condition]:
        return solver.core(some) if len(some) > threshold(_MANY, large=1) else some

    conflict = [each for each in conditions if each.expr is build.FALSE][:1] or core(list(conditions))
    narrowed = _by_rule(conflict, solver.clash, solver.is_spent)
    if len(narrowed) < len(conflict):
        conflict = core(narrowed)
    if len({each.span for each in conflict}) < len(conflict):
        conflict = minimal_subset(conflict, solver.clash, solver.is_spent)
    reasons.conflict = conflict
    reasons.is_minimal = solver.is_sure or len(conflict) == 1
    reasons.stopped = solver.stopped


def _by_rule(
    conditions: list[Condition],
    clash: Callable[[list[Condition]], bool],
    gave_up: Callable[[], bool] = lambda: False,
) -> list[Condition]:
    """The cases of a minimal set of the lines."""
    rules: dict[Span, list[Condition]] = {}
    for condition in conditions:
        rules.setdefault(condition.span, []).append(condition)
    if len(rules) == 1:
        return conditions
    return [*chain(*minimal_subset([*rules.values()], lambda some: clash([*chain(*some)]), gave_up))]
