"""The load on each resource over time, while a schedule is built. Restricted Python."""

from collections.abc import Sequence
from itertools import accumulate

from srch.constraints.local.numbers import later, packed
from srch.native import I64, zeros
from srch.problem.domain import INT_MIN


class Profiles:
    """Step functions: resource `r` has the steps `first[r]..last[r]`, each a `load` from a `time` onwards."""

    def __init__(self, tasks: Sequence[int]) -> None:
        """`tasks` is how many may use each resource."""
        firsts = list(accumulate((2 * count + 1 for count in tasks), initial=0))
        self.first, self.last = packed(firsts), packed(firsts)
        self.time, self.load = zeros(I64, firsts[-1]), zeros(I64, firsts[-1])

    def clear(self, resource: int) -> None:
        step = self.last[resource] = self.first[resource]
        self.time[step] = INT_MIN
        self.load[step] = 0

    def earliest(self, resource: int, time: int, length: int, room: int) -> int:
        """The first time, from `time` on, at which the load stays within `room` for `length`."""
        for step in range(self.first[resource], self.last[resource]):
            if not length or self.time[step] >= later(time, length):
                break
            if self.load[step] > room:
                time = max(time, self.time[step + 1])
        return time

    def occupy(self, resource: int, time: int, length: int, demand: int) -> None:
        first = self._split(resource, time)
        for step in range(first, self._split(resource, later(time, length))):
            self.load[step] += demand

    def _split(self, resource: int, time: int) -> int:
        """The step that begins at `time`, which is made if there is none."""
        step = self.last[resource]
        while self.time[step] > time:
            step -= 1
        if self.time[step] == time:
            return step
        self.last[resource] += 1
        for at in range(self.last[resource], step, -1):
            self.time[at] = self.time[at - 1]
            self.load[at] = self.load[at - 1]
        self.time[step + 1] = time
        return step + 1
