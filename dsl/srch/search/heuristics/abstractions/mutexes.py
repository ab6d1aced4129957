"""Pairs of facts that no state of any plan has: h², forwards and backwards (Alcázar and Torralba, 2015).

Each pass finds the pairs that can be reached from the start, or that can reach a goal, among those that the
pass before it has left. What is left is true only of the states that can be reached from the start.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate, compress, pairwise
from operator import or_
from sys import byteorder

from srch.analysis.patterns.factors import FactoredSystem, Label
from srch.native import I64, U8, Array, inline, zeros
from srch.native.arrays import filled
from srch.native.pace import DONE, GAVE_UP, PAUSED, Pacer
from srch.search.heuristics.abstractions.labels import Labels
from srch.search.heuristics.relaxation.facts import has, include, members
from srch.system.budget import Budget

_PASSES = 4
_SWEEPS = 8  # that a pass takes at least, on most tasks
_MOST_TICKS = 100_000_000
_MOST_FACTS = 4096
_COMPILING = 0.1  # seconds


class Mutexes:
    """`allowed` has a bitmap for each fact, of those that may hold with it."""

    def __init__(self, labels: Labels, budget: Budget) -> None:
        self.labels, self.budget = labels, budget
        self.words = (labels.facts >> 6) + 1
        self.masks = [(1 << end) - (1 << first) for first, end in pairwise(labels.first_fact[:-1])]
        self.is_known = self.ticks = self.label = self.slot = self.has_grown = 0
        self.allowed = self.reached = zeros(I64, 0)
        self.is_fatal = zeros(U8, labels.facts)  # whether a state that is reached may have a mutex of a fact
        self.has_fatal = 0
        self.sources, self.targets, self.either = (zeros(I64, self.words) for _ in range(3))

    def pruned(self, system: FactoredSystem, starts: Iterable[int]) -> FactoredSystem:
        """Find the mutexes, given the facts that an initial state may have. Return the system without the
        labels, and the pairs of their moves, that are in no plan.
        """
        labels, ends = (
            self.labels,
            [0, *accumulate(sum(map(len, each.moves.values())) for each in system.labels)],
        )
        if labels.facts > _MOST_FACTS or _SWEEPS * self.words * ends[-1] > _MOST_TICKS:
            return system
        everything = (1 << labels.facts) - 1
        rows = [
            everything ^ mask | 1 << fact
            for at, mask in enumerate(self.masks)
            for fact in labels.facts_of(at)
        ]
        seeds = sum(1 << fact for fact in starts), sum(each << at for at, each in enumerate(labels.is_goal))
        self.allowed, self.factor_facts = self._matrix(rows), self._matrix(self.masks)
        pacer = Pacer(self.step, self.budget, _COMPILING, keep=True, is_slow=not labels.is_small)
        kept, forwards = b"\1" * ends[-1], rows
        for number in range(_PASSES):
            self.before, self.after = (labels.before, labels.after)[:: -1 if number % 2 else 1]
            self.reached, self.is_live = self._seeded(seeds[number % 2], rows), filled(U8, kept)
            while (signal := pacer.slice()) == PAUSED:
                pass
            if signal == GAVE_UP or (number and self.reached == self.allowed):
                break
            self.allowed, kept, self.is_known = self.reached, bytes(self.is_live[:-1]), 1
            rows = [int.from_bytes(self._row(fact), byteorder) for fact in range(labels.facts)]
            forwards = forwards if number else rows
        self.is_fatal = filled(U8, (row != first for row, first in zip(rows, forwards, strict=True)))
        self.has_fatal = int(any(self.is_fatal))
        parts = (_part(label, kept[a:b]) for label, (a, b) in zip(system.labels, pairwise(ends), strict=True))
        return system if all(kept) else system._replace(labels=[part for part in parts if part])

    def _row(self, fact: int) -> bytes:
        return bytes(self.allowed[fact * self.words : (fact + 1) * self.words])

    def _matrix(self, rows: Sequence[int]) -> Array:
        return memoryview(bytearray().join(row.to_bytes(8 * self.words, byteorder) for row in rows)).cast(I64)

    def _seeded(self, seeds: int, rows: Sequence[int]) -> Array:
        """The pairs of the states that have only these facts."""
        for factor in range(self.labels.factors):
            seeds &= reduce(
                or_, (rows[fact] for fact in self.labels.facts_of(factor) if seeds >> fact & 1), 0
            )
        return self._matrix([row & seeds if seeds >> fact & 1 else 0 for fact, row in enumerate(rows)])

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    @inline
    def allows(self, fact: int, other: int) -> int:
        return has(self.allowed, fact * self.words, other)

    @inline
    def rules_out(self, facts: Array) -> int:
        """Whether a state that has been reached has a mutex, and so is a dead end."""
        state = self.either
        for word in range(self.words):
            state[word] = 0
        for factor in range(self.labels.factors):
            include(state, 0, facts[factor])
        for factor in range(self.labels.factors):
            if self.is_fatal[facts[factor]]:
                for word in range(self.words):
                    if state[word] & ~self.allowed[facts[factor] * self.words + word]:
                        return 1
        return 0

    def step(self, quota: int) -> int:
        """Sweep over the labels until `reached` stops growing."""
        for _ in range(quota):
            if self.label == self.labels.count:
                has_grown = self.has_grown
                self.label = self.slot = self.has_grown = 0
                if not has_grown:
                    return DONE
            if self.ticks > _MOST_TICKS:
                return GAVE_UP
            if self.applies(self.label):
                self.apply(self.label)
            self.label += 1
        return PAUSED

    @inline
    def applies(self, label: int) -> int:
        """Find the facts that may hold before it and after it, and the pairs of its moves that are live."""
        sources = self.sources
        targets = self.targets
        for word in range(self.words):
            sources[word] = targets[word] = -1
        self.narrow(sources, label, self.reached, self.before)
        self.narrow(targets, label, self.allowed, self.after)
        applies = 1
        for move in self.labels.moves.of(label):
            is_possible = 0
            for pair in self.labels.pairs_of(move):
                self.is_live[self.slot] = has(sources, 0, self.before[pair]) & has(
                    targets, 0, self.after[pair]
                )
                is_possible |= self.is_live[self.slot]
                self.slot += 1
            applies &= is_possible
        return applies

    def narrow(self, facts: Array, label: int, rows: Array, ends: Array) -> None:
        """Keep the facts that go with one end of some possible pair of each move."""
        words = self.words
        either = self.either
        for move in self.labels.moves.of(label):
            for word in range(words):
                either[word] = 0
            for pair in self.labels.pairs_of(move):
                if has(self.sources, 0, self.before[pair]):
                    for word in range(words):
                        either[word] |= rows[ends[pair] * words + word]
                self.ticks += 1 + words
            for word in range(words):
                facts[word] &= either[word]

    @inline
    def apply(self, label: int) -> None:
        """Pair each fact that it brings about with all that may hold afterwards."""
        labels = self.labels
        words = self.words
        held = self.either
        for word in range(words):
            held[word] = self.sources[word] & self.targets[word]
        for move in labels.moves.of(label):
            for word in range(words):
                held[word] &= ~self.factor_facts[labels.factor_of[move] * words + word]
            for pair in self.live_pairs(move):
                include(held, 0, self.after[pair])
        for move in labels.moves.of(label):
            for pair in self.live_pairs(move):
                fact = self.after[pair]
                for word in range(words if fact != self.before[pair] else 0):
                    new = held[word] & self.allowed[fact * words + word] & ~self.reached[fact * words + word]
                    for other in members(new, word):
                        include(self.reached, fact * words, other)
                        include(self.reached, other * words, fact)
                        self.has_grown = 1

    def live_pairs(self, move: int) -> Iterator[int]:
        for pair in self.labels.pairs_of(move):
            if has(self.sources, 0, self.before[pair]) and has(self.targets, 0, self.after[pair]):
                yield pair


def _part(label: Label, is_live: bytes) -> Label | None:
    """The label with only its live pairs; None if a move has none."""
    if all(is_live):
        return label
    flags = iter(is_live)
    moves = {at: tuple(compress(pairs, flags)) for at, pairs in sorted(label.moves.items())}
    return Label(moves, label.cost) if all(moves.values()) else None
