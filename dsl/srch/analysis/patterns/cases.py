"""Operators split into cases, in which each test and each effect reads one variable where it can.

Unlike those of `regions.cases`, which are exact for the sake of proofs, these may allow more than the model.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from srch.analysis.effort import Effort
from srch.problem import build
from srch.problem.expr import Element, Expr, Var, as_fact, conjuncts, postorder, variables_of
from srch.problem.globals.distinct import all_different
from srch.problem.initial import some_initial_states
from srch.problem.problem import Condition, Effect, Operator, PlanningProblem, Requirement
from srch.problem.rewrite import columns, substitute

WIDEST = 1024  # values of a variable; a wider one is left out of every pattern

_MOST_CASES = 2048  # of one operator
_MOST_GOAL_TRIALS = 30_000

Allowed = dict[Var, list[int]]  # the values left to each variable that is restricted


class Case(NamedTuple):
    """Every step of an operator is a step of one of its cases, at no less than that case's cost."""

    allowed: Allowed
    after: dict[Var, Expr]  # the next value of each variable that may change
    cost: int
    other_tests: list[Expr]  # the tests that `allowed` does not express


def is_narrow(var: Var) -> bool:
    return var.domain.size <= WIDEST


def cases(operator: Operator, whole: Collection[Var], effort: Effort) -> Iterator[Case]:
    """Split an operator on the values of any variables but those in `whole`.

    Faults are ignored. No plan passes through one, so that can only add steps.
    """
    stack: list[tuple[Operator, Expr, Allowed, int]] = [(operator, operator.guard, {}, _MOST_CASES)]
    while stack:
        step, guard, allowed, room = stack.pop()
        allowed, other_tests = restrict(allowed, [guard])
        effort.spend(1 + len(other_tests) + len(step.effects))
        if guard is build.FALSE or not all(allowed.values()):
            continue
        choices = (var for var in _entangled(step, other_tests, whole) if is_narrow(var) and var not in whole)
        var = next((var for var in choices if len(allowed.get(var) or [*var.domain]) <= room), None)
        if var is None:
            after = {cell: value for cell, value in step.next_values().items() if value is not cell}
            yield Case(allowed, after, max(0, step.cost.lo), other_tests)
            continue
        values = allowed.get(var) or [*var.domain]
        for value in reversed(values):
            stack.append(
                (*_fixed(step, other_tests, var, value), {**allowed, var: [value]}, room // len(values))
            )


def restrict(allowed: Allowed, conditions: Sequence[Expr]) -> tuple[Allowed, list[Expr]]:
    """Apply the tests that read one narrow variable, and return the others too."""
    allowed, others = dict(allowed), []
    for test in conjuncts(conditions):
        var = test.sole
        if var is not None and is_narrow(var):
            values = [*allowed.get(var, var.domain)]
            holds = [value in fact[1] for value in values] if (fact := as_fact(test)) else None
            results = holds if holds is not None else columns([test], values)[0]
            allowed[var] = [value for value, result in zip(values, results, strict=True) if result]
        elif test is not build.TRUE:
            others.append(test)
    return allowed, others


def _entangled(step: Operator, tests: list[Expr], whole: Collection[Var]) -> list[Var]:
    """The variables that tie others together, with the best to split on first."""
    indexes = [effect.position for effect in step.effects]
    score: Counter[Var] = Counter()
    for effect in step.effects:
        own = effect.cells[effect.position.lo]
        read = variables_of([effect.when, effect.value])
        score.update(var for var in read if var is not own or own in whole)
    for test in tests:
        score.update(variables_of([test]))
    score.update(variables_of([step.cost]))
    ties = [*tests, *(effect.value for effect in step.effects)]
    indexes += [node.args[0] for node in postorder(ties, _reads_one) if type(node) is Element]
    first = variables_of(indexes)
    return [*first, *(var for var, _ in score.most_common() if var not in first)]


def _reads_one(node: Expr) -> bool:
    return node.sole is not None


def _fixed(step: Operator, tests: list[Expr], var: Var, value: int) -> tuple[Operator, Expr]:
    """The operator and its guard where a variable has one value."""
    known = {var: build.const(value)}
    guard = build.all_of(substitute(tests, known))
    if guard is build.FALSE:
        return step, guard
    parts = [part for effect in step.effects for part in (effect.position, effect.value, effect.when)]
    cost, *parts = substitute([step.cost, *parts], known)
    effects = [
        Effect(cells, build.clamp(position, 0, len(cells) - 1), result, when, span)
        for (cells, *_, span), position, result, when in zip(
            step.effects, parts[::3], parts[1::3], parts[2::3], strict=True
        )
        if when is not build.FALSE
    ]
    return step._replace(effects=tuple(effects), cost=cost), guard


def goal_values(problem: PlanningProblem, distinct: Sequence[Var], check: Callable[[], None]) -> Allowed:
    """The values that variables can have in a goal state in which those of `distinct` all differ."""
    allowed, others = restrict({}, [problem.goal.holds])
    read = variables_of(others)
    if not others or not all(map(is_narrow, read)):
        return allowed
    # Tests that tie variables together, as in `increasing(xs)`, often leave few states: list them.
    tests = [test for test in conjuncts([problem.goal.holds]) if test.sole is None or test.sole in read]
    tests.append(all_different([var for var in distinct if var in read]))
    span = problem.goal.conditions[0].span
    listing = replace(
        problem,
        first=tuple(None if var in read else var.lo for var in problem.variables),
        initially=Requirement(tuple(Condition(test, span) for test in tests)),
        constraints=Requirement(),
    )
    states, are_all = some_initial_states(listing, _MOST_GOAL_TRIALS, _MOST_GOAL_TRIALS, check)
    if are_all:
        allowed.update({var: sorted({state[var.index] for state in states}) for var in read})
    return allowed
