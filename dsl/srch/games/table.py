"""Alpha-beta that remembers: the bounds that it has proved on each state, and which moves tend to cut off."""

from collections.abc import Callable, Iterator, Sequence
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
_NEAR_SLOTS = 1 << 14  # which stay in the processor's cache
_MOST_SLOTS = 1 << 30
_LONG_SEARCH = 128  # nodes; a shorter one takes no longer than a canonical form and a read from memory
_DEPTHS = 64  # that are told apart
_HISTORY_BITS = 12
_CERTAINTY = 256  # the rank of a kind of move that has always cut off
_RANK_OF_A_TERM = _CERTAINTY // 8  # of the goal, that a move helps along
_PRIOR = 16  # the trials that every kind of move starts with, half of them good

# The notes on a move, which lie at the same place in `notes` as the move does in the path.
_MOVER, _RANK, _KIND = range(3)
_TRIED = INT_MIN  # the rank of a move that needs no more search


class TranspositionTable:
    """A slot holds the last state that hashed to it, and how far its bounds lie inside the widest.

    So an empty slot, which is all zeros, is true of any state.
    """

    width: Final[int]
    stride: Final[int]

    def __init__(self, game: CompiledGame, numbers: Numbers) -> None:
        self.game, self.numbers = game, numbers
        self.width, self.stride = game.width, game.width + 2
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
        self.stores_left = self.slots

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    @inline
    def slot(self, states: Array, at: int, is_dear: int) -> int:
        """A state that is not dear to search again has its place among the first few slots."""
        mixed = hash_of(states, at, self.width)
        slots = self.slots if is_dear else min(self.slots, _NEAR_SLOTS)
        return (shift_right(wrap(mixed ^ shift_right(mixed, 32)) * GOLDEN, 32) & slots - 1) * self.stride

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
    def narrow(self, states: Array, at: int, is_dear: int, low: int, high: int) -> None:
        slot = self.slot(states, at, is_dear)
        if self.holds(slot, states, at):
            low = max(low, self.low(slot))
            high = min(high, self.high(slot))
        copy(states, at, self.cells, slot, self.width)
        self.cells[slot + self.width] = low - self.lowest
        self.cells[slot + self.width + 1] = self.highest - high
        self.stores_left -= is_dear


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
        self.history = History()
        self.symmetry = game.canonical_form()
        self.notes = zeros(I64, 0)
        self.keys = zeros(I64, 0)  # what each move's state is stored under: its canonical form, or itself
        self.began = zeros(I64, 0)  # for each depth of the path: the count of nodes when it was entered
        self.is_dear = zeros(I64, 0)  # and whether its moves count as dear to search
        self.excess = zeros(I64, _DEPTHS)  # by how much the searches at each depth have lately been long
        self.latest = 0  # the depth that was last entered or left
        # Two moves are of one kind if they change the same bits of the model's own variables.
        own = [0] * game.width
        for declaration in game.rules.declarations:
            for field in (game.layout.fields[cell.index] for cell in declaration.cells):
                own[field.word] |= field.mask << field.shift
        self.own_bits = filled(I64, map(wrap, own))

    @inline
    def enter(self, move: int, mover: int, free: int, alpha: int, beta: int) -> None:
        Minimax.enter(self, move, mover, free, alpha, beta)
        path = self.path
        depth = self.latest = path.depth
        self.began[depth] = self.nodes
        self.is_dear[depth] = self.excess[depth % _DEPTHS] >= 0
        for child in self.moves_until_cut_off():
            self.glance(move, child)
        for child in self.moves_until_cut_off():
            if self.notes[child + _RANK] != _TRIED:
                self.prepare(move, child)
        for child in self.moves_until_cut_off():
            if self.notes[child + _RANK] == _TRIED or self.recall(child):
                self.notes[child + _RANK] = _TRIED
                path.next_move()

    def moves_until_cut_off(self) -> Iterator[int]:
        path = self.path
        move = path.first[path.depth]
        while move < path.end[path.depth] and not self.is_cut_off():
            yield move
            move += path.stride

    @inline
    def glance(self, parent: int, move: int) -> None:
        """Score a move if it ends play."""
        self.nodes += 1
        mover = self.notes[move + _MOVER] = self.game.examine_after(self.path.moves, parent, move)
        self.notes[move + _RANK] = _TRIED if mover >= OVER else _RANK_OF_A_TERM * self.game.watches.promise
        if mover >= OVER:
            self.back_up(move, self.numbers.final(mover))

    @inline
    def prepare(self, parent: int, move: int) -> None:
        """Rank a move, and start to fetch its slot."""
        path = self.path
        if self.symmetry and self.is_dear[path.depth]:
            self.symmetry.write(path.moves, move, self.keys, move)
        else:
            copy(path.moves, move, self.keys, move, path.width)
        prefetch(self.table.cells, self.table.slot(self.keys, move, self.is_dear[path.depth]))
        mixed = 0
        for word in range(path.width):
            changed = (path.moves[parent + word] ^ path.moves[move + word]) & self.own_bits[word]
            mixed = wrap((mixed ^ shift_right(mixed, 29) ^ changed) * GOLDEN)
        kind = self.notes[move + _KIND] = shift_right(mixed, 64 - _HISTORY_BITS)
        self.notes[move + _RANK] += self.history.rate(kind)

    @inline
    def recall(self, move: int) -> int:
        """Back up what the table knows of a move's state, if that is enough. Return whether it is."""
        table = self.table
        slot = table.slot(self.keys, move, self.is_dear[self.path.depth])
        is_held = table.holds(slot, self.keys, move)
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
        """The search of an earlier move may have settled this one."""
        if not self.recall(move) and not self.is_repeated(move):
            self.descend(move, self.notes[move + _MOVER])

    @inline
    def is_cut_off(self) -> int:
        return self.alpha() >= self.beta()

    @inline
    def conclude(self) -> int:
        """A state that a glance settled is quicker to settle again than to remember, and teaches nothing."""
        score = Minimax.conclude(self)
        if self.latest > self.path.depth > self.root:
            self.remember(score)
        self.latest = self.path.depth
        return score

    @inline
    def remember(self, score: int) -> None:
        path = self.path
        depth = path.depth
        low = score if score > path.alpha[depth] else self.table.lowest
        high = score if score < path.beta[depth] else self.table.highest
        self.table.narrow(self.keys, path.at[depth], self.is_dear[depth - 1], low, high)
        is_good = score >= path.beta[depth] if path.mover[depth - 1] == YOU else score <= path.alpha[depth]
        self.history.note(self.notes[path.at[depth] + _KIND], is_good)
        excess = self.excess[(depth - 1) % _DEPTHS] + self.nodes - self.began[depth] - _LONG_SEARCH
        self.excess[(depth - 1) % _DEPTHS] = max(-_LONG_SEARCH << 12, min(excess, _LONG_SEARCH << 12))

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
        path, budget = self.path, self.game.budget
        self.notes, self.keys = (with_room(each, path.room, budget) for each in (self.notes, self.keys))
        self.began, self.is_dear = (
            with_room(each, path.depths, budget) for each in (self.began, self.is_dear)
        )
        if self.table.stores_left <= 0:
            self.table.grow()
