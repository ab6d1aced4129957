"""A problem run backwards: it starts at the goals and undoes steps. Bidirectional search solves both."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import product

from srch.errors import Refused
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Sum, Var, as_fact, conjuncts, variables_of
from srch.problem.initial import some_initial_states
from srch.problem.problem import Condition, Effect, Operator, PlanningProblem, Requirement, State, any_fault
from srch.problem.rewrite import substitute

_MOST_CASES = 4096  # for one operator
_MOST_EXTRA_OPERATORS = 20_000
_MOST_GOAL_TRIALS = 100_000


def _irreversible(why: str) -> Refused:
    return Refused(f"Bidirectional search cannot run this model backwards: {why}.", "Use `ucs`.")


def reverse(
    problem: PlanningProblem, check: Callable[[], None]
) -> tuple[PlanningProblem, list[int], list[State]]:
    """The reverse problem, the operator that each of its own undoes, and its starts."""
    backwards, undone = _reversed(problem, check)
    return backwards, undone, _goal_states(backwards, check)


def _goal_states(reverse: PlanningProblem, check: Callable[[], None]) -> list[State]:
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
    for index, operator in enumerate(problem.operators):
        for reverse in _reverses(operator, check):
            operators.append(reverse)
            undone.append(index)
        if len(operators) > len(problem.operators) + _MOST_EXTRA_OPERATORS:
            raise _irreversible("its steps can be undone in too many ways")
    faults = (*problem.constraints.faults, *problem.goal.faults)
    avoided = tuple(Condition(build.negation(fault.when), fault.span) for fault in faults)
    backwards = replace(
        problem,
        first=(None,) * len(problem.variables),
        initially=Requirement(problem.goal.conditions),
        constraints=Requirement(problem.constraints.conditions + avoided),
        operators=operators,
        goal=Requirement(),
    )
    return backwards, undone


def _reverses(operator: Operator, check: Callable[[], None]) -> Iterator[Operator]:
    """Operators that lead from a state to each state from which `operator` leads to it, once each.

    It splits on the variables that choose which cells are written. A written variable's old value is then
    read back where the step shifted or copied it, and is otherwise guessed in every way.
    """
    guard = build.all_of((operator.guard, build.negation(any_fault(operator.faults))))
    after = operator.next_values()
    choosers = variables_of(effect.position for effect in operator.effects)
    for chosen in _cases(operator, choosers, guard):
        check()
        allowed, *values = substitute([guard, *after.values()], chosen)
        if allowed is build.FALSE:
            continue
        changed = {var: value for var, value in zip(after, values, strict=True) if value is not var}
        known = {**_read_back(changed), **chosen}
        for guessed in _cases(operator, [var for var in changed if var not in known], allowed):
            check()
            reverse = _undo(operator, allowed, changed, {**known, **guessed})
            if reverse.guard is not build.FALSE:
                yield reverse


def _cases(operator: Operator, variables: list[Var], guard: Expr) -> Iterator[dict[Var, Expr]]:
    """Each choice of values for the variables that the guard's plain facts allow."""
    domains: dict[Var, Domain] = {var: var.domain for var in variables}
    for var, domain in filter(None, map(as_fact, conjuncts([guard]))):
        if var in domains:
            domains[var] &= domain
    if math.prod(domain.size for domain in domains.values()) > _MOST_CASES:
        raise _irreversible(f"`{operator.label}` can be undone in too many ways")
    for values in product(*domains.values()):
        yield dict(zip(variables, map(build.const, values), strict=True))


def _read_back(changed: Mapping[Var, Expr]) -> dict[Var, Expr]:
    """The old values that follow from the new state."""
    old: dict[Var, Expr] = {}
    for var, value in changed.items():
        source, weight, offset = value, 1, 0
        if isinstance(value, Sum) and value.weights in ((1,), (-1,)):
            source, weight, offset = value.args[0], value.weights[0], value.offset
        if isinstance(source, Var) and source in changed:
            old[source] = build.linear(((weight, var),), -weight * offset)
    return old


def _undo(operator: Operator, guard: Expr, changed: Mapping[Var, Expr], old: Mapping[Var, Expr]) -> Operator:
    fits = [build.member(value, var.domain) for var, value in old.items()]
    # Clamping keeps every expression within its bounds where an old value does not fit.
    old = {var: build.clamp(value, var.lo, var.hi) for var, value in old.items()}
    expected = {**{var: var for var in old}, **changed}
    allowed, cost, *values = substitute([guard, operator.cost, *expected.values()], old)
    matches = [build.equal(var, value) for var, value in zip(expected, values, strict=True)]
    condition = Condition(build.all_of([*matches, *fits, allowed]), operator.span)
    effects = tuple(Effect((var,), build.ZERO, old[var], build.TRUE, operator.span) for var in changed)
    return operator._replace(
        preconditions=(condition,), domain_checks=(), effects=effects, cost=cost, faults=()
    )
