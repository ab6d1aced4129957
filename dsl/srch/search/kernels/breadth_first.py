"""Breadth-first search. Nodes are numbered as they are reached, so they are their own queue."""

from typing import Final

from srch.native import I64, Array, inline, zeros
from srch.native.arrays import with_room
from srch.problem.outcome import Plan
from srch.search.kernels.kernel import EXHAUSTED, FOUND, FULL, PAUSED, Kernel
from srch.search.kernels.nodes import Nodes
from srch.search.model.model import Model

_BATCH = 64  # successors are looked up in batches, so that their cache misses overlap


class BreadthFirst(Kernel):
    room: Final[int]  # the most successors in a batch

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.room = _BATCH + model.branching
        self.nodes = Nodes(model, numbered=False)
        self.batch = with_room(zeros(I64, 0), self.room * model.stride, model.budget)
        self.depth = 0  # of the next node to expand, which is node number `expanded`
        self.layer_end = 0

    def seed(self, state: Array) -> None:
        self.grow()
        self.nodes.seed(state)
        self.layer_end = self.nodes.count

    def grow(self) -> None:
        self.nodes.grow(self.room)

    def plan(self) -> Plan:
        return self.nodes.path(self.expanded)

    def bound(self) -> int:
        return self.depth

    def step(self, quota: int) -> int:
        nodes = self.nodes
        if nodes.reindex():
            return PAUSED
        last = self.expanded + quota
        while self.expanded < last:
            if self.expanded == nodes.count:
                return EXHAUSTED
            if not self.has_room():
                return FULL
            if self.expanded == self.layer_end:
                self.depth += 1
                self.layer_end = nodes.count
            if self.expand_batch(min(last, self.layer_end)):
                return FOUND
        return PAUSED

    @inline
    def expand_batch(self, last: int) -> int:
        """Expand some nodes before `last`. Return whether a goal cut that short."""
        model = self.model
        nodes = self.nodes
        batch = self.batch
        end = found = 0
        while self.expanded < last and end < _BATCH * model.stride:
            node = self.expanded
            found = self.stops_at(node)
            if found:
                break
            start = end
            end = model.expand(nodes.states, node * model.width, batch, start)
            self.expanded += 1
            before = self.generated
            for at in range(start, end, model.stride):
                nodes.expect(batch, at)
                batch[at + model.width + 1] = node  # in place of the cost, which is of no use here
                self.generated += 1
            self.observe(node, self.generated - before)
        for at in range(0, end, model.stride):
            nodes.add(batch, at, batch[at + model.width + 1], batch[at + model.width])
        return found

    @inline
    def has_room(self) -> int:
        return self.nodes.has_room(self.room)

    @inline
    def stops_at(self, node: int) -> int:
        return self.model.is_goal(self.nodes.states, node * self.model.width)

    @inline
    def observe(self, node: int, successors: int) -> None:
        """Called after each expansion."""


class Census(BreadthFirst):
    """Visits every reachable state, those beyond a goal too."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.goals = 0
        self.dead_ends = 0
        self.max_branching = 0
        self.layers = zeros(I64, 64)
        self.most_layers = len(self.layers)

    def grow(self) -> None:
        super().grow()
        self.layers = with_room(self.layers, self.depth + 2, self.model.budget)
        self.most_layers = len(self.layers)

    @inline
    def has_room(self) -> int:
        return self.nodes.has_room(self.room) and self.depth + 2 <= self.most_layers

    @inline
    def stops_at(self, node: int) -> int:
        return 0

    @inline
    def observe(self, node: int, successors: int) -> None:
        self.layers[self.depth] += 1
        self.max_branching = max(self.max_branching, successors)
        if self.model.is_goal(self.nodes.states, node * self.model.width):
            self.goals += 1
        elif not successors:
            self.dead_ends += 1
