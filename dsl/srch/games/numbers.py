"""Scores as a solver holds them. Expectations are exact, and yet machine code can compute them.

Each score is a whole number of units of 1 / `scale`. When a mean is not, the solver starts again with a finer
scale. Once 64 bits cannot hold that, it starts again in Python, with fractions.
"""

import math
from fractions import Fraction
from typing import Any, ClassVar, Final

from srch.games.compiled import FORFEIT, CompiledGame
from srch.native import I64, Array, inline, zeros
from srch.native.arrays import with_room
from srch.problem.games import LOST, Score
from srch.system.paths import threshold

_LARGEST = 1 << 60  # of the magnitude of any finite score or sum


class Numbers:
    infinity: ClassVar[int] = 2 * _LARGEST
    may_compile: ClassVar[bool] = True
    counts_costs: Final[bool]

    def __init__(self, game: CompiledGame) -> None:
        self.game = game
        self.counts_costs = game.counts_costs
        self.endless = -self.infinity if game.counts_costs else 0
        self.scale = 1
        self.dividend = self.divisor = 0  # of the first mean that was no whole number

    def fitting(self, steps: int) -> "Numbers":
        """Numbers that can hold any play of so many steps, and the mean that failed: these, if they can."""
        game, scale = self.game, self.scale
        if self.divisor:
            scale *= self.divisor // math.gcd(self.dividend, self.divisor)
        score = game.rules.score
        largest = (max(-score.lo, score.hi) + steps * game.dearest + 1) * max(
            1, game.most_odds * game.branching
        )
        if largest * scale >= threshold(_LARGEST, forgetful=1 << 8):
            return Fractions(game)
        self.scale, self.divisor = scale, 0
        return self

    def array(self, length: int) -> Array:
        self.game.budget.reserve(8 * length)
        return zeros(I64, length)

    def with_room(self, old: Array, length: int) -> Array:
        return with_room(old, length, self.game.budget)

    def exact(self, held: int) -> Score:
        return math.copysign(math.inf, held) if abs(held) >= self.infinity else Fraction(held) / self.scale

    def held(self, score: Score) -> int:
        """A score that is a whole number of units, or infinite."""
        if math.inf in (score, -score):
            return -self.infinity if score == LOST else self.infinity
        units: Any = score * self.scale
        return int(units) if units.denominator == 1 else units

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    @inline
    def final(self, verdict: int) -> int:
        """The score of the goal that the game has just examined."""
        return -self.infinity if verdict == FORFEIT else self.game.score[0] * self.scale

    @inline
    def toll(self, last_word: int) -> int:
        """What a step takes off the score."""
        return self.game.cost(last_word) * self.scale if self.counts_costs else 0

    @inline
    def before(self, score: int, last_word: int) -> int:
        """The score of a step, given that of the state that it leads to."""
        return score - self.toll(last_word) if self.counts_costs and abs(score) < self.infinity else score

    @inline
    def mean(self, total: int, weight: int) -> int:
        if total % weight and not self.divisor:
            self.dividend = total
            self.divisor = weight
        return total // weight


class Fractions(Numbers):
    """Its arrays are lists, and its "integers" may be Fractions."""

    infinity = 1 << 256
    may_compile = False

    def fitting(self, steps: int) -> Numbers:
        return self

    def array(self, length: int) -> Any:
        self.game.budget.reserve(8 * length)
        return [0] * length

    def with_room(self, old: Any, length: int) -> Any:
        return old if len(old) >= length else old + self.array(length)

    def mean(self, total: int, weight: int) -> Any:
        return Fraction(total, weight)
