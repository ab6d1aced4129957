"""Beam search: breadth-first, but of each depth only the nodes with the best estimates are expanded."""

from srch.errors import LimitReached
from srch.native import I32, inline
from srch.native.pace import GAVE_UP, PAUSED
from srch.problem.trace import Order
from srch.search.heuristics import Claim
from srch.search.records.frontiers import PriorityQueue
from srch.search.records.nodes import NONE, Nodes
from srch.search.records.reached import CountedPaths
from srch.search.records.space import Child, SearchSpace
from srch.search.searchers.best_first import BestFirst

_FORGOTTEN = -1  # the depth of a node that fell outside the beam


class _UnlessForgotten(CountedPaths):
    @inline
    def forget(self, node: int) -> None:
        self.g[node] = _FORGOTTEN

    @inline
    def replaces(self, child: Child) -> int:
        return self.g[child.node] == _FORGOTTEN


class Beam(BestFirst):
    """The frontier gathers the children of one depth, and the best of them become the next beam."""

    order = Order.H
    rule = "of each depth it keeps only the nodes with the least h, as many as the beam is wide"
    default_claims = (Claim.DECLARED, Claim.NOTHING)
    is_complete = False

    reached: _UnlessForgotten

    def assemble(self) -> None:
        self.nodes = Nodes(self.problem)
        self.frontier = PriorityQueue(self.nodes, self.options.ties, self.observer)
        self.reached = _UnlessForgotten(self.nodes)
        self.space = SearchSpace(self.nodes, self.problem.expand, self.observer)
        self.beam = self.nodes.column(I32)  # its nodes, best first
        self.size = self.taken = 0

    def step(self, quota: int) -> int:
        for _ in self.turns(quota):
            if self.taken == self.size and not self.narrow():
                return GAVE_UP
            node = self.take()
            if self.space.is_goal(node):
                return self.found(node)
            self.expand(node)
        return PAUSED

    @inline
    def priority(self, g: int, h: int) -> int:
        """The depth. Within one, the least h comes first."""
        return g

    def narrow(self) -> int:
        """Make the next beam, and return its size. A state that is left out may be reached again."""
        self.size = self.taken = 0
        while not self.frontier.is_empty():
            node = self.frontier.pop()
            if self.size < self.options.width:
                self.beam[self.size] = node
                self.size += 1
            else:
                self.reached.forget(node)
                self.frontier.unclose(node)
                self.skip("falls outside the beam")
        return self.size

    @inline
    def take(self) -> int:
        node = self.beam[self.taken]
        self.taken += 1
        if self.observer:
            self.observer.taken(node)
        return node

    def why_stopped(self) -> LimitReached | None:
        if self.goal != NONE:
            return None
        cause = f"Every path within a beam of width {self.options.width:,} came to an end."
        return LimitReached(cause, "Raise `--width`, or use a complete search.")
