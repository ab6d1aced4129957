"""`alldifferent`."""

from collections.abc import Sequence
from itertools import combinations

from srch.problem import build
from srch.problem.expr import Expr, Global


def all_different(items: Sequence[Expr]) -> Expr:
    if len(items) <= 2:
        return build.unequal(*items) if len(items) == 2 else build.TRUE
    return build.FALSE if len(set(items)) < len(items) else build.global_condition(AllDifferent, items)


class AllDifferent(Global):
    """No two arguments are equal."""

    __slots__ = ()

    def apply(self, *values: int) -> int:
        return 1 if len(set(values)) == len(values) else 0

    def rebuilt(self, args: Sequence[Expr]) -> Expr:
        return all_different(args)

    def decomposed(self) -> Expr:
        return build.all_of(build.unequal(a, b) for a, b in combinations(self.args, 2))

    def relaxed(self, lows: Sequence[Expr], highs: Sequence[Expr]) -> Expr:
        return all_different([low for low, high in zip(lows, highs, strict=True) if low is high])

    def may_hold(self, lows: Sequence[int], highs: Sequence[int]) -> int:
        return self.apply(*(low for low, high in zip(lows, highs, strict=True) if low == high))
