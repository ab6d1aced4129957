"""Uniform-cost search from both ends."""

from collections.abc import Sequence
from typing import Final

from srch.native import Array, inline
from srch.problem.domain import INT_MAX
from srch.problem.outcome import Plan
from srch.search.kernels.best_first import BestFirst
from srch.search.kernels.kernel import EXHAUSTED, FOUND, FULL, PAUSED, Kernel, capped_sum
from srch.search.kernels.nodes import NONE
from srch.search.model.model import Model


class Bidirectional(Kernel):
    """The side with the smaller frontier moves. It ends when no path through the two can be cheaper."""

    may_fault: Final[bool]

    def __init__(self, model: Model, reverse: Model, undone: Sequence[int], may_fault: bool) -> None:
        """`undone` gives the operator that each of the reverse model's undoes."""
        super().__init__(model)
        self.forward = BestFirst(model)
        self.backward = BestFirst(reverse)
        self.undone = undone
        self.may_fault = may_fault
        self.cost = INT_MAX  # of the best plan so far, whose halves end in these nodes
        self.forward_end = self.backward_end = NONE

    def seed(self, state: Array) -> None:
        self.forward.seed(state)

    def grow(self) -> None:
        self.forward.grow()
        self.backward.grow()

    def plan(self) -> Plan:
        initial, steps = self.forward.nodes.path(self.forward_end)
        rest = self.backward.nodes.path(self.backward_end).steps
        return Plan(initial, [*steps, *(self.undone[step] for step in reversed(rest))])

    def bound(self) -> int:
        return min(self.cost, self.forward.bound() + self.backward.bound())

    def step(self, quota: int) -> int:
        forward = self.forward
        backward = self.backward
        if forward.nodes.reindex() or backward.nodes.reindex():
            return PAUSED
        for _ in range(quota):
            if not forward.has_room() or not backward.has_room():
                return FULL
            if self.forward_end != NONE and self.is_proved():
                return FOUND
            # With no plan, only the forward side can tell whether a fault lies in the way.
            if not forward.frontier.size or not (backward.frontier.size or self.may_fault):
                return EXHAUSTED
            if 0 < backward.frontier.size < forward.frontier.size:
                self.advance(backward, forward, 0)
            else:
                self.advance(forward, backward, 1)
            self.expanded = forward.expanded + backward.expanded
            self.generated = forward.generated + backward.generated
            self.overflowed |= forward.overflowed | backward.overflowed
        return PAUSED

    @inline
    def is_proved(self) -> int:
        if not self.forward.frontier.size or not self.backward.frontier.size:
            return 1
        return capped_sum(self.forward.frontier.least_key(), self.backward.frontier.least_key()) >= self.cost

    def advance(self, side: BestFirst, other: BestFirst, is_forward: int) -> None:
        node = side.close_least()
        if node == NONE:
            return
        at = node * self.model.width
        twin = other.nodes.find(side.nodes.states, at)
        if twin != NONE:
            if side.g[node] > INT_MAX - other.g[twin]:
                self.overflowed = 1
            elif self.forward_end == NONE or side.g[node] + other.g[twin] < self.cost:
                self.cost = side.g[node] + other.g[twin]
                self.forward_end = node if is_forward else twin
                self.backward_end = twin if is_forward else node
        if not is_forward or not self.model.is_goal(side.nodes.states, at):
            side.expand(node)
