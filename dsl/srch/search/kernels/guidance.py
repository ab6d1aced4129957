"""An estimate as informed searchers use it: it may be weighted, and may rule states out."""

from fractions import Fraction
from typing import Final

from srch.native import Array, inline
from srch.problem.problem import DEAD_END
from srch.search.model.model import Model, StateFunction


class Guidance:
    prunes: Final[bool]
    is_weighted: Final[bool]
    numerator: Final[int]
    denominator: Final[int]  # its product with the numerator is less than DEAD_END / 2
    most: Final[int]

    def __init__(self, model: Model, function: StateFunction | None, weight: Fraction | int = 1) -> None:
        self.function = function
        self.prunes = model.finds_dead_ends(function)
        self.weight = Fraction(weight if function else 1)
        self.is_weighted = self.weight != 1
        self.numerator, self.denominator = self.weight.as_integer_ratio()
        self.most = (DEAD_END - 1) // self.numerator - 1

    def unweighted(self, key: int) -> int:
        """No plan costs less, if the estimate is admissible and the least g + weight * h is `key`."""
        return -(-key // self.weight)

    @inline
    def estimate(self, states: Array, at: int) -> int:
        return self.function(states, at) if self.function else 0

    @inline
    def is_alive(self, estimate: int) -> int:
        return estimate < DEAD_END if self.prunes else 1

    @inline
    def weighted(self, estimate: int) -> int:
        """The product, rounded down as costs are whole. It is capped so that it cannot overflow."""
        if self.is_weighted:
            whole = max(-self.most, min(estimate // self.denominator, self.most))
            return whole * self.numerator + estimate % self.denominator * self.numerator // self.denominator
        return estimate
