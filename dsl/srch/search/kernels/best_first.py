"""Best-first search: one loop, and a key for each of uniform-cost, A*, greedy and depth-first search."""

from fractions import Fraction
from typing import Final

from srch.native import I64, U8, Array, inline, zeros
from srch.native.arrays import widened, with_room
from srch.problem.domain import INT_MAX
from srch.problem.outcome import Plan
from srch.search.kernels.buckets import Buckets
from srch.search.kernels.guidance import Guidance
from srch.search.kernels.kernel import EXHAUSTED, FOUND, FULL, PAUSED, Kernel, capped_sum
from srch.search.kernels.nodes import NONE, Nodes
from srch.search.model.model import Model, StateFunction

_CACHED = 1 << 16  # nodes; the table of more outgrows a processor's caches


class BestFirst(Kernel):
    """A*, or with no estimate uniform-cost search. Ties go to the lower estimate, then the older node."""

    weighs_costs: Final[bool]  # if not, `g` counts steps, and a state keeps the first path found to it
    may_look_ahead: Final[bool]  # whether it lists the successors of the next node in line early
    half: Final[int]  # of `successors`, which has room for those of two nodes

    def __init__(
        self, model: Model, estimate: StateFunction | None = None, weighs_costs: bool = True
    ) -> None:
        super().__init__(model)
        self.guidance = Guidance(model, estimate)
        self.weighs_costs = weighs_costs
        self.nodes = Nodes(model, numbered=weighs_costs)
        self.frontier = Buckets(model.budget)
        self.half = model.branching * model.stride
        self.successors = with_room(zeros(I64, 0), 2 * self.half, model.budget)
        # With an estimate, the node that is second in line seldom comes next.
        self.may_look_ahead = weighs_costs and not estimate and not model.steps_may_fault
        self.listed = NONE  # the node whose successors were listed last, and where they lie
        self.listed_start = self.listed_end = 0
        self.first_successor = 0  # of the node expanded last
        self.g = zeros(I64, 0)
        self.closed = zeros(U8, 0)
        self.goal = NONE
        self.last_key = 0
        self.grow()

    def weigh(self, weight: Fraction) -> None:
        self.guidance = Guidance(self.model, self.guidance.function, weight)
        self.is_weighted = self.guidance.is_weighted

    def seed(self, state: Array) -> None:
        self.grow()
        self.open(self.nodes.seed(state), 0)

    def grow(self) -> None:
        room, budget = self.model.branching + 1, self.model.budget
        self.nodes.grow(room, extra_bytes=13)
        self.frontier.grow(room, self.nodes.capacity)
        self.g = widened(self.g, self.nodes.capacity, budget)
        self.closed = widened(self.closed, self.nodes.capacity, budget)

    def plan(self) -> Plan:
        return self.nodes.path(self.goal)

    def bound(self) -> int:
        return self.guidance.unweighted(self.last_key)

    def step(self, quota: int) -> int:
        if self.nodes.reindex():
            return PAUSED
        for _ in range(quota):
            if not self.has_room():
                return FULL
            if not self.frontier.size:
                return EXHAUSTED
            node = self.close_least()
            if node == NONE:
                continue
            if self.model.is_goal(self.nodes.states, node * self.model.width):
                self.goal = node
                return FOUND
            self.expand(node)
        return PAUSED

    @inline
    def has_room(self) -> int:
        return self.nodes.has_room(self.model.branching) and self.frontier.has_room(self.model.branching)

    @inline
    def close_least(self) -> int:
        """Take the frontier's first entry. Return its node, or NONE if a cheaper entry came before it."""
        self.last_key = self.frontier.least_key()
        node = self.frontier.pop()
        if self.closed[node]:
            return NONE
        self.closed[node] = 1
        return node

    @inline
    def expand(self, node: int) -> None:
        model = self.model
        successors = self.successors
        if node != self.listed:
            self.list_successors(node)
        start = self.first_successor = self.listed_start
        end = self.listed_end
        self.expanded += 1
        if self.may_look_ahead and self.nodes.count > _CACHED and self.frontier.size:
            self.list_successors(self.frontier.least_node())  # so that memory has time to answer
        for at in range(start, end, model.stride):
            self.generated += 1
            cost = successors[at + model.width + 1] if self.weighs_costs else 1
            if cost > INT_MAX - self.g[node]:
                self.overflowed = 1
            else:
                self.relax(at, node, successors[at + model.width], self.g[node] + cost)

    @inline
    def list_successors(self, node: int) -> None:
        """List them in the half that was not used last, and start fetching their places in the table."""
        model = self.model
        self.listed = node
        start = self.listed_start = self.half - self.listed_start
        self.listed_end = model.expand(self.nodes.states, node * model.width, self.successors, start)
        for at in range(start, self.listed_end, model.stride):
            self.nodes.expect(self.successors, at)

    @inline
    def relax(self, at: int, parent: int, operator: int, g: int) -> None:
        nodes = self.nodes
        new = nodes.count
        child = nodes.add(self.successors, at, parent, operator)
        if child != new:
            if not self.weighs_costs or g > self.g[child]:
                return
            if g == self.g[child]:
                self.note_step(parent, operator, child, 1)
                return
            nodes.parent[child] = parent
            nodes.operator[child] = operator
            self.reopened += self.closed[child]
            self.closed[child] = 0
        self.note_step(parent, operator, child, 0)
        self.open(child, g)

    @inline
    def open(self, node: int, g: int) -> None:
        h = self.guidance.estimate(self.nodes.states, node * self.model.width)
        self.g[node] = g
        if self.guidance.is_alive(h):
            self.frontier.push(self.key(g, h), h, node)

    @inline
    def key(self, g: int, h: int) -> int:
        return capped_sum(g, self.guidance.weighted(h))

    @inline
    def note_step(self, parent: int, operator: int, child: int, ties: int) -> None:
        """Called for each step that ties with the cheapest path known to `child`, or beats it."""


class Greedy(BestFirst):
    def __init__(self, model: Model, estimate: StateFunction | None) -> None:
        super().__init__(model, estimate, weighs_costs=False)

    @inline
    def key(self, g: int, h: int) -> int:
        return h


class DepthFirst(Greedy):
    """The deepest node first; an estimate only orders siblings."""

    @inline
    def key(self, g: int, h: int) -> int:
        return -g
