"""The line of play that a depth-first search is on: what recursion would keep on its stack."""

from collections.abc import Sequence
from typing import Final

from srch.games.compiled import CompiledGame
from srch.games.numbers import Numbers
from srch.native import I32, I64, inline, shift_right, zeros
from srch.native.arrays import with_room
from srch.problem.games import CHANCE, YOU
from srch.problem.problem import RawState
from srch.search.records.nodes import NONE, hash_of, same

_BUCKET_BITS = 12


class Path:
    """A *move* is the place in `moves` of a successor: its state, its operator and its last word.

    Each other array has a cell for each depth.
    """

    width: Final[int]
    stride: Final[int]
    most_listed: Final[int]  # words, for the moves of one state
    has_chance: Final[bool]

    def __init__(self, game: CompiledGame, numbers: Numbers) -> None:
        self.game, self.numbers = game, numbers
        self.width, self.stride, self.has_chance = game.width, game.stride, game.has_chance
        self.most_listed = game.branching * game.stride
        self.moves = zeros(I64, 0)
        self.depth = NONE
        self.at = zeros(I64, 0)  # the move that led to the state
        self.mover = zeros(I64, 0)
        self.first = zeros(I64, 0)  # of the state's own moves
        self.next = zeros(I64, 0)  # the first move that is not tried yet
        self.end = zeros(I64, 0)
        self.chosen = zeros(I64, 0)  # the best move so far; or for chance the likeliest
        self.best = numbers.array(0)  # its score; or for chance the weighted sum of the scores
        self.weight = numbers.array(0)  # the odds of the moves tried
        self.alpha = numbers.array(0)
        self.beta = numbers.array(0)
        # A hash table of the depths, to find repetitions: the deepest of each bucket, plus 1, and chains.
        self.deepest = zeros(I32, 1 << _BUCKET_BITS)
        self.shallower = zeros(I64, 0)
        self.depths = self.room = 0  # the lengths of the arrays

    def grow(self, depths: int) -> None:
        """Make room for so many depths, and for the moves of one more state."""
        budget, listed = self.game.budget, self.end[self.depth] if self.depth != NONE else 0
        for name in "at", "mover", "first", "next", "end", "chosen", "shallower":
            setattr(self, name, with_room(getattr(self, name), depths, budget))
        for name in "best", "weight", "alpha", "beta":
            setattr(self, name, self.numbers.with_room(getattr(self, name), len(self.at)))
        self.moves = with_room(
            self.moves, max(listed, depths * self.stride) + 2 * self.most_listed + 1, budget
        )
        self.depths, self.room = len(self.at), len(self.moves)

    def restart(self, states: Sequence[RawState]) -> int:
        """Begin with the states played so far. Return the move of the last, which is yet to be entered."""
        while self.depth != NONE:
            self.leave()
        self.grow(len(states) + 2)
        moves = range(0, len(states) * self.stride, self.stride)
        for move, state in zip(moves, states, strict=True):
            self.moves[move : move + self.width] = self.game.pack(state)
        for move in moves[:-1]:
            self.enter(move, self.game.examine(self.moves, move), len(moves) * self.stride, 0, 0)
        return moves[-1]

    def state(self, move: int) -> RawState:
        return self.game.unpack(self.moves, move)

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    @inline
    def has_room(self) -> int:
        return self.depth + 1 < self.depths and self.end[self.depth] + self.most_listed < self.room

    @inline
    def operator(self, move: int) -> int:
        return self.moves[move + self.width]

    @inline
    def last_word(self, move: int) -> int:
        return self.moves[move + self.width + 1]

    @inline
    def bucket(self, move: int) -> int:
        return shift_right(hash_of(self.moves, move, self.width), 64 - _BUCKET_BITS)

    @inline
    def depth_of(self, move: int) -> int:
        """The depth at which the path already has a move's state, or NONE."""
        depth = self.deepest[self.bucket(move)] - 1
        while depth != NONE and not same(self.moves, move, self.moves, self.at[depth], self.width):
            depth = self.shallower[depth] - 1
        return depth

    @inline
    def enter(self, move: int, mover: int, free: int, alpha: int, beta: int) -> None:
        """Go down to a move's state, whose own moves will be listed from `free` on."""
        depth = self.depth = self.depth + 1
        self.at[depth] = move
        self.mover[depth] = mover
        self.first[depth] = self.next[depth] = self.end[depth] = self.chosen[depth] = free
        self.best[depth] = -self.numbers.infinity if mover == YOU else self.numbers.infinity
        self.alpha[depth] = alpha
        self.beta[depth] = beta
        if self.has_chance and mover == CHANCE:
            self.best[depth] = self.weight[depth] = 0
            self.alpha[depth] = -self.numbers.infinity  # a mean needs the exact score of each move
            self.beta[depth] = self.numbers.infinity
        bucket = self.bucket(move)
        self.shallower[depth] = self.deepest[bucket]
        self.deepest[bucket] = depth + 1

    @inline
    def list_moves(self) -> int:
        """List the moves of the deepest state, and return whether it has any."""
        depth = self.depth
        self.end[depth] = self.game.expand(self.moves, self.at[depth], self.moves, self.next[depth])
        return self.has_moves_left()

    @inline
    def has_moves_left(self) -> int:
        return self.next[self.depth] < self.end[self.depth]

    @inline
    def next_move(self) -> int:
        move = self.next[self.depth]
        self.next[self.depth] = move + self.stride
        return move

    @inline
    def leave(self) -> int:
        """Go up from the deepest state, and return the move that led to it."""
        move = self.at[self.depth]
        self.deepest[self.bucket(move)] = self.shallower[self.depth]
        self.depth -= 1
        return move
