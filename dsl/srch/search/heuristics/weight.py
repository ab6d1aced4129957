"""The sum f = g + w * h, in whole units and without overflow."""

from decimal import Decimal
from fractions import Fraction
from typing import Final

from srch.native import inline
from srch.problem.domain import INT_MAX
from srch.problem.problem import DEAD_END


class Weight:
    is_one: Final[bool]
    numerator: Final[int]
    denominator: Final[int]  # its product with the numerator is less than DEAD_END / 2
    most: Final[int]

    def __init__(self, weight: Decimal | int) -> None:
        self.ratio = Fraction(weight)
        self.is_one = weight == 1
        self.numerator, self.denominator = self.ratio.as_integer_ratio()
        self.most = (DEAD_END - 1) // self.numerator - 1

    def bound(self, f: int) -> int:
        """No plan costs less than this, if the heuristic is admissible and the least f is given."""
        return max(0, -(-f * self.denominator // self.numerator))

    @inline
    def times(self, h: int) -> int:
        """The product, rounded down as costs are whole."""
        if self.is_one:
            return h
        whole = max(-self.most, min(h // self.denominator, self.most))
        return whole * self.numerator + h % self.denominator * self.numerator // self.denominator

    @inline
    def f(self, g: int, h: int) -> int:
        return capped_sum(g, self.times(h))


@inline
def capped_sum(cost: int, estimate: int) -> int:
    """`cost`, which is not negative, plus `estimate`; the greatest integer if that is less."""
    return cost + min(estimate, INT_MAX - cost)
