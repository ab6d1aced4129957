"""Splitting the operators on a small variable that says where they write, such as a puzzle's blank."""

from collections import Counter
from collections.abc import Callable, Sequence

from srch.analysis.cases import Case
from srch.analysis.effort import Effort
from srch.analysis.regions.region import Region
from srch.problem import build
from srch.problem.problem import Condition, Operator
from srch.search.compiled.successors import are_few


def split_operators(operators: Sequence[Operator], check: Callable[[], None]) -> list[tuple[int, Operator]]:
    """Operators that give the same successors in the same order, each with the number of its original.

    With the variable's value known, an effect writes a fixed cell, and most preconditions vanish.
    """
    whole = list(enumerate(operators))
    pointers = Counter(effect.position.sole for operator in operators for effect in operator.effects)
    pointer = next((variable for variable, _ in pointers.most_common() if variable), None)
    if pointer is None or not are_few(pointer.domain.size * len(operators) // 2):
        return whole
    everywhere = Region(Effort.unlimited(check))  # an operator may meet a fault where it does not apply
    cases = [case for at, operator in whole for case in Case.of(at, operator, everywhere).by_value(pointer)]
    cases.sort(key=lambda case: case.before(pointer).lo)
    parts = [(case.operator, _restricted(operators[case.operator], case)) for case in cases]
    parts = [(at, part) for at, part in parts if part.faults or part.guard is not build.FALSE]
    return parts if are_few(len(parts)) else whole


def _restricted(operator: Operator, case: Case) -> Operator:
    """The operator that applies, and meets its faults, only in the region of one of its cases."""
    inside = case.region.tests
    guard, *whens = case.region.simplify([operator.guard, *(fault.when for fault in operator.faults)])
    return operator._replace(
        preconditions=tuple(Condition(test, operator.span) for test in (*inside, guard)),
        domain_checks=(),
        effects=tuple(case.effects),
        cost=case.cost,
        faults=tuple(
            fault._replace(when=build.all_of((*inside, when)))
            for fault, when in zip(operator.faults, whens, strict=True)
            if when is not build.FALSE
        ),
    )
