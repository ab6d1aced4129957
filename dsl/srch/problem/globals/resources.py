"""`cumulative`, and `no_overlap`, which is the case where the capacity and every demand are 1."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from srch.problem import build
from srch.problem.expr import Expr, Global

T = TypeVar("T")


def cumulative(capacity: Expr, tasks: Iterable[tuple[Expr, Expr, Expr]]) -> Expr:
    """Tasks are (start, length, demand); a negative length or demand counts as 0."""
    args = [build.maximum((capacity, build.ZERO))]
    for start, length, demand in tasks:
        if length.hi > 0 and demand.hi > 0:
            args += [start, build.maximum((length, build.ZERO)), build.maximum((demand, build.ZERO))]
    fits = build.global_condition(Cumulative, args) if len(args) > 1 else build.TRUE
    return build.all_of((build.at_most(build.ZERO, capacity), fits))


class Cumulative(Global):
    """Arguments: a capacity, then each task's start, length and demand. The load never passes the capacity.

    The bounds of the capacity, lengths and demands are never negative. A task of length 0 takes no room.
    """

    __slots__ = ()

    @property
    def capacity(self) -> Expr:
        return self.args[0]

    @property
    def tasks(self) -> list[tuple[Expr, Expr, Expr]]:
        return list(_tasks(self.args))

    @property
    def is_one_machine(self) -> bool:
        """Whether it says only that the tasks whose demand is 1 do not overlap."""
        return self.capacity is build.ONE and all(demand.is_condition for _, _, demand in self.tasks)

    def apply(self, *values: int) -> int:
        return _fits(values[0], _tasks(values))

    def rebuilt(self, args: Sequence[Expr]) -> Expr:
        return cumulative(args[0], _tasks(args))

    def decomposed(self) -> Expr:
        # The load can only peak when some task starts.
        return build.all_of(build.at_most(self._load(start), self.capacity) for start, _, _ in self.tasks)

    def _load(self, time: Expr) -> Expr:
        def running(start: Expr, length: Expr) -> Expr:
            return build.all_of((build.at_most(start, time), build.less(time, build.add(start, length))))

        return build.total(
            build.multiply(running(start, length), demand) for start, length, demand in self.tasks
        )

    def relaxed(self, lows: Sequence[Expr], highs: Sequence[Expr]) -> Expr:
        # A task whose start is known takes at least its least length and demand.
        tasks = zip(_tasks(lows), highs[1::3], strict=True)
        return cumulative(highs[0], (task for task, latest in tasks if task[0] is latest))

    def may_hold(self, lows: Sequence[int], highs: Sequence[int]) -> int:
        # Wherever a task starts, it runs from its latest start to its earliest end: its compulsory part.
        tasks = zip(_tasks(lows), highs[1::3], strict=True)
        parts = ((late, max(0, early + length - late), demand) for (early, length, demand), late in tasks)
        return _fits(highs[0], parts)


def _tasks(args: Sequence[T]) -> Iterable[tuple[T, T, T]]:
    return zip(args[1::3], args[2::3], args[3::3], strict=True)


def _fits(capacity: int, tasks: Iterable[tuple[int, int, int]]) -> int:
    changes = []
    for start, length, demand in tasks:
        if length:
            changes += [(start, demand), (start + length, -demand)]
    load = 0
    for _, change in sorted(changes):
        load += change
        if load > capacity:
            return 0
    return 1
