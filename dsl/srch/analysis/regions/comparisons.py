"""Sets comparisons of one and the same sum against each other, however many terms and values it has.

So `end >= start` rules out `end - start < 0`, and `count(xs) >= 1` rules out `count(xs) == 0`.
"""

from collections.abc import Iterable

from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import AtMost, Equal, Expr, In, Not
from srch.problem.rewrite import terms_of

Form = frozenset[tuple[Expr, int]]  # a sum without its constant: each term, with its weight


class Comparisons:
    """The values that some conditions leave to each sum that they test."""

    def __init__(self, conditions: Iterable[Expr] = ()) -> None:
        self._left: dict[Form, Domain] = {}
        for form, values in map(_as_test, conditions):
            self._left[form] = self._left.get(form, values) & values

    def rule_out(self, conditions: Iterable[Expr]) -> bool:
        """True only if these further conditions cannot all hold."""
        others = Comparisons(conditions)._left
        return not all(self._left.get(form, values) & values for form, values in others.items())


def _as_test(condition: Expr) -> tuple[Form, Domain]:
    """A condition as "this sum has one of these values". A sum and its negative get the same form."""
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
    values = values.shifted(-terms.pop(build.ONE, 0))
    if terms and terms[min(terms, key=id)] < 0:
        terms = {term: -weight for term, weight in terms.items()}
        values = Domain.joining((-hi, -lo) for lo, hi in values.intervals)
    return frozenset(terms.items()), values
