"""Uniform-cost search that keeps every cheapest way to each state, for counting and listing plans."""

from collections.abc import Iterator

from srch.native import I64, inline
from srch.native.arrays import GrowingArray
from srch.native.pace import EXHAUSTED, FOUND, PAUSED
from srch.search.records.nodes import NONE, Nodes
from srch.search.records.observer import Observer
from srch.search.records.reached import CheapestPaths
from srch.search.records.space import Child
from srch.search.searchers.best_first import UniformCost


class _AllCheapestPaths(CheapestPaths):
    """Each node has a linked list of the cheapest steps into it. Links are numbered from 1."""

    def __init__(self, nodes: Nodes, observer: Observer | None) -> None:
        super().__init__(nodes, observer)
        self.first = nodes.column(I64)
        self.tail, self.operator, self.next = GrowingArray(I64), GrowingArray(I64), GrowingArray(I64)
        self.links = 0

    @inline
    def improves(self, child: Child) -> int:
        if not self.add_up(child):
            return 0
        is_better = CheapestPaths.improves(self, child)
        if child.parent != NONE and child.g == self.g[child.node]:
            rest = 0 if is_better else self.first[child.node]
            self.first[child.node] = self.link(child.parent, child.operator, rest)
        return is_better

    @inline
    def link(self, node: int, operator: int, rest: int) -> int:
        self.links += 1
        self.tail[self.links] = node
        self.operator[self.links] = operator
        self.next[self.links] = rest
        return self.links

    def listed(self, link: int) -> Iterator[tuple[int, int]]:
        while link:
            yield self.tail[link], self.operator[link]
            link = self.next[link]


class CheapestPlans(UniformCost):
    """It goes on past the first goal, until the frontier holds nothing as cheap."""

    paths = _AllCheapestPaths

    reached: _AllCheapestPaths

    def assemble(self) -> None:
        super().assemble()
        self.first_goal = 0  # of the list of cheapest goals

    def step(self, quota: int) -> int:
        for _ in self.turns(quota):
            if self.frontier.is_empty():
                return EXHAUSTED if self.goal == NONE else FOUND
            if self.goal != NONE and self.frontier.least_priority() > self.reached.g[self.goal]:
                return FOUND
            node = self.frontier.pop()
            if self.space.is_goal(node):
                self.found(node)
                self.first_goal = self.reached.link(node, NONE, self.first_goal)
                continue
            self.expand(node)
        return PAUSED

    @inline
    def has_room(self) -> int:
        has_links = self.reached.links + self.problem.branching + 1 < self.reached.next.length
        return has_links and UniformCost.has_room(self)

    def grow(self) -> None:
        super().grow()
        reached = self.reached
        for column in reached.tail, reached.operator, reached.next:
            column.make_room(max(256, reached.links + self.problem.branching + 2), self.problem.budget)

    def goals(self) -> list[int]:
        return [node for node, _ in self.reached.listed(self.first_goal)]

    def steps_into(self, node: int) -> list[tuple[int, int]]:
        """The parent and operator of each cheapest step into a node."""
        return list(self.reached.listed(self.reached.first[node]))
