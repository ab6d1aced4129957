"""Dijkstra's algorithm backwards from a pattern's goals, in the subset of `srch.native`.

It reads the pattern from arrays, so one piece of machine code serves every model.
"""

import math
from collections.abc import Callable, Iterator
from operator import add, and_
from typing import NamedTuple

from srch.native import I64, U8, U16, Array, inline, trailing_zeros, wrap, zeros
from srch.native.arrays import filled, with_room
from srch.native.pace import DONE, FULL, PAUSED, Pacer
from srch.system.budget import Budget

FARTHEST = 0xFFFE  # a greater distance is recorded as this
PAYS_BITS = 5  # a shift is a change of index times 2 ** PAYS_BITS, plus 1 if a payer moves

_SEEDING, _EXPANDING, _FOLDING = range(3)
_UNREACHED = FARTHEST + 1
_INDEX = 0xFFFFFFFF
_WIDEST_DIGIT = 256
_MOST_SHIFTS = 1 << 18  # so that they stay in a processor's cache
_COMPILING = 0.1  # seconds


class Space(NamedTuple):
    """An abstract state is an index, with one digit for each factor and the first changing fastest.

    A slot stands for one position of one factor. A rule undoes a step.
    """

    sizes: list[int]
    goals: list[list[int]]  # for each factor, what its goal positions add to the index
    rules: int
    applicable: list[int]  # for each slot, a set of rules as a bitmap
    shifts: list[int]  # for each rule and slot
    costs: list[int]  # for each rule: if no payer moves, and if one does
    folded: int  # each entry of the table is the least distance of this many neighbouring states


def _coarsened(space: Space) -> Space:
    """The same space with neighbouring factors joined, so that a step reads fewer digits."""
    widest = min(
        _WIDEST_DIGIT, _MOST_SHIFTS // (4 * space.rules + 1), math.isqrt(math.prod(space.sizes)) // 4
    )
    groups: list[list[range]] = [[]]
    slots = 0
    for size in space.sizes:
        if groups[-1] and size * math.prod(map(len, groups[-1])) > widest:
            groups.append([])
        groups[-1].append(range(slots, slots + size))
        slots += size

    def joined(values: list[int], row: int, join: Callable[[int, int], int]) -> Iterator[int]:
        for first, *others in groups:
            column = [values[row + slot] for slot in first]
            for factor in others:
                column = [join(values[row + slot], lower) for slot in factor for lower in column]
            yield from column

    return space._replace(
        sizes=[math.prod(map(len, group)) for group in groups],
        applicable=list(joined(space.applicable, 0, and_)),
        shifts=[shift for rule in range(space.rules) for shift in joined(space.shifts, rule * slots, add)],
    )


class Regression:
    """Builds tables one after another. The greatest value of a table's type marks a dead end."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.pacer = Pacer(self.step, budget, _COMPILING, keep=True)

    def _load(self, space: Space, states: int) -> None:
        self.entries, self.folded = states // space.folded, space.folded
        self.budget.reserve(2 * states + 3 * self.entries)
        self.nearness = zeros(U16, states)  # _UNREACHED less the distance, so that it starts as zeros
        self.wide, self.narrow = zeros(U16, self.entries), zeros(U8, self.entries)
        self.factors, self.slots, self.rules = len(space.sizes), sum(space.sizes), space.rules
        self.words = (space.rules + 63) // 64
        self.sizes, self.shifts, self.costs = (
            filled(I64, space.sizes),
            filled(I64, space.shifts),
            filled(I64, space.costs),
        )
        self.applicable = filled(
            I64, (wrap(rules >> 64 * at) for rules in space.applicable for at in range(self.words))
        )
        self.goal_factors = len(space.goals)
        self.goal_counts = filled(I64, map(len, space.goals))
        self.goal_parts = filled(I64, (part for parts in space.goals for part in parts))
        self.seeds = math.prod(map(len, space.goals))
        self.slot = zeros(I64, self.factors)
        self.now, self.later = zeros(I64, 0), zeros(I64, 0)  # states at `distance`; others, with theirs
        self.now_room = self.later_room = self.now_count = self.later_count = 0
        self.phase, self.cursor, self.distance, self.least, self.greatest = _SEEDING, 0, 0, _UNREACHED, 0

    def table(self, space: Space, states: int) -> Array:
        self._load(_coarsened(space), states)
        try:
            self.pacer.run(self._grow)
            return self.narrow if self.greatest < 0xFF else self.wide
        finally:
            self.nearness = self.wide = zeros(U16, 0)
            self.now = self.later = zeros(I64, 0)

    def _grow(self) -> bool:
        self.now = with_room(self.now, self.now_count + self.later_count + self.rules + 1, self.budget)
        self.later = with_room(self.later, self.later_count + self.rules + 1, self.budget)
        self.now_room, self.later_room = len(self.now), len(self.later)
        return True

    def step(self, quota: int) -> int:
        for _ in range(quota):
            if self.now_count + self.later_count + self.rules >= self.now_room:
                return FULL
            if self.later_count + self.rules >= self.later_room:
                return FULL
            if self.phase == _EXPANDING:
                if self.now_count:
                    self.expand()
                else:
                    self.advance()
            elif self.phase == _SEEDING:
                self.seed()
            elif self.cursor < self.entries:
                self.fold()
            else:
                return DONE
        return PAUSED

    @inline
    def seed(self) -> None:
        if self.cursor == self.seeds:
            self.phase = _EXPANDING
            return
        rest = self.cursor
        state = 0
        first = 0
        for factor in range(self.goal_factors):
            count = self.goal_counts[factor]
            state += self.goal_parts[first + rest % count]
            rest //= count
            first += count
        self.reach(state, 0)
        self.cursor += 1

    @inline
    def reach(self, state: int, distance: int) -> None:
        if _UNREACHED - distance > self.nearness[state]:
            self.nearness[state] = _UNREACHED - distance
            if distance == self.distance:
                self.now[self.now_count] = state
                self.now_count += 1
            else:
                self.later[self.later_count] = distance << 32 | state
                self.later_count += 1
                self.least = min(self.least, distance)

    @inline
    def expand(self) -> None:
        self.now_count -= 1
        state = self.now[self.now_count]
        if self.nearness[state] != _UNREACHED - self.distance:
            return
        for rule in self.rules_at(state):
            shift = self.shift_by(rule)
            cost = self.costs[2 * rule + (shift & ((1 << PAYS_BITS) - 1) != 0)]
            self.reach(state + (shift >> PAYS_BITS), min(self.distance + cost, FARTHEST))

    def rules_at(self, state: int) -> Iterator[int]:
        """Those that apply. It leaves the state's slots in `slot`."""
        slot = self.slot
        factors = self.factors
        rest = state
        first = 0
        for factor in range(factors):
            size = self.sizes[factor]
            higher = rest // size
            slot[factor] = first + rest - higher * size
            rest = higher
            first += size
        for word in range(self.words):
            rules = -1
            for factor in range(factors):
                rules &= self.applicable[slot[factor] * self.words + word]
            while rules:
                yield word << 6 | trailing_zeros(rules)
                rules = wrap(rules & (rules - 1))

    @inline
    def shift_by(self, rule: int) -> int:
        row = rule * self.slots
        shift = 0
        for factor in range(self.factors):
            shift += self.shifts[row + self.slot[factor]]
        return shift

    @inline
    def advance(self) -> None:
        """Go on to the next distance at which states wait."""
        if not self.later_count:
            self.phase = _FOLDING
            self.cursor = 0
            return
        self.distance = self.least
        self.least = _UNREACHED
        kept = 0
        for at in range(self.later_count):
            entry = self.later[at]
            if entry >> 32 == self.distance:
                self.now[self.now_count] = entry & _INDEX
                self.now_count += 1
            else:
                self.later[kept] = entry
                kept += 1
                self.least = min(self.least, entry >> 32)
        self.later_count = kept

    @inline
    def fold(self) -> None:
        nearest = 0
        for state in range(self.cursor * self.folded, (self.cursor + 1) * self.folded):
            nearest = max(nearest, self.nearness[state])
        distance = _UNREACHED - nearest
        self.wide[self.cursor] = distance
        self.narrow[self.cursor] = distance & 0xFF
        if nearest:
            self.greatest = max(self.greatest, distance)
        self.cursor += 1


class Saturation(Regression):
    """Finds a finished table's saturated costs: the least for each rule that keep every distance."""

    def costs_for(self, space: Space, table: Array) -> list[int]:
        """The space has no payers, and is not folded."""
        self._load(_coarsened(space), 0)
        self.entries, self.is_wide = len(table), int(table.itemsize > 1)
        self.wide, self.narrow = (table, self.narrow) if self.is_wide else (self.wide, table)
        self.needed = zeros(I64, self.rules)
        self.spare = sum(space.costs[::2])
        self.pacer.run()
        return self.needed.tolist()[: self.rules]

    def step(self, quota: int) -> int:
        for _ in range(quota):
            if self.cursor == self.entries or not self.spare:
                return DONE
            if (here := self.distance_of(self.cursor)) != _UNREACHED:
                for rule in self.rules_at(self.cursor):
                    further = self.distance_of(self.cursor + (self.shift_by(rule) >> PAYS_BITS))
                    more = max(0, further - here - self.needed[rule])
                    self.needed[rule] += more
                    self.spare -= more
            self.cursor += 1
        return PAUSED

    @inline
    def distance_of(self, state: int) -> int:
        if self.is_wide:
            return self.wide[state]
        return _UNREACHED if self.narrow[state] == 0xFF else self.narrow[state]
