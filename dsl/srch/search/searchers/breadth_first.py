"""Breadth-first search."""

from bisect import bisect_left, bisect_right

from srch.native import inline
from srch.native.pace import EXHAUSTED, PAUSED
from srch.problem.families import uniform_cost
from srch.problem.trace import Visit
from srch.search.records.frontiers import Queue
from srch.search.records.nodes import Nodes
from srch.search.records.reached import FirstPaths
from srch.search.records.space import Child, SearchSpace
from srch.search.records.ties import ordered_successors
from srch.search.searchers.searcher import GraphSearcher


class BreadthFirst(GraphSearcher):
    rule = "the frontier is a queue: first in, first out"
    finds_nodes = False  # whether the node of a state is ever asked for, and not just whether there is one

    frontier: Queue

    def assemble(self) -> None:
        self.nodes = Nodes(self.problem, numbered=self.finds_nodes)
        self.frontier = Queue(self.nodes, self.observer)
        self.reached = FirstPaths(self.nodes)
        expand = ordered_successors(self.problem, self.options.ties)
        self.space = SearchSpace(self.nodes, expand, self.observer, self.frontier.upcoming)
        self.step_cost = uniform_cost(self.problem.problem.operators)

    def step(self, quota: int) -> int:
        for _ in self.turns(quota):
            if self.frontier.is_empty():
                return EXHAUSTED
            node = self.frontier.pop()
            if self.space.is_goal(node):
                return self.found(node)
            for child in self.space.successors(node):
                if self.reached.is_new(child):
                    self.frontier.push(child.node)
        return PAUSED

    @inline
    def open(self, child: Child) -> None:
        self.frontier.push(child.node)

    def bound(self) -> int | None:
        return None if self.step_cost is None else self.step_cost * max(0, self.frontier.depth)

    def layer_ends(self) -> list[int]:
        """Where the nodes of each depth end. Parents ascend with their children, so no depth is stored."""
        nodes, ends = self.nodes, [0]
        while ends[-1] < nodes.count:
            ends.append(bisect_left(nodes.parent, ends[-1], ends[-1], nodes.count))
        return ends[1:]

    def visits(self, sample: range) -> list[Visit]:
        ends = self.layer_ends()
        return [visit._replace(depth=bisect_right(ends, visit.number)) for visit in super().visits(sample)]
