"""Tree search: every path is a node of its own, so cycles unroll until a depth limit cuts them off."""

from fractions import Fraction
from typing import Final

from srch.native import I32, Array, inline, zeros
from srch.native.arrays import widened
from srch.problem.domain import INT_MAX
from srch.search.kernels.best_first import BestFirst
from srch.search.kernels.kernel import EXHAUSTED, GAVE_UP, PAUSED, capped_sum
from srch.search.kernels.nodes import Nodes
from srch.search.model.model import Model, StateFunction
from srch.search.model.runtime import copy

# What each algorithm goes by, in ordering its frontier or in bounding an iteration.
MEASURES = {
    **dict.fromkeys(("bfs", "dfs", "ids"), "depth"),
    "ucs": "g",
    "greedy": "h",
    "astar": "f",
    "idastar": "f",
}


class TreeNodes(Nodes):
    """Every state added is new."""

    def reindex(self) -> int:
        return 0

    @inline
    def expect(self, states: Array, at: int) -> None:
        """There is no table to read."""

    @inline
    def add(self, states: Array, at: int, parent: int, operator: int) -> int:
        node = self.count
        copy(states, at, self.states, node * self.width, self.width)
        self.parent[node] = parent
        self.operator[node] = operator
        self.count = node + 1
        return node


class TreeSearch(BestFirst):
    is_complete = False

    counts_steps: Final[bool]
    is_greedy: Final[bool]
    is_depth_first: Final[bool]
    deepens: Final[bool]

    def __init__(self, model: Model, algorithm: str, estimate: StateFunction | None, limit: int) -> None:
        self.depth = zeros(I32, 0)
        super().__init__(model, estimate)
        self.nodes = TreeNodes(model)
        self.algorithm, self.measure = algorithm, MEASURES[algorithm]
        self.counts_steps, self.is_greedy = self.measure == "depth", self.measure == "h"
        self.deepens = algorithm in ("ids", "idastar")
        self.is_depth_first = self.deepens or algorithm == "dfs"
        self.limit = limit
        self.roots = 0
        self.ceiling = self.next_ceiling = INT_MAX  # of the measure, in this iteration and the next
        self.postponed = 0  # whether anything is left for the next
        self.cut_offs = 0  # by the depth limit
        self.least_cut_off = INT_MAX  # by the measure

    def seed(self, state: Array) -> None:
        super().seed(state)
        self.roots += 1
        if self.deepens:
            self.ceiling = min(self.ceiling, self.measured(0, 0, self.guidance.estimate(state, 0)))

    def grow(self) -> None:
        super().grow()
        self.model.budget.reserve(4 * max(0, self.nodes.capacity - len(self.depth)))
        self.depth = widened(self.depth, self.nodes.capacity, self.model.budget)

    def step(self, quota: int) -> int:
        signal = BestFirst.step(self, quota)
        if signal != EXHAUSTED:
            return signal
        if not self.postponed:
            return GAVE_UP if self.cut_offs else EXHAUSTED
        self.ceiling = self.next_ceiling
        self.next_ceiling = INT_MAX
        self.postponed = 0
        self.nodes.count = self.roots
        for root in range(self.roots):  # the frontier held them all before, so it has room
            self.closed[root] = 0
            self.open(root, 0)
        return PAUSED

    def weigh(self, weight: Fraction) -> None:
        if self.measure == "f":
            super().weigh(weight)

    @inline
    def relax(self, at: int, parent: int, operator: int, g: int) -> None:
        depth = self.depth[parent] + 1
        h = self.guidance.estimate(self.successors, at)
        value = self.measured(depth, g, h)
        if depth > self.limit:
            self.cut_offs += 1
            self.least_cut_off = min(self.least_cut_off, value)
        elif value > self.ceiling:
            self.next_ceiling = min(self.next_ceiling, value)
            self.postponed = 1
        else:
            child = self.nodes.add(self.successors, at, parent, operator)
            self.depth[child] = depth
            self.g[child] = g
            self.closed[child] = 0
            self.frontier.push(-depth if self.is_depth_first else value, h, child)

    @inline
    def key(self, g: int, h: int) -> int:
        """Of a root."""
        return 0 if self.is_depth_first else self.measured(0, g, h)

    @inline
    def measured(self, depth: int, g: int, h: int) -> int:
        if self.counts_steps:
            return depth
        return h if self.is_greedy else capped_sum(g, self.guidance.weighted(h))
