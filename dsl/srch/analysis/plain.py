"""Plain operators: those of STRIPS and ADL, which test values and assign constants, and compute nothing.

Large tasks consist of them, so the passes over all operators have a short cut for them.
"""

from srch.problem.expr import And, Const, Expr, Not, Or, Var, as_fact
from srch.problem.problem import Operator

_MOST_LISTED = 16  # values that a test allows, or rules out
_LARGEST = 4096  # tests in a condition, with a shared part counted each time that it is used
_DEEPEST = 24


class Plainness:
    """It looks at each condition once, however many operators share it."""

    def __init__(self) -> None:
        self._sizes: dict[Expr, int] = {}
        self._equalities: dict[Expr, tuple[Var, int] | None] = {}

    def of_operator(self, operator: Operator) -> bool:
        if operator.faults or operator.domain_checks or type(operator.cost) is not Const:
            return False
        size = self._size
        for condition in operator.preconditions:
            if size(condition.expr) > _LARGEST:
                return False
        for _, position, value, when, _ in operator.effects:
            if type(position) is not Const or type(value) is not Const or size(when) > _LARGEST:
                return False
        return True

    def of_condition(self, condition: Expr) -> bool:
        """Whether it is made by `and`, `or` and `not` from tests of one variable against a few values."""
        return self._size(condition) <= _LARGEST

    def equality(self, condition: Expr) -> tuple[Var, int] | None:
        """The variable and the value, if all that a condition says is that the one has the other."""
        if condition not in self._equalities:
            fact = as_fact(condition)
            self._equalities[condition] = (fact[0], fact[1].lo) if fact and fact[1].size == 1 else None
        return self._equalities[condition]

    def _size(self, condition: Expr, depth: int = 0) -> int:
        """Roughly its number of tests; more than `_LARGEST` if it is not plain."""
        if (size := self._sizes.get(condition)) is not None:
            return size
        size = _LARGEST + 1
        if type(condition) is Const:
            size = 0
        elif fact := as_fact(condition):
            if (listed := min(fact[1].size, fact[0].domain.size - fact[1].size)) <= _MOST_LISTED:
                size = listed
        elif type(condition) in (And, Or, Not) and depth < _DEEPEST:
            size = depth + sum(self._size(part, depth + 1) for part in condition.args)
        self._sizes[condition] = size
        return size
