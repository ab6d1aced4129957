"""A problem run backwards: it starts at the goals and undoes steps. Bidirectional search solves both."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from srch.analysis.cases import Case, split, write_indexes
from srch.analysis.effort import Effort
from srch.analysis.finite_domain import FiniteDomainTask
from srch.errors import Refused
from srch.problem import build
from srch.problem.expr import Expr, Sum, Var, variables_of
from srch.problem.initial import some_initial_states
from srch.problem.problem import Condition, Effect, Operator, PlanningProblem, RawState, Requirement, avoiding
from srch.problem.rewrite import substitute

_MOST_CASES = 4096  # for one operator
_MOST_EXTRA_OPERATORS = 20_000
_MOST_GOAL_TRIALS = 100_000


def _irreversible(why: str) -> Refused:
    return Refused(f"Bidirectional search cannot run this model backwards: {why}.", "Use `ucs`.")


def reverse(
    problem: PlanningProblem, check: Callable[[], None]
) -> tuple[PlanningProblem, list[int], list[RawState]]:
    """The reverse problem, the operator that each of its own undoes, and its starts."""
    backwards, undone = _reversed(problem, check)
    return backwards, undone, _goal_states(backwards, check)


def _goal_states(reverse: PlanningProblem, check: Callable[[], None]) -> list[RawState]:
    """The reverse problem's starts. Variables that no condition reads may make them plainly too many."""
    read = set(variables_of((reverse.initially.holds, reverse.constraints.holds)))
    if math.prod(var.domain.size for var in reverse.variables if var not in read) <= _MOST_GOAL_TRIALS:
        trials = _MOST_GOAL_TRIALS + 100 * len(reverse.variables)
        goals, are_all = some_initial_states(reverse, trials, trials, check)
        if are_all:
            return goals
    raise _irreversible("its goal states are too many to list")


def _reversed(problem: PlanningProblem, check: Callable[[], None]) -> tuple[PlanningProblem, list[int]]:
    """The reverse problem, which avoids every fault, and the operator that each of its own undoes."""
    operators: list[Operator] = []
    undone: list[int] = []
    task = FiniteDomainTask(problem, Effort.unlimited(check), _MOST_CASES, avoids_faults=True)
    for index, operator in enumerate(problem.operators):
        whole = task.whole(index, operator)
        for reverse in _reverses(operator, whole) if whole else ():
            operators.append(reverse)
            undone.append(index)
        if len(operators) > len(problem.operators) + _MOST_EXTRA_OPERATORS:
            raise _irreversible("its steps can be undone in too many ways")
    avoided = avoiding(problem.constraints.faults + problem.goal.faults)
    backwards = replace(
        problem,
        first=(None,) * len(problem.variables),
        initially=Requirement(problem.goal.conditions),
        constraints=Requirement(problem.constraints.conditions + avoided),
        operators=operators,
        goal=Requirement(),
    )
    return backwards, undone


def _reverses(operator: Operator, whole: Case) -> Iterator[Operator]:
    """Operators that lead from a state to each state from which `operator` leads to it, once each.

    It is split on the variables that choose which cells are written. A written variable's old value is then
    read back where the step shifted or copied it, and is otherwise guessed in every way.
    """
    for located in _split_fully(operator, whole, write_indexes):
        for case in _split_fully(operator, located, _overwritten):
            if (reverse := _undo(operator, case)).guard is not build.FALSE:
                yield reverse


def _split_fully(operator: Operator, case: Case, rule: Callable[[Case], list[Var]]) -> Iterator[Case]:
    if case.region.size(rule(case)) > _MOST_CASES:
        raise _irreversible(f"`{operator.label}` can be undone in too many ways")
    return split(case, rule)


def _overwritten(case: Case) -> list[Var]:
    """The variables whose old values are lost."""
    known = _old_values(case)
    return [var for var in case.after if var not in known]


def _old_values(case: Case) -> dict[Var, Expr]:
    """Those that the case fixes, and those that follow from the new state."""
    old = dict(case.region.fixed)
    for var, value in case.after.items():
        source, weight, offset = value, 1, 0
        if isinstance(value, Sum) and value.weights in ((1,), (-1,)):
            source, weight, offset = value.args[0], value.weights[0], value.offset
        if isinstance(source, Var) and source in case.after:
            old[source] = build.linear(((weight, var),), -weight * offset)
    return old


def _undo(operator: Operator, case: Case) -> Operator:
    old = _old_values(case)
    fits = [build.member(value, var.domain) for var, value in old.items()]
    # Clamping keeps every expression within its bounds where an old value does not fit.
    old = {var: build.clamp(value, var.lo, var.hi) for var, value in old.items()}
    expected = {**{var: var for var in old}, **case.after}
    allowed, cost, *values = substitute([build.all_of(case.region.tests), case.cost, *expected.values()], old)
    matches = [build.equal(var, value) for var, value in zip(expected, values, strict=True)]
    condition = Condition(build.all_of([*matches, *fits, allowed]), operator.span)
    effects = tuple(Effect((var,), build.ZERO, old[var], build.TRUE, operator.span) for var in case.after)
    return operator._replace(
        preconditions=(condition,), domain_checks=(), effects=effects, cost=cost, faults=()
    )
