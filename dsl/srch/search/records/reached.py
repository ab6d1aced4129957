"""The states that a search has reached, and its rule for a second path to one of them.

`improves(child)` says whether the child is worth searching from. If so, it has become the path to its state,
and `child.node` and `child.g` are set.
"""

from srch.native import I32, I64, inline
from srch.native.arrays import GrowingArray
from srch.problem.domain import INT_MAX
from srch.problem.trace import Fate
from srch.search.records.nodes import NONE, Nodes
from srch.search.records.observer import Observer
from srch.search.records.space import Child


class FirstPaths:
    """A state keeps the first path that is found to it."""

    overflowed = 0  # whether a path was dropped because its cost passed 64 bits

    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes

    def depth_and_g(self, node: int) -> tuple[int | None, int | None]:
        """The steps and the cost of a node's path, if they are kept."""
        return None, None

    @inline
    def improves(self, child: Child) -> int:
        return self.is_new(child)

    @inline
    def is_new(self, child: Child) -> int:
        """Find the node of the child's state, or add one."""
        count = self.nodes.count
        child.node = self.nodes.add_by_key(child.keys, child.states, child.at, child.parent, child.operator)
        return child.node == count

    @inline
    def adopt(self, child: Child) -> None:
        """Replace the path to a state."""
        child.node = self.nodes.adopt(child.node, child.states, child.at, child.parent, child.operator)


class CheapestPaths(FirstPaths):
    """A state keeps the cheapest path that is known to it."""

    def __init__(self, nodes: Nodes, observer: Observer | None) -> None:
        super().__init__(nodes)
        self.observer = observer
        self.g = nodes.column(I64)

    def depth_and_g(self, node: int) -> tuple[None, int]:
        return None, self.g[node]

    @inline
    def improves(self, child: Child) -> int:
        if not self.add_up(child):
            return 0
        if not self.is_new(child):
            if child.g >= self.g[child.node]:
                return 0
            self.adopt(child)
        self.g[child.node] = child.g
        return 1

    @inline
    def add_up(self, child: Child) -> int:
        """Set `child.g`, and return whether it fits in 64 bits."""
        before = 0 if child.parent == NONE else self.g[child.parent]
        if child.cost > INT_MAX - before:
            self.overflowed = 1
            if self.observer:
                self.observer.dropped(Fate.CUT_OFF)
            return 0
        child.g = before + child.cost
        return 1


class CountedPaths(FirstPaths):
    """A state keeps its first path, and g is the number of steps in it."""

    def __init__(self, nodes: Nodes) -> None:
        super().__init__(nodes)
        self.g = nodes.column(I32)

    def depth_and_g(self, node: int) -> tuple[int, None]:
        return self.g[node], None

    @inline
    def improves(self, child: Child) -> int:
        child.g = 0 if child.parent == NONE else self.g[child.parent] + 1
        if not self.is_new(child):
            if not self.replaces(child):
                return 0
            self.adopt(child)
        self.g[child.node] = child.g
        return 1

    @inline
    def replaces(self, child: Child) -> int:
        """Whether a later path takes the place of the first."""
        return 0


class DeepestPaths(CountedPaths):
    """Until a state is expanded, it takes the deepest path to it, as depth-first search would."""

    def __init__(self, nodes: Nodes, closed: GrowingArray) -> None:
        super().__init__(nodes)
        self.closed = closed

    @inline
    def replaces(self, child: Child) -> int:
        return not self.closed[child.node] and child.g > self.g[child.node]
