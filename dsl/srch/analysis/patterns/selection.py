"""Pattern selection, and the order of a saturated cost partitioning among the patterns.

Each step's cost is offered to one pattern of a sum. What that does not need goes on to the next, so their
distances may be added. Where a step moves just one pattern's pieces, no other has a use for its cost.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from srch.analysis.patterns.factors import FactoredSystem

_MOST_SHARED = 2  # factors with goals that every pattern may hold, as a sliding puzzle's blank
_MOST_PATTERNS = 16
_MOST_FACTORS = 28
_LARGEST_KEPT_WHOLE = 1 << 20  # entries; a larger table would not stay in a processor's cache


class Pattern(NamedTuple):
    factors: tuple[int, ...]
    hidden: int  # the table keeps the least distance over the positions of this many first factors
    payers: tuple[int, ...]  # it pays the cost of a step that moves one of these factors,
    paid: frozenset[int]  # and of every step of these labels
    inherits: bool = False  # whether it also pays what the pattern before it in the sum has left


Sums = list[list[Pattern]]  # the estimate is the greatest of these sums


class Selector:
    def __init__(self, system: FactoredSystem, check: Callable[[], None]) -> None:
        self.system = system
        self.check = check
        self.sizes = [factor.size for factor in system.factors]
        self.sources = [label.sources() for label in system.labels]
        self.usable = [at for at in range(len(self.sizes)) if at not in system.redundant]
        self.wanted = [at for at in self.usable if len(system.goals[at]) < self.sizes[at]]
        self.shared = self._shared()
        self.payers = [at for at in self.wanted if at not in (self.shared or ())]
        self.changes: Counter[int] = Counter()  # how many labels may change each factor
        self.needs: list[Counter[int]] = [Counter() for _ in self.sizes]  # of those, how many touch another
        self.drags: list[Counter[int]] = [Counter() for _ in self.sizes]  # and how many surely change it
        for label, sources in zip(system.labels, self.sources, strict=True):
            check()
            self.changes.update(sources.keys())
            sure = [at for at in sources if all(a != b for a, b in label.moves[at])]
            for at in sources:
                self.needs[at].update(label.moves.keys())
                self.drags[at].update(sure)
        self.distances = cache(self._distances)

    @cached_property
    def unclaimed(self) -> frozenset[int]:
        """The labels that move no payer."""
        return frozenset(at for at, moved in enumerate(self.sources) if moved.keys().isdisjoint(self.payers))

    @property
    def is_additive(self) -> bool:
        """Whether every step moves just one payer."""
        return self.shared is not None and not self.unclaimed

    def _shared(self) -> list[int] | None:
        """A few factors to leave out of the payers, so that no step moves two; None if none will do."""
        shared: list[int] = []
        while len(shared) <= _MOST_SHARED and len(shared) < len(self.wanted):
            payers = set(self.wanted) - set(shared)
            moved = [{at: sources[at] for at in sources if at in payers} for sources in self.sources]
            crowded = [movers for movers in moved if not self._moves_one(movers)]
            if not crowded:
                return shared
            # Share the factor that moves in most labels. A label that has just one move for it counts twice.
            blame: Counter[int] = Counter()
            for label, movers in zip(self.system.labels, moved, strict=True):
                blame.update({at: 1 + (len(label.moves[at]) == 1) for at in movers})
            shared.append(max(sorted(blame), key=blame.__getitem__))
            if self.system.factors[shared[-1]].copies > 1:
                break
        return None

    def _moves_one(self, movers: dict[int, set[int]]) -> bool:
        if movers.keys() <= self.system.exclusive and len(set().union(*movers.values())) <= 1:
            return True
        return sum(self.system.factors[at].copies for at in movers) <= 1

    def select(self, limit: int) -> Sums:
        """Patterns of at most `limit` abstract states each."""
        groups: list[tuple[int, ...]] = []
        left = [at for at in self.payers if self.sizes[at] <= limit]
        while left and len(groups) < _MOST_PATTERNS:
            groups.append(self._grow(left, limit))
            left = [at for at in left if at not in groups[-1]]
        if self.shared is not None:
            return [self._split_by_mover(groups)] if groups else []
        everything = frozenset(range(len(self.sources)))
        alone = [[Pattern(group, self._hidden(group, 0), (), everything)] for group in groups]
        added = self._split_by_label([group for group in groups if not self.follows_copies(group)])
        return [added, *(each for each in alone if each[0] not in added)] if len(added) > 1 else alone

    def follows_copies(self, factors: Sequence[int]) -> bool:
        """Whether a pattern's last factor is a token with several copies, such as Sokoban's boxes."""
        return self.system.factors[factors[-1]].copies > 1

    def _split_by_mover(self, groups: list[tuple[int, ...]]) -> list[Pattern]:
        """Each pattern pays for the steps that move its own factors, and the first for all the rest."""
        unclaimed, patterns = self.unclaimed, []
        for group in groups:
            payers = tuple(at for at in group if at in self.payers)
            paid = frozenset() if self.follows_copies(group) else unclaimed
            unclaimed -= paid
            hidden = self._hidden(group, 0 if paid else group.index(payers[0]))
            patterns.append(Pattern(group, hidden, payers, paid))
        return patterns

    def _split_by_label(self, groups: list[tuple[int, ...]]) -> list[Pattern]:
        """Each label is offered to the first pattern in which it may move a factor that has a goal."""
        patterns: list[Pattern] = []
        left = frozenset(range(len(self.sources)))
        costs_differ = len({label.cost for label in self.system.labels if label.cost}) > 1
        for group in groups:
            payers = [at for at in group if at in self.payers]
            paid = frozenset(at for at in left if not self.sources[at].keys().isdisjoint(payers))
            if paid or costs_differ:  # a large pattern needs nearly all of equal costs
                patterns.append(Pattern(group, 0, (), paid, inherits=bool(patterns)))
                left -= paid
        return [patterns[0]._replace(paid=patterns[0].paid | left), *patterns[1:]] if patterns else []

    def _hidden(self, group: tuple[int, ...], companions: int) -> int:
        """How many of its first factors a table leaves out, by keeping the least distance over them.

        A table for copies is read once for each, by its place alone. A large table drops the `companions`
        that come before its payers.
        """
        if self.follows_copies(group):
            return len(group) - 1
        return companions if self._size(group) > _LARGEST_KEPT_WHOLE else 0

    def _size(self, factors: Iterable[int]) -> int:
        return math.prod(self.sizes[at] for at in factors)

    def _grow(self, left: list[int], limit: int) -> tuple[int, ...]:
        """Grow a pattern from one factor with a goal, while it fits the limit.

        It takes the factors that always move with that one, then those whose goals are nearest, and last
        those that its steps depend on most.
        """
        factors = self.system.factors
        seed = max(left, key=lambda at: (self._remoteness(at, left), len(self.needs[at])))
        context = [at for at in self.usable if at not in self.payers and factors[at].copies == 1]
        group = [seed]

        def fitting(candidates: Iterable[int]) -> list[int]:
            self.check()
            room = limit // self._size(group) if len(group) < _MOST_FACTORS else 0
            return [at for at in candidates if at not in group and 1 < self.sizes[at] <= room]

        for at in context:
            if self.drags[seed][at] == self.changes[seed] > 0 and fitting([at]):
                group.insert(0, at)
        if factors[seed].copies > 1:
            return tuple(group)
        while candidates := fitting(at for at in left if factors[at].copies == 1):
            members = [at for at in group if at in left]
            group.append(min(candidates, key=lambda at: (self._remoteness(at, members), abs(at - seed))))
        while candidates := fitting(context):
            need = {
                at: sum(self.needs[own][at] / self.changes[own] for own in group if self.changes[own])
                for at in candidates
            }
            best = max(candidates, key=need.__getitem__)
            if not need[best]:
                break
            group.append(best)
        return tuple(group)

    def _remoteness(self, factor: int, others: list[int]) -> int:
        """How far a factor's goal is from theirs. Pieces that end up close get in each other's way."""
        exclusive, goals = self.system.exclusive, self.system.goals
        if factor not in exclusive or not goals[factor]:
            return 0
        far, distance = self.sizes[factor], self.distances(factor)
        return sum(distance.get(goals[at][0], far) ** 2 for at in others if at in exclusive and goals[at])

    def _distances(self, factor: int) -> dict[int, int]:
        """The steps that a factor takes on its own from a goal to each position."""
        self.check()
        onward: dict[int, set[int]] = {}
        for before, after in {move for label in self.system.labels for move in label.moves.get(factor, ())}:
            onward.setdefault(before, set()).add(after)
        queue = [self.system.goals[factor][0]]
        distance = {queue[0]: 0}
        for position in queue:
            for after in onward.get(position, set()) - distance.keys():
                distance[after] = distance[position] + 1
                queue.append(after)
        return distance
