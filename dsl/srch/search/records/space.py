"""The problem as a graph search sees it: nodes that it can test for the goal, and their successors."""

from collections.abc import Callable, Iterator
from typing import Final

from srch.native import I32, I64, Array, inline, zeros
from srch.native.arrays import with_room
from srch.search.compiled.problem import CompiledProblem
from srch.search.compiled.runtime import copy
from srch.search.records.nodes import NONE, Nodes
from srch.search.records.observer import Observer
from srch.system.paths import threshold

Expand = Callable[[Array, int, Array, int], int]  # see `compiled.successors`
Upcoming = Callable[[], Iterator[int]]  # the nodes that are likely to be expanded next

_BATCH = 64  # successors whose look-ups in the table may wait for memory together
_CACHED = 1 << 14  # nodes; the table of more outgrows a processor's nearest caches


class Child:
    """The current successor or root. One object stands for each in turn, so that nothing is allocated."""

    def __init__(self, states: Array, keys: Array) -> None:
        self.states, self.keys = states, keys
        self.at = 0  # where its packed state lies in `states`, and what it is looked up by in `keys`
        self.parent = NONE
        self.operator = 0
        self.cost = 0  # of its step
        # `reached.improves` sets these two.
        self.node = NONE
        self.g = 0


class SearchSpace:
    """A large search waits mostly for memory, as it looks each successor up. So if it can tell which nodes
    come next, their successors are listed early and their places in the table are fetched together.
    """

    width: Final[int]
    stride: Final[int]
    cached: Final[int]

    def __init__(
        self, nodes: Nodes, expand: Expand, observer: Observer | None, upcoming: Upcoming | None = None
    ) -> None:
        problem: CompiledProblem = nodes.problem
        self.problem, self.nodes, self.observer = problem, nodes, observer
        self.expand, self.upcoming = expand, upcoming
        self.width, self.stride = problem.width, problem.stride
        self.cached = threshold(_CACHED, large=0)
        most = problem.branching + (_BATCH if upcoming else 1)
        self.batch = with_room(zeros(I64, 0), most * self.stride, problem.budget)
        self.keys = zeros(I64, len(self.batch)) if nodes.canonical else self.batch
        self.parents = zeros(I32, _BATCH)  # the nodes whose successors are in the batch
        self.ends = zeros(I64, _BATCH + 1)  # those of parent i lie from ends[i] to ends[i + 1]
        # How many of those parents there are, how many have been looked at, and how many were expanded.
        self.listed = self.passed = self.used = 0
        self.child = Child(self.batch, self.keys)
        self.expanded = self.generated = 0

    @inline
    def is_goal(self, node: int) -> int:
        return self.problem.is_goal(self.nodes.states, node * self.width)

    def successors(self, node: int) -> Iterator[Child]:
        place = self._place_of(node)
        self.expanded += 1
        self.child.parent = node
        if self.observer:
            self.observer.expanding()
        for at in range(self.ends[place], self.ends[place + 1], self.stride):
            self.generated += 1
            self._point_at(at)
            if self.observer:
                child = self.child
                self.observer.generated(at, self.problem.unpack(self.batch, at), child.operator, child.cost)
            yield self.child

    @inline
    def reselect(self, at: int) -> None:
        """Make an earlier successor of the last node the current one."""
        self._point_at(at)
        if self.observer:
            self.observer.reselected(at)

    def take_root(self, states: Array, at: int) -> None:
        """Make an initial state the current child, with no parent."""
        copy(states, at, self.batch, 0, self.width)
        if self.nodes.canonical:
            self.nodes.canonical.write(self.batch, 0, self.keys, 0)
        self.listed = self.child.at = self.child.operator = self.child.cost = 0
        self.child.parent = NONE
        if self.observer:
            self.observer.generated(0, self.problem.unpack(states, at))

    @inline
    def _point_at(self, at: int) -> None:
        self.child.at = at
        self.child.operator = self.batch[at + self.width]
        self.child.cost = self.batch[at + self.width + 1]

    @inline
    def _place_of(self, node: int) -> int:
        """Where a node stands among the batch's parents, once its successors are listed."""
        if self.upcoming:
            while self.passed < self.listed:
                self.passed += 1
                if self.parents[self.passed - 1] == node:
                    self.used += 1
                    return self.passed - 1
        self.listed = 0
        self._list(node)
        if self.upcoming and self.nodes.count > self.cached and not self.problem.fault[0]:
            self._list_ahead()
        self.passed = self.used = 1
        return 0

    def _list(self, node: int) -> None:
        start = self.ends[self.listed]
        end = self.expand(self.nodes.states, node * self.width, self.batch, start)
        if self.nodes.canonical:
            for at in range(start, end, self.stride):
                self.nodes.canonical.write(self.batch, at, self.keys, at)
        if self.nodes.count > self.cached:
            for at in range(start, end, self.stride):
                self.nodes.prefetch_slot(self.keys, at)
        self.parents[self.listed] = node
        self.listed += 1
        self.ends[self.listed] = end

    def _list_ahead(self) -> None:
        """The batch gets twice as many parents as were used of the last, so wrong guesses waste little."""
        if self.upcoming:
            for node in self.upcoming():
                if self.listed >= min(2 * self.used, _BATCH) or self.ends[self.listed] > _BATCH * self.stride:
                    return
                self._list(node)
                # A fault counts only if the node is expanded, and it is met again then.
                if self.problem.fault[0]:
                    self.problem.fault[0] = 0
                    self.listed -= 1
                    return
