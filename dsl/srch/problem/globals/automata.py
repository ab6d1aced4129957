"""`regular`: a finite automaton accepts a sequence of values."""

from collections.abc import Sequence
from itertools import takewhile

from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Global, Table


def regular(items: Sequence[Expr], moves: Table, first: int, last: Domain) -> Expr:
    """States are numbered from 0, and the default of `moves` is -1."""
    return build.global_condition(Regular, items, first=first, last=last, moves=moves)


class Regular(Global):
    """From state `first`, `moves[state, argument]` leads to a state in `last`. A missing move gives -1."""

    __slots__ = ("first", "last", "moves")
    first: int
    last: Domain
    moves: Table

    def apply(self, *values: int) -> int:
        state = self.first
        for value in values:
            state = self.moves.rows.get((state, value), -1)
        return 1 if state in self.last else 0

    def rebuilt(self, args: Sequence[Expr]) -> Expr:
        return regular(args, self.moves, self.first, self.last)

    def decomposed(self) -> Expr:
        state: Expr = build.const(self.first)
        for arg in self.args:
            state = build.lookup(self.moves, (state, arg))
        return build.member(state, self.last)

    def relaxed(self, lows: Sequence[Expr], highs: Sequence[Expr]) -> Expr:
        # The automaton has a move for each of the known values at the start of the sequence.
        known = takewhile(lambda ends: ends[0] is ends[1], zip(lows, highs, strict=True))
        any_state = Domain.between(0, max(self.first, self.moves.hi))
        return regular([value for value, _ in known], self.moves, self.first, any_state)

    def may_hold(self, lows: Sequence[int], highs: Sequence[int]) -> int:
        states, moves = {self.first}, self.moves.rows.items()
        for lo, hi in zip(lows, highs, strict=True):
            states = {after for (state, value), after in moves if state in states and lo <= value <= hi}
        return any(state in self.last for state in states)
