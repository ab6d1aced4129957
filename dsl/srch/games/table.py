"""Alpha-beta that remembers: the bounds that it has proved on each state, and which moves tend to cut off."""

from collections.abc import Callable, Sequence
from typing import Final

from srch.games.compiled import OVER, CompiledGame
from srch.games.minimax import AlphaBeta, Minimax
from srch.games.numbers import Numbers
from srch.native import I16, I64, Array, inline, prefetch, shift_right, wrap, zeros
from srch.native.arrays import filled, with_room
from srch.problem.domain import INT_MIN
from srch.problem.games import YOU
from srch.problem.problem import RawState
from srch.search.compiled.runtime import copy
from srch.search.records.nodes import GOLDEN, hash_of, same
from srch.system.paths import threshold

_FIRST_SLOTS = 1 << 12
_MOST_SLOTS = 1 << 30
_CACHED_SLOTS = 1 << 20  # a larger table is slow to read and dear to keep, so it must earn its growth
_HISTORY_BITS = 12
_CERTAINTY = 256  # the rank of a kind of move that has always cut off
_RANK_OF_A_TERM = _CERTAINTY // 8  # of the goal, that a move helps along
_PRIOR = 16  # the trials that every kind of move starts with, half of them good

# The notes on a move, which lie at the same place in `notes` as the move does in the path.
_MOVER, _RANK, _KIND = range(3)
_TRIED, _KNOWN = INT_MIN + 1, INT_MIN  # the ranks of moves that need no more search


class TranspositionTable:
    """A slot holds the last state that hashed to it, and how far its bounds lie inside the widest.

    So an empty slot, which is all zeros, is true of any state.
    """

    width: Final[int]
    stride: Final[int]

    def __init__(self, game: CompiledGame, numbers: Numbers) -> None:
        self.numbers, self.width, self.stride = numbers, game.width, game.width + 2
        self.game = game
        self.clear()

    def clear(self) -> None:
        self.lowest, self.highest = map(self.numbers.held, self.game.rules.extremes)
        self.slots = threshold(_FIRST_SLOTS, forgetful=4)
        self.cells = self.numbers.array(self.slots * self.stride)
        self.stores_left = self.slots  # until it grows

    def grow(self) -> None:
        """Take four times the slots, if memory allows. Each old slot is copied to all that it may become."""
        size = len(self.cells)
        if self.slots < threshold(_MOST_SLOTS, forgetful=16) and 64 * size < self.game.budget.bytes_left():
            old, self.cells = self.cells, self.numbers.array(4 * size)
            for start in range(0, 4 * size, size):
                self.game.budget.check()
                self.cells[start : start + size] = old
            self.slots *= 4
        self.stores_left = self.slots * (1 if self.slots <= _CACHED_SLOTS else 4)

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    @inline
    def slot(self, states: Array, at: int) -> int:
        mixed = hash_of(states, at, self.width)
        return (shift_right(wrap(mixed ^ shift_right(mixed, 32)) * GOLDEN, 32) & self.slots - 1) * self.stride

    @inline
    def holds(self, slot: int, states: Array, at: int) -> int:
        return same(states, at, self.cells, slot, self.width)

    @inline
    def low(self, slot: int) -> int:
        return self.lowest + self.cells[slot + self.width]

    @inline
    def high(self, slot: int) -> int:
        return self.highest - self.cells[slot + self.width + 1]

    @inline
    def narrow(self, states: Array, at: int, low: int, high: int) -> None:
        slot = self.slot(states, at)
        if self.holds(slot, states, at):
            low = max(low, self.low(slot))
            high = min(high, self.high(slot))
        copy(states, at, self.cells, slot, self.width)
        self.cells[slot + self.width] = low - self.lowest
        self.cells[slot + self.width + 1] = self.highest - high
        self.stores_left -= 1


class History:
    """How often each kind of move has cut off. Unlike a sum of rewards, a rate soon settles, and an order
    that holds still meets more transpositions.
    """

    def __init__(self) -> None:
        self.trials = zeros(I64, 1 << _HISTORY_BITS)
        self.successes = zeros(I64, 1 << _HISTORY_BITS)
        self.rates = zeros(I16, 1 << _HISTORY_BITS)  # less one half

    @inline
    def rate(self, kind: int) -> int:
        return self.rates[kind]

    @inline
    def note(self, kind: int, has_cut_off: int) -> None:
        self.trials[kind] += 1
        self.successes[kind] += has_cut_off
        if self.trials[kind] < _PRIOR or not self.trials[kind] % _PRIOR:
            self.rates[kind] = (
                _CERTAINTY
                * (2 * self.successes[kind] - self.trials[kind])
                // (2 * (self.trials[kind] + _PRIOR))
            )


class TableSearch(AlphaBeta):
    """It looks at all of a state's moves before it searches any, since a goal or the table may settle it.

    The score of a repeated state depends on the path, so it cannot be remembered, and the search gives up.
    """

    counted = ("nodes", "table_hits")

    def __init__(self, game: CompiledGame, on_slice: Callable[[], None]) -> None:
        super().__init__(game, on_slice)
        self.table_hits = 0
        self.deepest = 0  # the depth of the state that was last entered or left
        self.notes = zeros(I64, 0)
        # Two moves are of one kind if they change the same bits of the model's own variables.
        own = [0] * game.width
        for declaration in game.rules.declarations:
            for field in (game.layout.fields[cell.index] for cell in declaration.cells):
                own[field.word] |= field.mask << field.shift
        self.own_bits = filled(I64, map(wrap, own))
        self.history = History()

    @inline
    def enter(self, move: int, mover: int, free: int, alpha: int, beta: int) -> None:
        Minimax.enter(self, move, mover, free, alpha, beta)
        path = self.path
        self.deepest = path.depth
        first = path.first[path.depth]
        end = path.end[path.depth]
        child = first
        while child < end and self.alpha() < self.beta():
            self.glance(move, child)
            child += path.stride
        child = first
        while child < end and self.alpha() < self.beta():
            if self.notes[child + _RANK] == _KNOWN or self.recall(child):
                self.notes[child + _RANK] = _KNOWN
                path.next_move()
            child += path.stride

    @inline
    def glance(self, parent: int, move: int) -> None:
        """Score a move that ends play. For any other, start to fetch its slot, and rank it."""
        moves = self.path.moves
        self.nodes += 1
        mover = self.notes[move + _MOVER] = self.game.examine_after(moves, parent, move)
        if mover >= OVER:
            self.notes[move + _RANK] = _KNOWN
            self.back_up(move, self.numbers.final(mover))
        else:
            prefetch(self.table.cells, self.table.slot(moves, move))
            kind = self.notes[move + _KIND] = self.kind_of(parent, move)
            self.notes[move + _RANK] = self.history.rate(kind) + _RANK_OF_A_TERM * self.game.watches.promise

    @inline
    def kind_of(self, parent: int, move: int) -> int:
        moves = self.path.moves
        mixed = 0
        for word in range(self.path.width):
            changed = (moves[parent + word] ^ moves[move + word]) & self.own_bits[word]
            mixed = wrap((mixed ^ shift_right(mixed, 29) ^ changed) * GOLDEN)
        return shift_right(mixed, 64 - _HISTORY_BITS)

    @inline
    def recall(self, move: int) -> int:
        """Back up what the table knows of a move's state, if that is enough. Return whether it is."""
        table = self.table
        slot = table.slot(self.path.moves, move)
        is_held = table.holds(slot, self.path.moves, move)
        low = table.low(slot) if is_held else table.lowest
        high = table.high(slot) if is_held else table.highest
        toll = self.numbers.toll(self.path.last_word(move))
        if low == high or low >= self.beta() + toll:
            self.back_up(move, low)
        elif high <= self.alpha() + toll:
            self.back_up(move, high)
        else:
            return 0
        self.table_hits += is_held
        return 1

    @inline
    def next_move(self) -> int:
        """The untried move of the highest rank."""
        path = self.path
        notes = self.notes
        best = move = path.first[path.depth]
        while (move := move + path.stride) < path.end[path.depth]:
            best = move if notes[move + _RANK] > notes[best + _RANK] else best
        notes[best + _RANK] = _TRIED
        path.next_move()
        return best

    @inline
    def visit(self, move: int) -> None:
        if not self.recall(move) and not self.is_repeated(move):
            self.descend(move, self.notes[move + _MOVER])

    @inline
    def is_cut_off(self) -> int:
        return self.alpha() >= self.beta()

    @inline
    def conclude(self) -> int:
        """A state that a glance settled is quicker to settle again than to remember, and teaches nothing."""
        path = self.path
        depth = path.depth
        score = Minimax.conclude(self)
        if self.deepest > depth:
            low = score if score > path.alpha[depth] else self.table.lowest
            high = score if score < path.beta[depth] else self.table.highest
            self.table.narrow(path.moves, path.at[depth], low, high)
            if depth > self.root:
                is_good = (
                    score >= path.beta[depth] if path.mover[depth - 1] == YOU else score <= path.alpha[depth]
                )
                self.history.note(self.notes[path.at[depth] + _KIND], is_good)
        self.deepest = depth
        return score

    @inline
    def has_room(self) -> int:
        return self.path.has_room() and self.table.stores_left > 0

    # The rest runs as Python.

    def use(self, numbers: Numbers) -> None:
        super().use(numbers)
        self.table = TranspositionTable(self.game, numbers)

    def fit(self, depths: int) -> bool:
        if not (fits := super().fit(depths)):
            self.table.clear()
        return fits

    def begin(self, played: Sequence[RawState]) -> int:
        move = super().begin(played)
        self.most_repeats = self.repeats
        self.grow()
        return move

    def grow(self) -> None:
        super().grow()
        self.notes = with_room(self.notes, self.path.room, self.game.budget)
        if self.table.stores_left <= 0:
            self.table.grow()
