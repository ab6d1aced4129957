"""Plain operators: those of STRIPS and ADL, which test values and assign constants, and compute nothing.

Large tasks consist of them, so the passes over all operators have a short cut for them.
"""

from srch.problem.expr import And, Const, Expr, Not, Or, Var, as_fact, postorder
from srch.problem.problem import Effect, Operator
from srch.system.paths import threshold

_MOST_LISTED = 16  # values that a test allows, or rules out
_LONG = 64  # tests
_LARGEST = 4096  # tests in a condition, with a shared part counted each time that it is used
_DEEPEST = 24
_CIRCUIT = _LARGEST + 1  # the size of any plain condition that is larger or deeper
_NOT_PLAIN = _CIRCUIT + 1


class Plainness:
    """It looks at each condition once, however many operators share it."""

    def __init__(self) -> None:
        self._sizes: dict[Expr, int] = {}
        self._heights: dict[Expr, int] = {}
        self._equalities: dict[Expr, tuple[Var, int] | None] = {}

    def of_operator(self, operator: Operator) -> bool:
        if operator.faults or operator.domain_checks or type(operator.cost) is not Const:
            return False
        size = self._size
        for condition in operator.preconditions:
            if size(condition.expr) == _NOT_PLAIN:
                return False
        return all(map(self.of_effect, operator.effects))

    def of_effect(self, effect: Effect) -> bool:
        _, position, value, when, _ = effect
        return type(position) is Const and type(value) is Const and self._size(when) != _NOT_PLAIN

    def of_condition(self, condition: Expr) -> bool:
        """Whether it is made by `and`, `or` and `not` from tests of one variable against a few values."""
        return self._size(condition) != _NOT_PLAIN

    def is_short(self, condition: Expr) -> bool:
        return self._size(condition) <= _LONG

    def is_long(self, condition: Expr) -> bool:
        return _LONG < self._size(condition) < _NOT_PLAIN

    def is_circuit(self, condition: Expr) -> bool:
        """Whether it is plain, but too large or too deep to be treated as a tree. Derived facts can be."""
        return self._size(condition) == _CIRCUIT

    def equality(self, condition: Expr) -> tuple[Var, int] | None:
        """The variable and the value, if all that a condition says is that the one has the other."""
        if condition not in self._equalities:
            fact = as_fact(condition)
            self._equalities[condition] = (fact[0], fact[1].lo) if fact and fact[1].size == 1 else None
        return self._equalities[condition]

    def _size(self, condition: Expr) -> int:
        """Roughly its number of tests."""
        if (size := self._sizes.get(condition)) is not None:
            return size
        for node in postorder([condition], lambda node: node in self._sizes or not is_connective(node)):
            if node not in self._sizes:
                self._sizes[node] = self._measured(node)
        return self._sizes[condition]

    def _measured(self, node: Expr) -> int:
        if type(node) is Const:
            return 0
        if fact := as_fact(node):
            listed = min(fact[1].size, fact[0].domain.size - fact[1].size)
            return listed if listed <= _MOST_LISTED else _NOT_PLAIN
        if not is_connective(node) or _NOT_PLAIN in (sizes := [self._sizes[part] for part in node.args]):
            return _NOT_PLAIN
        self._heights[node] = height = 1 + max(self._heights.get(part, 0) for part in node.args)
        return _CIRCUIT if height > threshold(_DEEPEST, large=1) else min(sum(sizes), _CIRCUIT)


def is_connective(node: Expr) -> bool:
    return type(node) in (And, Or, Not)
