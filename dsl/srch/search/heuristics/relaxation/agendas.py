"""For each node, a set of facts that its path has yet to pass through."""

from srch.native import I64, Array, inline
from srch.native.arrays import GrowingArray
from srch.search.compiled.runtime import copy
from srch.search.heuristics.relaxation.facts import Facts
from srch.search.records.nodes import Nodes


class Agendas:
    """They are bitmaps, end to end in `pool`. Most steps pass nothing, so a node shares its parent's."""

    def __init__(self, facts: Facts, nodes: Nodes) -> None:
        self.facts, self.nodes = facts, nodes
        self.pool = GrowingArray(I64)
        self.of = nodes.column(I64)  # where each node's starts
        self.used = 0

    def clear(self) -> None:
        self.used = 0

    def grow(self) -> None:
        self.pool.make_room(self.used + 256 * self.facts.words, self.nodes.problem.budget)

    @inline
    def has_room(self) -> int:
        return self.used + self.facts.words <= self.pool.length

    def begin(self, node: int, wanted: Array, at: int) -> None:
        """Give a node a new agenda: the facts of a bitmap, but those that hold now."""
        copy(wanted, at, self.pool.cells, self.used, self.facts.words)
        for word in range(self.facts.words):
            self.pool[self.used + word] &= ~self.facts.now[word]
        self.of[node] = self.used
        self.used += self.facts.words

    def inherit(self, node: int) -> None:
        """Give a node its parent's agenda, without the facts that hold now."""
        self.of[node] = agenda = self.of[self.nodes.parent[node]]
        for word in range(self.facts.words):
            if self.pool[agenda + word] & self.facts.now[word]:
                self.begin(node, self.pool.cells, agenda)
                return
