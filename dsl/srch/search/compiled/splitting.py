"""Splitting the operators on a small variable that says where they write, such as a puzzle's blank."""

from collections import Counter
from collections.abc import Sequence

from srch.problem import build
from srch.problem.expr import Var
from srch.problem.families import expressions, with_expressions
from srch.problem.problem import Condition, Operator
from srch.problem.rewrite import substitute
from srch.search.compiled.successors import are_few


def split_operators(operators: Sequence[Operator]) -> list[tuple[int, Operator]]:
    """Operators that give the same successors in the same order, each with the number of its original.

    With the variable's value known, an effect writes a fixed cell, and most preconditions vanish.
    """
    whole = list(enumerate(operators))
    pointers = Counter(effect.position.sole for operator in operators for effect in operator.effects)
    pointer = next((variable for variable, _ in pointers.most_common() if variable), None)
    if pointer is None or not are_few(pointer.domain.size * len(operators) // 2):
        return whole
    cases = [(at, _given(operator, pointer, value)) for value in pointer.domain for at, operator in whole]
    cases = [(at, case) for at, case in cases if case.faults or case.guard is not build.FALSE]
    return cases if are_few(len(cases)) else whole


def _given(operator: Operator, variable: Var, value: int) -> Operator:
    """The operator in the states where the variable has this value."""
    known, holds = {variable: build.const(value)}, build.between(variable, value, value)
    case = with_expressions(operator, substitute(expressions(operator), known))
    whens = substitute([fault.when for fault in operator.faults], known)
    return case._replace(
        preconditions=(Condition(holds, operator.span), *case.preconditions),
        faults=tuple(
            fault._replace(when=build.all_of((holds, when)))
            for fault, when in zip(operator.faults, whens, strict=True)
            if when is not build.FALSE
        ),
    )
