"""Lists of lists of numbers, and passes over them that run as machine code if they are long.

A task may have a million operators, but they are made of a few thousand conditions and effects. So Python
looks at each of those once, and these passes put the results together for every operator.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, count, pairwise, starmap
from operator import sub
from typing import TypeVar

from srch.native import I32, U8, Array, inline, zeros
from srch.native.arrays import filled
from srch.native.pace import DONE, PAUSED, Pacer
from srch.system.budget import Budget
from srch.system.paths import threshold

T = TypeVar("T")

_SHORT = 10_000  # items, which Python passes over in less time than it takes to find cached machine code
_COMPILING = 0.05  # seconds
_NOTHING = -1


class Lists:
    """List i is `items[starts[i] : starts[i + 1]]`."""

    def __init__(self, lists: Sequence[Sequence[int]] = ()) -> None:
        self.starts = filled(I32, accumulate(map(len, lists), initial=0))
        self.items = filled(I32, chain.from_iterable(lists))

    @staticmethod
    def of_arrays(starts: Array, items: Array) -> Lists:
        """Each array ends with a spare element, as those of `filled` do."""
        lists = Lists()
        lists.starts, lists.items = starts, items
        return lists

    @property
    def count(self) -> int:
        return len(self.starts) - 2

    @property
    def size(self) -> int:
        return len(self.items) - 1

    def row(self, index: int) -> Array:
        return self.items[self.starts[index] : self.starts[index + 1]]

    def rows(self) -> Iterator[Array]:
        return map(self.items.__getitem__, starmap(slice, pairwise(self.starts[:-1])))

    def lengths(self) -> Iterator[int]:
        return map(sub, self.starts[1:-1], self.starts)

    def followed_by(self, other: Lists) -> Lists:
        starts = filled(I32, chain(self.starts[:-2], map(self.size.__add__, other.starts[:-1])))
        return Lists.of_arrays(starts, memoryview(bytearray(self.items[:-1]) + other.items).cast(I32))

    def inverted(self, items: int, budget: Budget) -> Lists:
        """For each of so many items, the lists that hold it."""
        return _Inversion(self, items, budget).result

    def replaced(
        self,
        by: Sequence[Sequence[int]],
        budget: Budget,
        rows: Sequence[int] | None = None,
        without: Lists | None = None,
        otherwise: int = _NOTHING,
    ) -> Lists:
        """These lists, or only some `rows`, with each item replaced by those of its own list in `by`.

        No new list has an item twice, and an empty one gets `otherwise`. Nor has it any that are in the same
        list of `without`, which is another result of this replacement.
        """
        rows = range(self.count) if rows is None else rows
        return _Replacement(self, Lists(by), rows, without, otherwise, budget).result

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    def of(self, index: int) -> Iterator[int]:
        items = self.items
        for at in range(self.starts[index], self.starts[index + 1]):
            yield items[at]


def numbered(rows: Sequence[Sequence[T]], key: Callable[[T], Hashable]) -> tuple[list[T], Lists]:
    """One thing for each key, and the rows as lists of their numbers."""
    things = list(chain.from_iterable(rows))
    distinct = dict(zip(map(key, things), things, strict=True))
    numbers = dict(zip(distinct, count()))
    starts = filled(I32, accumulate(map(len, rows), initial=0))
    return [*distinct.values()], Lists.of_arrays(
        starts, filled(I32, map(numbers.__getitem__, map(key, things)))
    )


class Pass(ABC):
    """A loop over the numbers below `end`, in the subset of `srch.native`. A visit may raise `end`."""

    def __init__(self, size: int, budget: Budget) -> None:
        """`size` is roughly the number of items that it looks at."""
        self._size, self._budget = size, budget

    def run(self, end: int) -> None:
        self.at, self.end = 0, end
        if self._size > threshold(_SHORT, large=0):
            Pacer(self.step, self._budget, _COMPILING, keep=True, is_slow=True).run()
        while self.step(_SHORT) != DONE:
            self._budget.check()

    def step(self, quota: int) -> int:
        for _ in range(quota):
            if self.at == self.end:
                return DONE
            self.visit(self.at)
            self.at += 1
        return PAUSED

    @abstractmethod
    def visit(self, at: int) -> None: ...


class _Inversion(Pass):
    """A counting sort. The first run only counts, and the second overwrites what that wrote."""

    def __init__(self, lists: Lists, items: int, budget: Budget) -> None:
        super().__init__(lists.size, budget)
        self.lists, self.holders, self.free = lists, zeros(I32, lists.size + 1), zeros(I32, items)
        self.run(lists.count)
        starts = list(accumulate(self.free[:items], initial=0))
        self.free = filled(I32, starts)
        self.run(lists.count)
        self.result = Lists.of_arrays(filled(I32, starts), self.holders)

    @inline
    def visit(self, at: int) -> None:
        free = self.free
        for item in self.lists.of(at):
            self.holders[free[item]] = at
            free[item] += 1


class _Replacement(Pass):
    def __init__(
        self,
        old: Lists,
        by: Lists,
        rows: Sequence[int],
        without: Lists | None,
        otherwise: int,
        budget: Budget,
    ) -> None:
        super().__init__(old.size, budget)
        lengths = list(by.lengths())
        room = sum(map(lengths.__getitem__, old.items[:-1])) if max(lengths, default=0) > 1 else old.size
        budget.reserve(4 * room)
        self.old, self.by, self.rows, self.otherwise = old, by, filled(I32, rows), otherwise
        self.starts, self.items = zeros(I32, len(rows) + 2), zeros(I32, room + len(rows) + 1)
        self.without = without or Lists.of_arrays(zeros(I32, len(rows) + 2), zeros(I32, 1))
        self.ruled_out = zeros(I32, 1 + max(by.items))  # for each item, 1 more than the last list that had it
        self.run(len(rows))
        self.result = Lists.of_arrays(self.starts, self.items[: self.starts[len(rows)] + 1])

    @inline
    def visit(self, at: int) -> None:
        ruled_out = self.ruled_out
        end = self.starts[at]
        for item in self.without.of(at):
            ruled_out[item] = at + 1
        for old in self.old.of(self.rows[at]):
            for item in self.by.of(old):
                if ruled_out[item] <= at:
                    ruled_out[item] = at + 1
                    self.items[end] = item
                    end += 1
        if end == self.starts[at] and self.otherwise != _NOTHING:
            self.items[end] = self.otherwise
            end += 1
        self.starts[at + 1] = end


class Closure(Pass):
    """The items that follow from some `roots`, by rules that each take some items and give others.

    A rule fires once as many of those that it takes are reached as its number in `waiting` says.
    """

    def __init__(
        self, takers: Lists, gives: Lists, waiting: Iterable[int], roots: Sequence[int], budget: Budget
    ) -> None:
        """`takers` has the rules that take each item. No root comes twice."""
        super().__init__(takers.size + gives.size, budget)
        self.takers, self.gives, self.waiting = takers, gives, filled(I32, waiting)
        self.has_fired = zeros(U8, gives.count)
        self.queue, self.giver = zeros(I32, takers.count), filled(I32, [_NOTHING] * takers.count)
        for at, root in enumerate(roots):
            self.queue[at], self.giver[root] = root, gives.count
        self.run(len(roots))
        self.reached = self.queue[: self.end].tolist()  # `giver` has the first rule that gave each

    @inline
    def visit(self, at: int) -> None:
        waiting = self.waiting
        for rule in self.takers.of(self.queue[at]):
            waiting[rule] -= 1
            if not waiting[rule]:
                self.has_fired[rule] = 1
                for item in self.gives.of(rule):
                    if self.giver[item] == _NOTHING:
                        self.giver[item] = rule
                        self.queue[self.end] = item
                        self.end += 1
