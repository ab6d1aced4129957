"""Finds comparisons of one and the same sum that contradict each other, however long the sum is.

So `end >= start` rules out `end - start < 0`, and `count(xs) >= 1` rules out `count(xs) == 0`.
"""

import math
from collections.abc import Iterable, Sequence

from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import AtMost, Equal, Expr, In, Not, Var
from srch.problem.rewrite import terms_of

Form = frozenset[tuple[Expr, int]]  # a sum without its constant: each term, with its weight


class Comparisons:
    """The values that some conditions leave to each sum that they test."""

    def __init__(self, conditions: Iterable[Expr]) -> None:
        # Conditions are read only once a question comes about their sole variable, or about several.
        self._unread: dict[Var | None, list[Expr]] = {}
        for condition in conditions:
            self._unread.setdefault(condition.sole, []).append(condition)
        self._left: dict[Form, Domain] = {}

    def rule_out(self, conditions: Sequence[Expr]) -> bool:
        """True only if these further conditions cannot all hold."""
        for condition in conditions:
            _narrow(self._left, self._unread.pop(condition.sole, ()))
        others: dict[Form, Domain] = {}
        _narrow(others, conditions)
        return not all(self._left.get(form, values) & values for form, values in others.items())


def _narrow(left: dict[Form, Domain], conditions: Iterable[Expr]) -> None:
    for form, values in map(_as_test, conditions):
        left[form] = left.get(form, values) & values


def _as_test(condition: Expr) -> tuple[Form, Domain]:
    """A condition as "this sum has one of these values". All multiples of a sum get the same form."""
    test = condition.args[0] if isinstance(condition, Not) else condition
    if isinstance(test, In):
        total, values = test.args[0], test.domain
    elif isinstance(test, Equal | AtMost):
        total = build.subtract(*test.args)
        values = Domain.between(0 if isinstance(test, Equal) else total.lo, 0)
    else:
        total, values = test, Domain.between(1, 1)
    values = values & build.values_of(total) if test is condition else build.values_of(total) - values
    terms = terms_of(total)
    offset = terms.pop(build.ONE, 0)
    factor = math.gcd(*terms.values()) * (-1 if terms and terms[min(terms, key=id)] < 0 else 1) or 1
    form = frozenset((term, weight // factor) for term, weight in terms.items())
    return form, build.preimage(values, factor, offset)
