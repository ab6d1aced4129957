"""Monte Carlo tree search, with the UCT rule and random playouts.

It reckons in whole numbers, so one seed gives one answer at both speeds and on every machine.
"""

from collections.abc import Callable
from fractions import Fraction
from math import isqrt

from srch.games.compiled import FORFEIT, OVER, CompiledGame
from srch.games.engine import Engine
from srch.native import I64, Array, inline, leading_zeros, zeros
from srch.native.arrays import GrowingArray, filled, with_room
from srch.native.chance import Chance
from srch.native.pace import DONE, FULL, PAUSED
from srch.problem.domain import INT_MAX
from srch.problem.games import CHANCE, YOU, Score, stuck
from srch.problem.problem import RawState
from srch.search.compiled.runtime import copy
from srch.search.records.nodes import NONE

_LONGEST_PLAYOUT = 1000  # steps; any longer one counts as endless
_ONE = 1 << 16  # in the fixed point of the UCT rule
_ROOTS = 1 << 12  # the length of the table of square roots


class MonteCarlo(Engine):
    """A node is the place in `tree` of a successor. Its children lie side by side."""

    is_compute_bound = True

    def __init__(self, game: CompiledGame, on_slice: Callable[[], None], seed: int, playouts: int) -> None:
        super().__init__(game, on_slice)
        self.random, self.wanted = Chance(seed), playouts
        self.playouts = 0
        self.tree = zeros(I64, game.stride)
        self.tree[: game.width] = game.pack(game.rules.start)
        self.size, self.room = game.stride, 0  # of the tree, in words
        self.parent, self.first, self.end, self.mover, self.visits, self.total = (
            GrowingArray(I64) for _ in range(6)
        )
        self.mover[0] = game.examine(self.tree, 0)
        self.scratch = zeros(
            I64, game.stride * (game.branching + 1)
        )  # a playout's state, then its successors
        self.is_stuck = 0
        rules = game.rules
        # Scores are shifted down until their totals fit. Lost play scores less than any that ends.
        largest = max(-rules.score.lo, rules.score.hi) + 2 * _LONGEST_PLAYOUT * game.dearest
        self.shift = max(0, largest.bit_length() - 30)
        self.endless = -(largest >> self.shift) - 1 if game.counts_costs else 0
        self.lowest, self.highest = INT_MAX, -INT_MAX  # of the scores so far
        self.inverse_root = filled(I64, (isqrt(_ONE * _ONE // max(1, n)) for n in range(_ROOTS)))
        self.root_of_log = filled(I64, (isqrt(_ONE * _ONE * bits * 693 // 1000) for bits in range(65)))

    def step(self, quota: int) -> int:
        for _ in range(quota):
            if self.playouts == self.wanted:
                return DONE
            if self.is_stuck or self.size + self.game.branching * self.game.stride > self.room:
                return FULL
            leaf = 0
            while self.end[leaf]:
                leaf = self.select(leaf)
            if self.mover[leaf] < OVER and (self.visits[leaf] or not leaf) and self.expand(leaf):
                leaf = self.select(leaf)
            self.back_propagate(leaf, self.simulate(leaf))
            self.playouts += 1
        return PAUSED

    def select(self, node: int) -> int:
        """The child with the highest upper confidence bound; an unvisited one first."""
        if self.mover[node] == CHANCE:
            return self.draw(self.tree, self.first[node], self.end[node], 1)
        boldness = self.root_of_log[64 - leading_zeros(self.visits[node])]
        best = child = self.first[node]
        highest = -1
        while child < self.end[node]:
            visits = self.visits[child]
            if not visits:
                return child
            gain = self.total[child] - visits * self.lowest
            mean = (gain // visits * _ONE + gain % visits * _ONE // visits) // max(
                1, self.highest - self.lowest
            )
            halvings = max(0, 53 - leading_zeros(visits)) >> 1
            doubt = boldness * self.inverse_root[visits >> 2 * halvings] // _ONE >> halvings
            bound = (mean if self.mover[node] == YOU else _ONE - mean) + doubt
            if bound > highest:
                best = child
                highest = bound
            child += self.game.stride
        return best

    def expand(self, node: int) -> int:
        """Add a node's children, and return whether it has any."""
        end = self.game.expand(self.tree, node, self.tree, self.size)
        self.first[node] = self.size
        while self.size < end:
            self.parent[self.size] = node
            self.mover[self.size] = self.game.examine_after(self.tree, node, self.size)
            self.size = self.end[node] = self.size + self.game.stride
        return self.end[node]

    def simulate(self, leaf: int) -> int:
        """The score of one play at random from a leaf, with the costs of the steps that led there."""
        game = self.game
        scratch = self.scratch
        paid = 0
        node = leaf
        while game.counts_costs and node:
            paid += game.cost(self.tree[node + game.width + 1]) >> self.shift
            node = self.parent[node]
        copy(self.tree, leaf, scratch, 0, game.width)
        mover = self.mover[leaf] if self.mover[leaf] < OVER else game.examine(scratch, 0)
        for _ in range(_LONGEST_PLAYOUT):
            if mover >= OVER:
                return self.endless if mover == FORFEIT else (game.score[0] >> self.shift) - paid
            end = game.expand(scratch, 0, scratch, game.stride)
            if end == game.stride:
                self.is_stuck = not game.counts_costs
                break
            move = self.draw(scratch, game.stride, end, mover == CHANCE)
            paid += game.cost(scratch[move + game.width + 1]) >> self.shift
            mover = game.examine_after(scratch, 0, move)
            copy(scratch, move, scratch, 0, game.width)
        return self.endless

    def draw(self, moves: Array, first: int, end: int, by_odds: int) -> int:
        game = self.game
        if not by_odds:
            return first + self.random.below((end - first) // game.stride) * game.stride
        total = 0
        for move in range(first, end, game.stride):
            total += game.odds(moves[move + game.width + 1])
        ticket = self.random.bits(62) % total
        while (ticket := ticket - game.odds(moves[first + game.width + 1])) >= 0:
            first += game.stride
        return first

    @inline
    def back_propagate(self, node: int, score: int) -> None:
        self.lowest = min(self.lowest, score)
        self.highest = max(self.highest, score)
        while node != NONE:
            self.visits[node] += 1
            self.total[node] += score
            node = self.parent[node] if node else NONE

    # The rest runs as Python.

    def stats(self) -> dict[str, int]:
        return {"playouts": self.playouts, "nodes": self.size // self.game.stride}

    def run(self) -> None:
        game = self.game
        game.raise_fault()
        while (signal := self.slice()) != DONE or self.is_stuck:
            if self.is_stuck:
                raise stuck(game.rules, game.unpack(self.scratch, 0))
            if signal == FULL:
                self.tree = with_room(
                    self.tree, self.size + (game.branching + 256) * game.stride, game.budget
                )
                for column in self.parent, self.first, self.end, self.mover, self.visits, self.total:
                    column.make_room(len(self.tree), game.budget)
                self.room = len(self.tree)

    def children(self, node: int) -> range:
        return range(self.first[node], self.end[node], self.game.stride)

    def favourite(self, node: int) -> int | None:
        """The child that was visited most."""
        return max(self.children(node), key=self.visits.__getitem__, default=None)

    def mean(self, node: int) -> Score | None:
        return Fraction(self.total[node] << self.shift, self.visits[node]) if self.visits[node] else None

    def operator(self, node: int) -> int:
        return self.tree[node + self.game.width]

    def state(self, node: int) -> RawState:
        return self.game.unpack(self.tree, node)
