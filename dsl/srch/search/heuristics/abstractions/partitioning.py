"""Chooses abstractions, and shares out the costs among them.

In a saturated cost partitioning the abstractions take turns. Each finds its distances under the costs that
remain, and takes only what it needs for those. So the sum of their distances never overestimates.
"""

import random
from collections.abc import Sequence
from itertools import islice

from srch.native import I32, I64, Array, inline, zeros
from srch.native.arrays import GrowingArray, filled
from srch.native.pace import DONE, FULL, PAUSED, Pacer
from srch.problem.domain import INT_MAX
from srch.search.heuristics.abstractions.cartesian import EVERY_GOAL, Refiner
from srch.search.heuristics.abstractions.labels import FAR, NEVER, Labels
from srch.search.heuristics.abstractions.mutexes import Mutexes
from srch.search.heuristics.abstractions.projections import LONGEST, Projector, systematic_patterns
from srch.search.heuristics.abstractions.store import Store
from srch.system.budget import Budget

# The jobs of the compiled step. All but the first two go through the abstractions of `order`.
_SELECTING, _REFINING, _SURVEYING, _RATING, _SATURATING_NEAR, _SATURATING = range(6)

_RESTARTS = 4  # of the selection of patterns, among which its effort is shared
_MOST_PATTERNS = 1 << 18
_BATCH = 256  # patterns
_LISTING = 1000  # ticks that Python takes to list a pattern
_CALLING = 30_000  # ticks that Python takes to start a job
_TICKS_PER_ARC, _TICKS_PER_STATE = (
    64,
    1024,
)  # of the effort for a collection, that allow one in an abstraction
_LARGEST = 1 << 21  # arcs of one abstraction
_COMPILING = 0.3  # seconds

Facts = Sequence[int]  # a state, as one fact for each factor


class Partitioner:
    def __init__(self, labels: Labels, mutexes: Mutexes, budget: Budget) -> None:
        self.labels, self.budget = labels, budget
        self.store = Store(labels, budget)
        self.projector, self.refiner = Projector(labels, mutexes, self.store), Refiner(labels, self.store)
        self.random = random.Random(0)
        self.unlisted = islice(systematic_patterns(labels), _MOST_PATTERNS)
        self.patterns = GrowingArray(I32)  # each is its length, negated once it is chosen, and its factors
        self.listed = 0
        self.collections: list[range] = []  # of abstractions that were chosen to add up, in this order
        self.samples, self.sampled = zeros(I32, 0), 0
        # What each abstraction gives if it has all the costs to itself.
        self.alone, self.needs = GrowingArray(I64), GrowingArray(I64)  # for each state, and for each group
        self.has_dead_ends, self.stolen = GrowingArray(I32), GrowingArray(I64)
        self.surplus = zeros(I64, labels.count + 1)  # of each label's cost, after all those needs
        self.surplus[:] = labels.cost
        # The latest partitioning.
        self.order, self.where = zeros(I32, 0), zeros(I32, 0)
        self.table, self.is_useful = GrowingArray(I32), GrowingArray(I32)
        self.job = self.cursor = self.end = self.deadline = self.total = 0
        self.pacer = Pacer(self.step, budget, _COMPILING, keep=True, is_slow=not labels.is_small)

    def extend(self, effort: int, samples: Sequence[Facts]) -> None:
        """Add abstractions, for about so many ticks. Cartesian ones are refined from the first sample."""
        store, known = self.store, self.store.count
        arcs = min(max(effort // _TICKS_PER_ARC, 2 * self.labels.size), _LARGEST)
        store.allow(max(min(effort // _TICKS_PER_STATE, _LARGEST // 8), *self.labels.sizes), arcs)
        self.refiner.make_room()
        self.samples = filled(I32, (fact for sample in samples for fact in sample))
        self.sampled = len(samples)
        self._select_patterns(effort // 2)
        self._refine(self.random.sample(self.labels.wanted, len(self.labels.wanted)), effort // 4, samples[0])
        self._refine([EVERY_GOAL], effort // 4, samples[0])
        for array in self.alone, self.table:
            array.make_room(store.first_state[store.count], self.budget)
        for array in self.has_dead_ends, self.stolen, self.is_useful:
            array.make_room(store.count, self.budget)
        self.needs.make_room(store.first_group[store.count], self.budget)
        store.restore_costs()
        self._visit(_SURVEYING, range(known, store.count))
        self._visit(_RATING, range(store.count))

    def _select_patterns(self, effort: int) -> None:
        """Keep each pattern that says something under the costs that those before it leave (Seipp, 2019)."""
        store = self.store
        for _ in range(_RESTARTS):
            store.restore_costs()
            known, deadline, self.cursor = store.count, store.ticks + effort // _RESTARTS, 0
            while store.ticks < deadline and (self.cursor < self.listed or self._list_patterns()):
                self._run(_SELECTING, self.listed, deadline)
            if store.count == known:
                return
            self.collections.append(range(known, store.count))

    def _list_patterns(self) -> bool:
        batch = list(islice(self.unlisted, _BATCH + self.listed // 16))
        self.store.ticks += _LISTING * len(batch)
        cells = filled(I32, (cell for pattern in batch for cell in (len(pattern), *pattern)))
        self.patterns.make_room(self.listed + len(cells), self.budget)
        self.patterns.cells[self.listed : self.listed + len(cells)] = cells
        self.listed += len(cells) - 1
        return bool(batch)

    def _refine(self, goals: list[int], effort: int, origin: Facts) -> None:
        """Add a Cartesian abstraction for each goal, under the costs that those before it leave."""
        store, known, end = self.store, self.store.count, self.store.ticks + effort
        store.restore_costs()
        self.refiner.origin = filled(I32, origin)
        for done, self.refiner.goal in enumerate(goals):
            if store.ticks < end:
                self.cursor = 0
                self._run(_REFINING, 2, store.ticks + (end - store.ticks) // (len(goals) - done))
        if store.count > known:
            self.collections.append(range(known, store.count))

    def partition(self, state: Facts, to_beat: int, first: Sequence[int]) -> list[int] | None:
        """Fill `table` by an order that suits a state, and return the abstractions that have a part in it.

        It is None unless the state's estimate passes `to_beat`. After those of `first` come the abstractions
        that give the most for what they take from others. They all take two turns. In the first, none keeps a
        distance above the state's own, which leaves more for the rest (Seipp and Helmert's saturator perim*).
        """
        store, facts = self.store, filled(I32, state)
        self.where = filled(I32, (store.locate(each, facts, 0) for each in range(store.count)))
        store.ticks += _LISTING * store.count

        def worth(each: int) -> tuple[float, float]:
            distance = self.alone[store.first_state[each] + self.where[each]]
            return distance / max(1, self.stolen[each]), self.random.random()

        order = [*first, *sorted(set(range(store.count)).difference(first), key=worth, reverse=True)]
        store.restore_costs()
        self.total = 0
        self._visit(_SATURATING_NEAR, order)
        if self.total <= to_beat:
            return None
        self._visit(_SATURATING, order)
        return [each for each in order if self.is_useful[each]]

    def _visit(self, job: int, abstractions: Sequence[int]) -> None:
        self.order, self.cursor = filled(I32, abstractions), 0
        self._run(job, len(abstractions), INT_MAX)

    def _run(self, job: int, end: int, deadline: int) -> None:
        self.job, self.end, self.deadline = job, end, deadline
        self.store.ticks += _CALLING
        while (signal := self.pacer.slice()) != DONE:
            if signal == FULL:
                if self.store.is_full:
                    self.store.ticks = max(self.store.ticks, deadline)
                    return
                self.store.make_room()

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    def step(self, quota: int) -> int:
        store = self.store
        pause = store.ticks + 256 * quota
        while self.cursor < self.end:
            if store.ticks >= pause:
                return PAUSED
            if self.job > _REFINING:
                self.visit(self.order[self.cursor])
                self.cursor += 1
            elif not store.fits_a_draft():
                return FULL
            elif self.job == _REFINING:
                self.refine()
            elif store.ticks < self.deadline:
                self.select()
            else:
                break
        return DONE

    @inline
    def select(self) -> None:
        at = self.cursor
        length = self.patterns[at]
        self.cursor += 1 + abs(length)
        self.store.ticks += LONGEST
        if length > 0 and self.projector.project(self.patterns.cells, at + 1, self.cursor) and self.keep():
            self.patterns[at] = -length

    @inline
    def refine(self) -> None:
        if not self.cursor:
            self.refiner.begin()
            self.cursor = 1
        if not self.refiner.refine() or self.store.ticks >= self.deadline:
            self.refiner.finish()
            self.keep()
            self.cursor = self.end

    def keep(self) -> int:
        """Keep the draft if the remaining costs give it a distance, or a sample is a dead end in it."""
        store = self.store
        draft = store.count
        store.find_distances(draft)
        is_useful = 0
        for state in range(store.states_of(draft)):
            is_useful |= 0 < store.distance[state] < NEVER
        sample = 0
        while sample < self.sampled:
            distance = store.distance[store.locate(draft, self.samples, sample * self.labels.factors)]
            is_useful |= distance > 0
            if distance == NEVER:
                self.forget(self.samples, sample)
            else:
                sample += 1
        store.ticks += 4 * self.sampled
        if is_useful:
            store.saturate(draft)
            store.count += 1
        return is_useful

    @inline
    def forget(self, samples: Array, sample: int) -> None:
        factors = self.labels.factors
        self.sampled -= 1
        for factor in range(factors):
            samples[sample * factors + factor] = samples[self.sampled * factors + factor]

    @inline
    def visit(self, abstraction: int) -> None:
        if self.job == _SURVEYING:
            self.survey(abstraction)
        elif self.job == _RATING:
            self.rate(abstraction)
        else:
            self.take_turn(abstraction)

    @inline
    def survey(self, abstraction: int) -> None:
        store = self.store
        store.find_distances(abstraction)
        store.find_saturated_costs(abstraction)
        for state in range(store.states_of(abstraction)):
            self.alone[store.first_state[abstraction] + state] = store.distance[state]
            self.has_dead_ends[abstraction] |= store.distance[state] == NEVER
        first = store.first_group[abstraction]
        for group in range(first, store.first_group[abstraction + 1]):
            self.needs[group] = store.saturated[group - first]
            for member in range(store.first_member[group], store.first_member[group + 1]):
                self.surplus[store.members[member]] -= self.needs[group]

    @inline
    def rate(self, abstraction: int) -> None:
        """Find how much of what it needs other abstractions need too."""
        store = self.store
        stolen = 0
        for group in range(store.first_group[abstraction], store.first_group[abstraction + 1]):
            needed = self.needs[group]
            for member in range(store.first_member[group], store.first_member[group + 1]):
                spare = self.surplus[store.members[member]] + needed
                if needed > -NEVER:
                    stolen += max(0, needed - spare) if spare >= 0 else max(needed, spare)
                store.ticks += 2
        self.stolen[abstraction] = stolen

    @inline
    def take_turn(self, abstraction: int) -> None:
        store = self.store
        distance = store.distance
        first = store.first_state[abstraction]
        table = self.table.cells
        most = FAR
        if self.job == _SATURATING_NEAR:
            for state in range(store.states_of(abstraction)):
                table[first + state] = 0
            self.is_useful[abstraction] = 0
            if not self.alone[first + self.where[abstraction]]:
                return
        store.find_distances(abstraction)
        if self.job == _SATURATING_NEAR:
            most = min(distance[self.where[abstraction]], FAR)
            self.total += most
        is_useful = 0
        for state in range(store.states_of(abstraction)):
            if distance[state] < NEVER:
                distance[state] = min(distance[state], most)
            if self.alone[first + state] < NEVER:
                table[first + state] += min(distance[state], FAR)
                is_useful |= distance[state]
        if is_useful:
            self.is_useful[abstraction] = 1
            store.saturate(abstraction)
